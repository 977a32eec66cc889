/** On SLIM an agent has a name of three parts, and is reached through a messaging node. */
import { A2ashError } from "../protocol/error.ts";
import { parseAddress } from "./hosts.ts";
import { percentDecoded } from "../protocol/percent.ts";

const DEFAULT_PORT = 46357;

/** An agent's place on SLIM. */
export interface SlimAddress {
  /** The node's `host` or `host:port`, if the address has one. */
  node?: string;
  /** The organisation, the group and the agent's own name. */
  name: string[];
}

/** Whether an address is a `slim://` URL. */
export function isSlimUrl(address: string): boolean {
  return /^slim:\/\//i.test(address);
}

/** Reads `org/group/name` or `slim://[host[:port]/]org/group/name`. */
export function parseSlimAddress(address: string): SlimAddress | undefined {
  const isUrl = isSlimUrl(address);
  const parts = address.trim().replace(/^slim:\/\/|\/$/gi, "").split("/");
  const node = isUrl && parts.length === 4 ? parts.shift() : undefined;
  const name = isUrl ? parts.map(percentDecoded) : parts;
  const valid = name.length === 3 && name.every((part) => !/^\.{0,2}$/.test(part));
  return valid ? { node, name } : undefined;
}

/**
 * A node's address as a URL. Without a scheme, the port is SLIM's own by default, and TLS is used
 * unless the host is an internal one.
 *
 * @throws {A2ashError} If it is not an address.
 */
export function nodeUrl(address: string): URL {
  const bare = address.trim().replace(/^slim:\/\/|\/$/gi, "");
  if (bare.includes("@")) {
    throw new A2ashError("usage", "Cannot log in to a SLIM node with a name and password", {
      hint: "leave them out of --slim-endpoint; a node can ask for --cert and --key",
    });
  }
  const url = parseAddress(/:\/\/|:\d+$/.test(bare) ? bare : `${bare}:${DEFAULT_PORT}`);
  if (url?.pathname === "/") return url;
  throw new A2ashError("usage", `Cannot read "${address}" as the address of a SLIM node`, {
    hint: `write it like localhost:${DEFAULT_PORT} or https://slim.example.com`,
  });
}

/** The URL of an agent behind a node: `slim://host:port/org/group/name`. */
export function slimUrl(node: URL, name: string[]): URL {
  const port = node.port || (node.protocol === "https:" ? 443 : 80);
  const path = name.map((part) => encodeURIComponent(part.toWellFormed())).join("/");
  return new URL(`slim://${node.hostname}:${port}/${path}`);
}
