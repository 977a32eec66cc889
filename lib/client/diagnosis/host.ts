/** The steps of a diagnosis that come before HTTP: DNS, TCP, a proxy's tunnel and TLS. */
import { isIP, type Socket } from "node:net";
import type { TLSSocket } from "node:tls";
import { bareHost } from "../../net/hosts.ts";
import type { Network } from "../../net/network.ts";
import { parseDuration } from "../../protocol/units.ts";
import { Deadline } from "../../net/deadline.ts";
import { secure, tunnel } from "../../net/dial.ts";
import { networkFailure } from "../../net/network_errors.ts";
import { proxyFor } from "../../net/env_proxy.ts";
import type { DiagnosisStep, RunStep, StepReport } from "./step.ts";
import type { ConnectOptions } from "../options.ts";

/** Behind a proxy, the name that is looked up and the port that is dialled are the proxy's. */
export async function reachHost(
  network: Network,
  url: URL,
  options: ConnectOptions,
  run: RunStep,
): Promise<boolean> {
  const proxy = proxyFor(url);
  const [hop, whose] = proxy ? [proxy, " (the proxy)"] : [url, ""];
  const tunnels = proxy?.protocol.startsWith("http");
  let socket: Socket | undefined;

  const timed = (
    step: DiagnosisStep["step"],
    subject: string,
    work: (signal: AbortSignal) => Promise<StepReport>,
  ): Promise<boolean> =>
    run(step, subject, async () => {
      const awaited = `${step.toUpperCase()} with ${subject}`;
      using deadline = new Deadline(parseDuration(options.timeout!), {
        awaited,
        signal: options.signal,
      });
      const { signal } = deadline;
      const late = new Promise<never>((_, reject) => signal.onabort = () => reject(signal.reason));
      return await Promise.race([work(signal), late]).catch((error) => {
        throw signal.aborted ? signal.reason : networkFailure(error, url.origin, false);
      });
    });

  const { egress } = network.rules;
  // Under a policy, the proxy and the inner addresses are not shown to the user. A failure to
  // connect shows in the next step, which fetches the card.
  if (egress) {
    return egress.allowsName(url.hostname) || await timed("dns", url.hostname, async () => {
      await network.lookup(url.hostname);
      return `${url.hostname} has an address that the egress policy allows`;
    });
  }
  try {
    const connected = await timed("dns", hop.hostname + whose, async () => {
      if (isIP(bareHost(hop))) {
        return { status: "skipped", detail: `${hop.hostname}${whose} is an address` };
      }
      const found = await network.lookup(hop.hostname);
      return `${hop.hostname}${whose} is ${found.join(", ")}`;
    }) && await timed("tcp", hop.host + whose, async (signal) => {
      socket = await network.openTcp(hop, signal);
      return `${socket.remoteAddress} port ${socket.remotePort}${whose}`;
    });
    if (!connected) return false;
    if (url.protocol === "http:" || (proxy && !tunnels)) {
      const detail = url.protocol === "http:"
        ? "the URL is http://"
        : "the proxy is not an HTTP one";
      return await run("tls", "", () => Promise.resolve({ status: "skipped", detail }));
    }
    const through = !proxy || await timed("proxy", proxy.host, async (signal) => {
      socket = await tunnel(socket!, proxy, url, { ...options, signal });
      return `a tunnel to ${url.host}`;
    });
    return through && await timed("tls", url.host, async (signal) => {
      const tls = socket = await secure(socket!, url, { ...options, signal });
      return describeTls(tls, options);
    });
  } finally {
    socket?.destroy();
  }
}

function describeTls(socket: TLSSocket, { insecure }: ConnectOptions): StepReport {
  const { issuer, valid_to: until } = socket.getPeerCertificate();
  const detail = [
    socket.getProtocol(),
    issuer?.CN && `issued by ${issuer.CN}`,
    Date.parse(until) && `expires ${new Date(until).toISOString().slice(0, 10)}`,
  ].filter(Boolean).join(", ");
  return insecure ? { status: "warning", detail: `${detail}, not verified` } : detail;
}
