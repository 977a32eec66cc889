import { AgentCard } from "../../deps/sdk_server.ts";
import type { DemoOptions } from "./options.ts";
import { SKILLS } from "./skills.ts";

/** The media types that a message's parts may have. */
export const MEDIA_TYPES: string[] = [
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

/** The host of an agent that listens on every address. */
export const ANY_ADDRESS: RegExp = /\b0\.0\.0\.0\b|\[::]/;

/** Where the agent listens. */
export interface Address {
  /** As it is written in a URL. */
  host: string;
  httpPort: number;
  grpcPort: number;
}

/** The public card. */
export function publicCard(options: DemoOptions, { host, httpPort, grpcPort }: Address): AgentCard {
  const { requireAuth, requiredExtension: uri, without = [] } = options;
  const extendedAgentCard = !without.includes("extendedAgentCard");
  const urls = {
    "JSONRPC": `http://${host}:${httpPort}/`,
    "HTTP+JSON": `http://${host}:${httpPort}`,
    // The SDKs' clients hand this to gRPC as it is, and gRPC takes no http:// in a target.
    "GRPC": `${host}:${grpcPort}`,
  };
  return AgentCard.fromJSON({
    name: "Demo Agent",
    description: "Echoes what you send, books ferries and tells a story.",
    version: "1.0.0",
    supportedInterfaces: ["1.0", "0.3"].flatMap((protocolVersion) =>
      Object.entries(urls).map(([protocolBinding, url]) => ({
        url,
        protocolBinding,
        protocolVersion,
      }))
    ),
    capabilities: {
      streaming: !without.includes("streaming"),
      pushNotifications: !without.includes("pushNotifications"),
      extendedAgentCard,
      extensions: uri
        ? [{ uri, description: "Must be declared; changes nothing.", required: true }]
        : [],
    },
    securitySchemes: requireAuth || extendedAgentCard
      ? { bearer: { httpAuthSecurityScheme: { scheme: "Bearer" } } }
      : {},
    securityRequirements: requireAuth ? [{ schemes: { bearer: { list: [] } } }] : [],
    defaultInputModes: MEDIA_TYPES,
    defaultOutputModes: MEDIA_TYPES,
    skills: SKILLS,
  });
}

/** The card as one client needs it: an agent on every address names the `Host` that was asked. */
export function cardAt(card: AgentCard, hostHeader: unknown): AgentCard {
  const host = (hostHeader && URL.parse(`http://${hostHeader}`)?.hostname) || "localhost";
  const supportedInterfaces = card.supportedInterfaces.map((entry) => ({
    ...entry,
    url: entry.url.replace(ANY_ADDRESS, () => `${host}`),
  }));
  return { ...card, supportedInterfaces };
}

/** The card for callers who have signed in. */
export function extendedCard(card: AgentCard): AgentCard {
  return { ...card, description: `${card.description} You are signed in.` };
}
