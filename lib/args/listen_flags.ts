/** The flags of the commands that serve: `demo-server`, `mock` and `tap`. */
import { A2ashError } from "../protocol/error.ts";
import { byDefault, param, refuse, wholeNumber } from "./params.ts";
import type { TransportChoice } from "./shared_flags.ts";

const SERVED = ["jsonrpc", "rest", "grpc"] as const;

/** A binding that the agent server has. */
export type ServedBinding = typeof SERVED[number];

/** Reads a port. */
export function portNumber(text: string): number {
  const port = wholeNumber(text);
  return port <= 65535 ? port : refuse(text, "a port from 0 to 65535");
}

function hostName(text: string): string {
  // An empty host would mean every address, which an unset variable must not bring about.
  return text.replace(/^\[(.*)]$/, "$1") || refuse(text, "an address, such as 127.0.0.1");
}

/** `--host`. */
export const HOST = byDefault(
  "127.0.0.1",
  param("--host <host>", "the address to listen on", hostName),
);

/**
 * The bindings that `--transport` asks a server for, if it is given.
 *
 * @throws {A2ashError} If the server does not have one of them.
 */
export function servedBindings(given: TransportChoice[] = []): ServedBinding[] | undefined {
  const bindings = given.flatMap((name) => {
    const served = SERVED.filter((binding) => name === "all" || name === binding);
    if (served.length > 0) return served;
    const wanted = typeof name === "string" ? name : name.plugin;
    throw new A2ashError("usage", `Cannot serve ${wanted}: choose from ${SERVED.join(", ")}`);
  });
  return bindings.length > 0 ? bindings : undefined;
}
