/** Opens sockets for gRPC, and for the TLS options that Deno's own client cannot honour. */
import { Buffer } from "node:buffer";
import { lookup as resolveName } from "node:dns/promises";
import { once } from "node:events";
import { connect as connectTcp, isIP, type Socket } from "node:net";
import { connect as connectTls, createSecureContext, type TLSSocket } from "node:tls";
import { A2ashError } from "../protocol/error.ts";
import { percentDecoded } from "../protocol/percent.ts";
import { bareHost } from "./hosts.ts";
import { checkPem } from "./pem.ts";
import { proxyFor } from "./env_proxy.ts";
import type { TlsSettings } from "./tls_options.ts";

/** What dialling asks of an egress policy. */
export interface AddressPolicy {
  /** Whether a host is allowed by its name, and so at any address. */
  allowsName(hostname: string): boolean;
  /** The addresses at which a host may be dialled. It throws if there are none. */
  addressesOf(hostname: string): Promise<string[]>;
}

/** Options for {@linkcode dial}. */
export interface DialOptions extends TlsSettings {
  /** The protocol to ask for in the TLS handshake. By default either will do. */
  alpn?: "h2" | "http/1.1";
  /** Decides which addresses may be dialled. The proxy itself is not subject to it. */
  egress?: AddressPolicy;
  /** A certificate to trust in place of all authorities. */
  onlyCa?: string;
  signal?: AbortSignal;
}

/** Opens a socket to a URL's host, with TLS for `https:`, through the environment's proxy. */
export async function dial(url: URL, options: DialOptions): Promise<Socket> {
  checkPem(options);
  const proxy = proxyFor(url);
  const socket = proxy ? await throughProxy(proxy, url, options) : await openTcp(url, options);
  return url.protocol === "https:" ? await secure(socket, url, options) : socket;
}

/** The addresses that a host name stands for. */
export async function lookup(hostname: string): Promise<string[]> {
  return (await resolveName(hostname, { all: true })).map(({ address }) => address);
}

/** Connects straight to a URL's host. */
export async function openTcp(url: URL, { egress, signal }: DialOptions): Promise<Socket> {
  const hosts = await egress?.addressesOf(url.hostname) ?? [bareHost(url)];
  return await firstThatWorks(hosts, async (host) => {
    const socket = connectTcp({ host, port: portOf(url), noDelay: true });
    await waitFor(socket, "connect", signal);
    return socket;
  });
}

/** Under a policy, the proxy is given the address that was checked: it might resolve to another. */
async function throughProxy(proxy: URL, url: URL, options: DialOptions): Promise<Socket> {
  const { egress, signal } = options;
  const checks = egress && !egress.allowsName(url.hostname);
  const hosts = checks ? await egress.addressesOf(url.hostname) : [bareHost(url)];
  return await firstThatWorks(hosts, async (host) => {
    const hostname = host.includes(":") ? `[${host}]` : host;
    const target = Object.assign(new URL(url), { hostname });
    return await tunnel(await openTcp(proxy, { signal }), proxy, target, options);
  });
}

function firstThatWorks(
  [host, ...others]: string[],
  open: (host: string) => Promise<Socket>,
): Promise<Socket> {
  return others.length === 0 ? open(host) : open(host).catch(() => firstThatWorks(others, open));
}

/** Makes the TLS handshake with a URL's host over an open socket. */
export async function secure(socket: Socket, url: URL, options: DialOptions): Promise<TLSSocket> {
  const { onlyCa, insecure, alpn, identifiesTo = () => true, signal } = options;
  // Trimming removes a byte order mark, behind which TLS would not see the first block.
  const [caCert, cert, key] = [options.caCert, options.cert, options.key].map((it) => it?.trim());
  const host = bareHost(url);
  const identity = cert && identifiesTo(url) && { cert, key };
  const secureContext = createSecureContext({ ca: onlyCa, ...identity });
  // Listing the usual authorities in `ca` would make Deno parse them all for each connection.
  if (caCert && !onlyCa) secureContext.context.addCACert(caCert);
  const tls = connectTls({
    socket,
    host,
    servername: isIP(host) ? undefined : host,
    ALPNProtocols: alpn ? [alpn] : ["h2", "http/1.1"],
    secureContext,
    rejectUnauthorized: !insecure,
  });
  await waitFor(tls, "secureConnect", signal).catch(async (cause) => {
    const vague = cause?.code === "UNABLE_TO_VERIFY_LEAF_SIGNATURE" && !insecure;
    const fault = vague && await dateProblem(url, options).catch(() => {});
    throw fault ? new Error(`the certificate is ${fault}`, { cause }) : cause;
  });
  return tls;
}

/**
 * Finds out whether a certificate was refused for its dates. Deno reports an expired certificate
 * only as unverifiable, so we connect again without verifying, read the dates, and send nothing.
 */
async function dateProblem(url: URL, { egress, signal }: DialOptions): Promise<string | undefined> {
  const socket = await dial(url, { insecure: true, egress, signal }) as TLSSocket;
  const { valid_from: from, valid_to: to } = socket.getPeerCertificate();
  socket.destroy();
  if (Date.parse(to) < Date.now()) return "expired";
  if (Date.parse(from) > Date.now()) return "not valid yet";
}

/** Asks the proxy at the other end of a socket to CONNECT to a URL's host. */
export async function tunnel(
  open: Socket,
  proxy: URL,
  url: URL,
  { caCert, insecure, signal }: DialOptions,
): Promise<Socket> {
  if (!/^https?:$/.test(proxy.protocol)) {
    open.destroy();
    const message =
      `Cannot use the ${proxy.protocol}// proxy for gRPC, TLS options or an egress policy`;
    throw new A2ashError("usage", message, { hint: "use an HTTP proxy, or set NO_PROXY" });
  }
  const socket = proxy.protocol === "https:"
    ? await secure(open, proxy, { caCert, insecure, signal, alpn: "http/1.1" })
    : open;
  const authority = `${url.hostname}:${portOf(url)}`;
  const login = Buffer.from(percentDecoded(`${proxy.username}:${proxy.password}`));
  const proof = proxy.username && `Proxy-Authorization: Basic ${login.toString("base64")}\r\n`;
  socket.write(`CONNECT ${authority} HTTP/1.1\r\nHost: ${authority}\r\n${proof}\r\n`);
  const head = await readHead(socket, signal);
  const status = /^HTTP\/1\.[01] (\d+)/.exec(head)?.[1];
  if (status === "200") return socket;
  socket.destroy();
  throw new Error(`unsuccessful tunnel (${status ?? "not HTTP"})`);
}

/** Reads up to the first blank line, and leaves what follows it for the next reader. */
async function readHead(socket: Socket, signal?: AbortSignal): Promise<string> {
  let head = "";
  while (!head.endsWith("\r\n\r\n") && head.length < 2 ** 14) {
    const byte: Buffer | null = socket.read(1);
    if (byte) head += byte.toString("latin1");
    else await waitFor(socket, "readable", signal);
  }
  return head;
}

async function waitFor(socket: Socket, event: string, signal?: AbortSignal): Promise<void> {
  // An error between two waits would be uncaught. The next wait finds it in `socket.errored`.
  socket.on("error", () => {});
  const closed = (): boolean => socket.emit("error", new Error("the connection was closed"));
  try {
    await once(socket.once("close", closed), event, { signal });
    if (socket.errored) throw socket.errored;
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    socket.off("close", closed);
  }
}

function portOf(url: URL): number {
  return Number(url.port || (url.protocol === "https:" ? 443 : 80));
}
