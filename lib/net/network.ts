import type { Socket } from "node:net";
import { A2ashError } from "../protocol/error.ts";
import type { AddressPolicy, DialOptions } from "./dial.ts";
import { MAX_IDLE_TIME } from "./keep_alive.ts";
import { isConnectionLost } from "./network_errors.ts";
import type { FetchOptions, HttpClient } from "./node_https.ts";
import type { TlsSettings } from "./tls_options.ts";

/** What limits a network's connections. */
export interface NetworkRules {
  /** Which addresses may be dialled. By default any may. */
  egress?: AddressPolicy;
  /** Awaited before each request. It may hold the request back, or throw to refuse it. */
  admit?(signal?: AbortSignal): Promise<void>;
}

/**
 * Opens every connection that a session makes, so that one policy can apply to all of them.
 *
 * @internal
 */
export class Network implements Disposable {
  /** Shared with every network that is made from this one. */
  readonly rules: NetworkRules;
  readonly #tls: TlsSettings;
  #denoClient?: Deno.HttpClient;
  #nodeClient?: Promise<HttpClient>;
  #hasBeenAnswered = false;

  /** Makes a network. It connects when it is first used. */
  constructor(rules: NetworkRules = {}, tls: TlsSettings = {}) {
    this.rules = rules;
    this.#tls = tls;
  }

  /** The same network with other TLS settings and connections of its own. Its authority carries over. */
  withTls(tls: TlsSettings): Network {
    return new Network(this.rules, { ...tls, caCert: tls.caCert ?? this.#tls.caCert });
  }

  /**
   * Sends an HTTP request. A redirect is never followed. If a connection that may have been kept
   * alive is lost before any answer, the request is sent once more, unless it is `isOnceOnly`.
   */
  async fetch(url: string, options: FetchOptions): Promise<Response> {
    const { signal, isOnceOnly } = options;
    if (this.rules.admit) await this.rules.admit(signal);
    const wasUsed = this.#hasBeenAnswered;
    const response = await this.#send(url, options).catch((error) => {
      // Closing the network loses its connections too, and must not make it open new ones.
      const mayRepeat = wasUsed && this.#hasBeenAnswered && !isOnceOnly && !signal?.aborted;
      if (!mayRepeat || !isConnectionLost(error)) throw error;
      return this.#send(url, options);
    });
    this.#hasBeenAnswered = true;
    return response;
  }

  async #send(url: string, options: FetchOptions): Promise<Response> {
    const { method, headers, body, signal, isOnceOnly } = options;
    const { egress } = this.rules;
    const { caCert, cert, insecure } = this.#tls;
    // Deno's own client starts faster, but it resolves names itself and lacks our TLS options.
    if (!egress && (!(caCert || cert || insecure) || url.startsWith("http:"))) {
      // If a reused connection breaks, Deno sends the request again, unless its body is a Blob.
      const sent = isOnceOnly && body !== undefined ? new Blob([body]) : body;
      const client = this.#denoClient ??= Deno.createHttpClient({ poolIdleTimeout: MAX_IDLE_TIME });
      return await fetch(url, { method, headers, body: sent, signal, client, redirect: "manual" });
    }
    this.#nodeClient ??= import(import.meta.resolve("./node_https.ts")).then((
      { createHttpClient }: typeof import("./node_https.ts"),
    ) => createHttpClient((url, signal) => this.dial(url, { alpn: "http/1.1", signal })));
    return await (await this.#nodeClient).fetch(url, options);
  }

  /** Opens a socket to a URL's host, with TLS for `https:`, through the environment's proxy. */
  async dial(url: URL, options: Pick<DialOptions, "alpn" | "signal">): Promise<Socket> {
    return await (await sockets()).dial(url, {
      ...this.#tls,
      ...options,
      egress: this.rules.egress,
    });
  }

  /** The addresses that a host name stands for, and that may be dialled. */
  async lookup(hostname: string): Promise<string[]> {
    return await this.rules.egress?.addressesOf(hostname) ?? (await sockets()).lookup(hostname);
  }

  /** Connects straight to a URL's host, with no proxy and no TLS, as a diagnosis does first. */
  async openTcp(url: URL, signal?: AbortSignal): Promise<Socket> {
    return await (await sockets()).openTcp(url, { signal, egress: this.rules.egress });
  }

  /**
   * Refuses something that opens connections of its own, if there is a policy that it would escape.
   *
   * @throws {A2ashError} If there is one.
   */
  refuseUnderPolicy(what: string): void {
    if (!this.rules.egress) return;
    throw new A2ashError(
      "usage",
      `Cannot use ${what}: the egress policy cannot check its connections`,
    );
  }

  /** Closes the connections that are kept alive. A later request opens new ones. */
  close(): void {
    this.#hasBeenAnswered = false;
    this.#denoClient?.close();
    this.#nodeClient?.then((client) => client.close(), () => {});
    this.#denoClient = this.#nodeClient = undefined;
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
