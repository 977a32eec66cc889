import type { Socket } from "node:net";
import type { DialOptions } from "./dial.ts";
import type { FetchOptions, HttpClient } from "./node_https.ts";
import type { TlsSettings } from "./tls_options.ts";

/**
 * Opens every connection that a session makes, so that one policy can apply to all of them.
 *
 * @internal
 */
export class Network implements Disposable {
  readonly #tls: TlsSettings;
  #client?: Promise<HttpClient>;

  /** Makes a network. It connects when it is first used. */
  constructor(tls: TlsSettings = {}) {
    this.#tls = tls;
  }

  /** The same network with other TLS settings, and connections of its own to close. */
  withTls(tls: TlsSettings): Network {
    return new Network(tls);
  }

  /** Sends an HTTP request. A redirect is never followed. */
  fetch(url: string, { method, headers, body, signal }: FetchOptions): Promise<Response> {
    const { caCert, cert, insecure } = this.#tls;
    // Deno's own client starts faster, and knows how to ask a proxy for an http: URL.
    if (!(caCert || cert || insecure) || url.startsWith("http:")) {
      return fetch(url, { method, headers, body, signal, redirect: "manual" });
    }
    this.#client ??= import(import.meta.resolve("./node_https.ts")).then((
      { createHttpClient }: typeof import("./node_https.ts"),
    ) => createHttpClient((url, signal) => this.dial(url, { alpn: "http/1.1", signal })));
    return this.#client.then((client) => client.fetch(url, { method, headers, body, signal }));
  }

  /** Opens a socket to a URL's host, with TLS for `https:`, through the environment's proxy. */
  async dial(url: URL, options: Pick<DialOptions, "alpn" | "signal">): Promise<Socket> {
    return await (await sockets()).dial(url, { ...this.#tls, ...options });
  }

  /** The addresses that a host name stands for. */
  async lookup(hostname: string): Promise<string[]> {
    return await (await sockets()).lookup(hostname);
  }

  /** Connects straight to a URL's host, with no proxy and no TLS, as a diagnosis does first. */
  async openTcp(url: URL, signal?: AbortSignal): Promise<Socket> {
    return await (await sockets()).openTcp(url, signal);
  }

  /** Closes the connections that are kept alive. A later request opens new ones. */
  close(): void {
    this.#client?.then((client) => client.close(), () => {});
    this.#client = undefined;
  }

  /** Closes the connections at the end of a `using` block. */
  [Symbol.dispose](): void {
    this.close();
  }
}

/** Most commands need only `fetch`, and start sooner without Node's sockets. */
function sockets(): Promise<typeof import("./dial.ts")> {
  return import(import.meta.resolve("./dial.ts"));
}
