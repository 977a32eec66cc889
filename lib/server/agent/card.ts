/** The server's part in a card: the addresses, and the form that each version gives it. */
import {
  type A2ARequestHandler,
  AgentCard,
  LegacyRestTransportHandler,
  type ServerCallContext,
} from "../../deps/sdk_server.ts";
import { BINDINGS } from "../../protocol/endpoint.ts";
import type { AgentInterface, Binding, Version } from "../../protocol/types.ts";
import { ANY_ADDRESS, type OpenPort } from "../../net/server/listen.ts";

/** Media types for the card of an agent that takes all the usual kinds of part. */
export const COMMON_MEDIA_TYPES: readonly string[] = [
  "text/plain",
  "application/json",
  "application/octet-stream",
  "application/pdf",
  "application/xml",
  "application/zip",
  "text/*",
  "image/*",
  "audio/*",
  "video/*",
];

/** An interface for each version and binding. `portOf` gives the port that serves a binding. */
export function interfacesOf(
  versions: readonly Version[],
  bindings: readonly Binding[],
  portOf: (binding: Binding) => OpenPort,
): AgentInterface[] {
  return versions.flatMap((protocolVersion) =>
    bindings.map((binding) => {
      const { host, port } = portOf(binding);
      const urls: Partial<Record<Binding, string>> = {
        jsonrpc: `http://${host}:${port}/`,
        rest: `http://${host}:${port}`,
        // The SDKs' clients pass this to gRPC unchanged, and a gRPC target has no http://.
        grpc: `${host}:${port}`,
      };
      return { url: urls[binding]!, protocolBinding: BINDINGS[binding].card, protocolVersion };
    })
  );
}

/**
 * The card for one request. A server that listens on every address does not know its own name, so
 * the card gets the host name from the request's `Host` header.
 */
export function cardAt(card: AgentCard, hostHeader: unknown): AgentCard {
  const host = (hostHeader && URL.parse(`http://${hostHeader}`)?.hostname) || "localhost";
  const supportedInterfaces = card.supportedInterfaces.map((entry) => ({
    ...entry,
    url: entry.url.replace(ANY_ADDRESS, () => `${host}`),
  }));
  return { ...card, supportedInterfaces };
}

/** A card as JSON. In the form of 0.3 it still lists any interfaces of 1.0, for clients of both. */
export async function cardJson(card: AgentCard, isLegacy: boolean): Promise<unknown> {
  const json = AgentCard.toJSON(card) as { supportedInterfaces: AgentInterface[] };
  if (!isLegacy) return json;
  // The SDK exports its conversion to 0.3 only as the answer to a request for the extended card.
  const source = { getAuthenticatedExtendedAgentCard: () => Promise.resolve(card) };
  const legacy = await new LegacyRestTransportHandler(source as unknown as A2ARequestHandler)
    .getAuthenticatedExtendedAgentCard({} as ServerCallContext);
  const { supportedInterfaces } = json;
  const speaksBoth = supportedInterfaces.some(({ protocolVersion }) => protocolVersion === "1.0");
  // A2A 0.3 §5.6.2 wants the main interface among the additional ones too.
  const main = { url: legacy.url, transport: legacy.preferredTransport };
  return {
    ...legacy,
    protocolVersion: "0.3.0",
    additionalInterfaces: [main, ...legacy.additionalInterfaces ?? []],
    ...speaksBoth && { supportedInterfaces },
  };
}

/** The media types that the card, or any skill on it, accepts as input. */
export function inputModesOf({ defaultInputModes, skills }: AgentCard): string[] {
  return [...new Set([...defaultInputModes, ...skills.flatMap(({ inputModes }) => inputModes)])];
}
