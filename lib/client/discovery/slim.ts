/** Finds an agent on SLIM. Only a node that the user named is ever used. */
import { isSlimUrl, nodeUrl, parseSlimAddress, slimUrl } from "../../net/slim_address.ts";
import { A2ashError } from "../../protocol/error.ts";
import type { Transport } from "../../wire/transport.ts";
import type { ConnectOptions } from "../options.ts";
import { contextOf } from "../session/context.ts";

/** Whether what the user gave for an agent is a `slim://` URL. */
export function isSlimTarget(target: unknown): boolean {
  return (typeof target === "string" || target instanceof URL) && isSlimUrl(String(target));
}

/**
 * No card is served over SLIM, so a `slim://` target becomes the endpoint. A node in that URL was
 * typed by the user, and so may be used.
 */
export function withSlimTarget(target: unknown, given: ConnectOptions): ConnectOptions {
  const { slim, endpoint = isSlimTarget(target) ? String(target) : undefined } = given;
  const typed = parseSlimAddress(endpoint ?? "")?.node;
  // A `slim://` URL cannot say whether to use TLS, so the option stands if it is the same node.
  const hostOf = (node: string): string => slimUrl(nodeUrl(node), []).host;
  const replaces = slim && typed && (!slim.endpoint || hostOf(slim.endpoint) !== hostOf(typed));
  return { ...given, endpoint, slim: replaces ? { ...slim, endpoint: typed } : slim };
}

/**
 * The transport for SLIM, whose code loads only now.
 *
 * @throws {A2ashError} If the session may not use SLIM, or its options are wrong.
 */
export async function slimTransport(options: ConnectOptions): Promise<Transport> {
  const session = contextOf(options);
  session.require("programs", "use SLIM");
  session.network.refuseUnderPolicy("SLIM");
  const { SlimTransport }: typeof import("../../wire/slim/transport.ts") = await import(
    import.meta.resolve("../../wire/slim/transport.ts")
  );
  return new SlimTransport(options.slim ?? {}, options, (text) => session.note(text));
}

/**
 * The URL to call for a SLIM address that the user typed.
 *
 * @throws {A2ashError} If it is none, or no node is named.
 */
export function typedSlimUrl(typed: string, options: ConnectOptions): string {
  const address = parseSlimAddress(typed);
  if (!address) {
    throw new A2ashError("usage", `Cannot read "${typed}" as the SLIM name of an agent`, {
      hint: "write it like slim://org/group/name",
    });
  }
  const node = options.slim?.endpoint ?? address.node;
  if (!node) throw noNode(typed);
  return slimUrl(nodeUrl(node), address.name).href;
}

/** The error for an agent on SLIM when the user has named no node. */
export function noNode(address: string): A2ashError {
  const { node, name } = parseSlimAddress(address)!;
  const problem = node ? `only the card names its node, ${node}` : "no node is named";
  const identity = "with --slim-secret or another identity";
  return new A2ashError("usage", `Cannot call ${name.join("/")} over SLIM: ${problem}`, {
    hint: node
      ? `if you trust that node, pass --slim-endpoint ${node}, ${identity}`
      : `pass --slim-endpoint HOST:PORT, ${identity}`,
  });
}
