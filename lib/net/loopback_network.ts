import type { Socket } from "node:net";
import { type DialOptions, openTcp, secure } from "./dial.ts";
import { Network } from "./network.ts";
import { createHttpClient, type FetchOptions } from "./node_https.ts";

/** Reaches a program that we started. It uses no proxy, and trusts only that program's certificate. */
export class LoopbackNetwork extends Network {
  readonly #certificate?: string;
  readonly #client = createHttpClient((url, signal) =>
    this.dial(url, { alpn: "http/1.1", signal })
  );

  /** `certificate` is PEM text. A program without one is reached unencrypted. */
  constructor(certificate?: string) {
    super();
    this.#certificate = certificate;
  }

  override fetch(url: string, options: FetchOptions): Promise<Response> {
    return this.#client.fetch(url, options);
  }

  override async dial(url: URL, options: Pick<DialOptions, "alpn" | "signal">): Promise<Socket> {
    const socket = await openTcp(url, options);
    const onlyCa = this.#certificate;
    return onlyCa ? await secure(socket, url, { ...options, onlyCa }) : socket;
  }

  override close(): void {
    this.#client.close();
  }
}
