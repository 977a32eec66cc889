import { A2ashError, messageOf } from "../../../lib/protocol/error.ts";

const DEFAULT_PORT = 8080;

/**
 * Serves HTTP until the signal fires. With no port it takes 8080, or a free one if that is taken.
 *
 * @throws {A2ashError} If the address cannot be listened on.
 */
export function listen(
  hostname: string,
  port: number | undefined,
  signal: AbortSignal,
  handle: Deno.ServeHandler<Deno.NetAddr>,
): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname, port: port ?? DEFAULT_PORT, signal, onListen() {} }, handle);
  } catch (cause) {
    const isTaken = cause instanceof Deno.errors.AddrInUse;
    if (isTaken && port === undefined) return listen(hostname, 0, signal, handle);
    const message = `Cannot listen on ${hostname}:${port ?? DEFAULT_PORT}: ${messageOf(cause)}`;
    const hint = isTaken ? "choose another with --port, or --port 0 for a free one" : undefined;
    throw new A2ashError("usage", message, { cause, hint });
  }
}
