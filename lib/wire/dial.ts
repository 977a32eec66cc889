import { Buffer } from "node:buffer";
import { once } from "node:events";
import { request } from "node:http";
import { connect as connectTcp, isIP, type Socket } from "node:net";
import { connect as connectTls, rootCertificates } from "node:tls";
import { getProxyForUrl } from "../deps/proxy_from_env.ts";
import type { TlsOptions } from "./carrier.ts";

/** Options for {@linkcode dial}. */
export interface DialOptions extends TlsOptions {
  /** The protocol to ask for in the TLS handshake. */
  alpn: "h2" | "http/1.1";
  signal?: AbortSignal;
}

/** Opens a socket to a URL's host, with TLS for `https:`, through the environment's proxy. */
export async function dial(url: URL, options: DialOptions): Promise<Socket> {
  const secure = url.protocol === "https:";
  const host = bareHost(url);
  const port = Number(url.port || (secure ? 443 : 80));
  const proxy = getProxyForUrl(url.href);
  const socket = proxy
    ? await tunnel(new URL(proxy), `${url.hostname}:${port}`, options.signal)
    : await opened(connectTcp({ host, port, noDelay: true }), "connect", options.signal);
  if (!secure) return socket;
  const { caCert, cert, key, insecure, alpn, signal } = options;
  const tls = connectTls({
    socket,
    host,
    servername: isIP(host) ? undefined : host,
    ALPNProtocols: [alpn],
    ca: caCert ? [...rootCertificates, caCert] : undefined,
    cert,
    key,
    rejectUnauthorized: !insecure,
  });
  return await opened(tls, "secureConnect", signal);
}

async function opened(socket: Socket, event: string, signal?: AbortSignal): Promise<Socket> {
  try {
    await once(socket, event, { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

async function tunnel(proxy: URL, authority: string, signal?: AbortSignal): Promise<Socket> {
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`));
  const connect = request({
    method: "CONNECT",
    host: bareHost(proxy),
    port: proxy.port || 80,
    path: authority,
    headers: {
      host: authority,
      ...proxy.username && { "proxy-authorization": `Basic ${login.toString("base64")}` },
    },
    signal,
  }).end();
  const [response, socket] = await once(connect, "connect");
  if (response.statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`the proxy ${proxy.host} answered ${response.statusCode} to CONNECT`);
}

function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|]$/g, "");
}
