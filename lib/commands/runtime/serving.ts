/** What `tap` and `mock` print while they serve. */
import { once } from "node:events";
import { type Exchange, faultOf } from "../../protocol/exchange.ts";
import { stderr, stdout } from "../../terminal/channels.ts";
import { printSeries } from "../../terminal/print_data.ts";
import { callLine } from "../../view/call_line.ts";
import { findingView } from "../../view/problem.ts";
import { oneLine, paint } from "../../view/text.ts";
import type { CommandSession } from "./session.ts";

/** A call that is still open after this many milliseconds gets a line for its request too. */
const SLOW = 300;
/** How many faults are remembered as explained. Past that, they are explained again. */
const MAX_EXPLAINED = 1000;

/** Prints each address on a line of its own, for scripts, and what it is for on stderr. */
export function announce(addresses: { url: string; role: string }[]): void {
  for (const { url } of addresses) stdout.line(url);
  for (const { url, role } of addresses) stderr.line(paint("dim", `${url} ${oneLine(role)}`));
}

/** Prints a line for each call from now on, and explains each kind of fault the first time. */
export function printCalls(session: CommandSession): void {
  const { log, format } = session;
  const timers = new Map<Exchange, ReturnType<typeof setTimeout>>();
  const explained = new Set<string>();
  session.warnings = false;
  log.on(({ type, exchange }) => {
    if (type === "request" && format === "text") {
      timers.set(exchange, setTimeout(() => stdout.line(callLine(exchange)), SLOW));
    }
    if (type !== "end") return;
    clearTimeout(timers.get(exchange));
    timers.delete(exchange);
    if (format !== "text") return void printSeries([{ ...exchange }], format);
    stdout.line(callLine(exchange));
    if (explained.size > MAX_EXPLAINED) explained.clear();
    for (const finding of exchange.findings) {
      const fault = `${exchange.agent} ${faultOf(finding)}`;
      if (!explained.has(fault)) stderr.line(findingView(finding));
      explained.add(fault);
    }
  });
}

/** Resolves at Ctrl-C or SIGTERM. */
export async function untilStopped(session: CommandSession): Promise<void> {
  const { signal } = session;
  session.isServing = true;
  if (!signal.aborted) await once(signal, "abort");
}
