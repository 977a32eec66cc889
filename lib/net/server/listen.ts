/** Opening and closing the ports that a2ash listens on. */
import type { AddressInfo, Server, Socket } from "node:net";
import { A2ashError } from "../../protocol/error.ts";

/** Matches the host, in a URL, of a server that listens on every address. */
export const ANY_ADDRESS: RegExp = /\b0\.0\.0\.0\b|\[::]/;

const LISTEN_FAILURES: Record<string, string> = {
  EADDRINUSE: "the port is in use",
  EACCES: "the port needs more privileges",
  EADDRNOTAVAIL: "the address is not this machine's",
  ENOTFOUND: "the host name is unknown",
};

/** Where a server listens. */
export interface ListenAddress {
  /** The port; 0, the default, picks a free one. */
  port?: number;
  /** The address to listen on. Defaults to 127.0.0.1. */
  hostname?: string;
}

/** A port that is being listened on. */
export interface OpenPort {
  /** The host as a URL writes it, with brackets around an IPv6 address. */
  host: string;
  port: number;
  /** The base URL at which a client on this machine reaches the port. */
  url: string;
  /** The connections that are open. */
  sockets: ReadonlySet<Socket>;
  /** Stops listening, and drops every connection. */
  close(): Promise<void>;
}

/**
 * Makes a server listen.
 *
 * @throws {A2ashError} If it cannot listen on the address.
 */
export async function listen(server: Server, address: ListenAddress): Promise<OpenPort> {
  const { hostname = "127.0.0.1", port: wanted = 0 } = address;
  const host = hostname.includes(":") ? `[${hostname}]` : hostname;
  // node:net throws a missing permission where it cannot be caught, so Deno's API asks for it first.
  const { state } = Deno.permissions.querySync({ name: "net", host: `${host}:${wanted}` });
  if (state !== "granted") Deno.listen({ hostname, port: wanted }).close();

  const sockets = new Set<Socket>();
  server.on("connection", (socket: Socket) => {
    sockets.add(socket.on("close", () => sockets.delete(socket)).on("error", () => {}));
  });
  try {
    await new Promise<void>((resolve, reject) =>
      server.once("error", reject).listen(wanted, hostname, resolve)
    );
  } catch (cause) {
    const { code = "", message } = cause as Error & { code?: string };
    const reason = LISTEN_FAILURES[code] ?? message;
    throw new A2ashError("usage", `Cannot listen on "${hostname}:${wanted}": ${reason}`, {
      cause,
      hint: "choose another address, or port 0 for any that is free",
    });
  }
  const { port } = server.address() as AddressInfo;
  return {
    host,
    port,
    url: `http://${host.replace(ANY_ADDRESS, "localhost")}:${port}`,
    sockets,
    close() {
      const stopped = new Promise<void>((done) => server.close(() => done()));
      for (const socket of sockets) socket.destroy();
      return stopped;
    },
  };
}
