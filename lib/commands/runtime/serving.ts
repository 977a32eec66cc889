/** What `tap` and `mock` print while they serve. */
import { type Exchange, faultOf } from "../../protocol/exchange.ts";
import { stderr, stdout } from "../../terminal/channels.ts";
import { printSeries } from "../../terminal/print_data.ts";
import { callLine } from "../../view/traffic/call_line.ts";
import { findingView } from "../../view/problem.ts";
import { oneLine, paint } from "../../view/text.ts";
import type { CommandSession } from "./session.ts";

/** A call that is still open after this many milliseconds gets a line for its request too. */
const SLOW = 300;
/** Lines are gathered for this many milliseconds, so that printing holds up no call. */
const BATCH_TIME = 15;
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
  const unprinted: Exchange[] = [];
  /** The first lines of YAML wait for their writer to load. Later lines and the exit wait for them. */
  let printing = Promise.resolve();

  function queue(exchange: Exchange): void {
    if (unprinted.includes(exchange)) return;
    if (unprinted.push(exchange) === 1) setTimeout(flush, BATCH_TIME);
  }

  function flush(): Promise<void> {
    return printing = printing.then(print);
  }

  async function print(): Promise<void> {
    const exchanges = unprinted.splice(0);
    if (exchanges.length === 0) return;
    if (format !== "text") return await printSeries(exchanges, format);
    stdout.line(exchanges.map(callLine).join("\n"));
    if (explained.size > MAX_EXPLAINED) explained.clear();
    for (const { agent, findings } of exchanges) {
      for (const finding of findings) {
        const fault = `${agent} ${faultOf(finding)}`;
        if (!explained.has(fault)) stderr.line(findingView(finding));
        explained.add(fault);
      }
    }
  }

  session.warnings = false;
  session.cleanup.defer(flush);
  log.on(({ type, exchange }) => {
    if (type === "request" && format === "text") {
      timers.set(exchange, setTimeout(queue, SLOW, exchange));
    }
    if (type !== "end") return;
    clearTimeout(timers.get(exchange));
    timers.delete(exchange);
    queue(exchange);
  });
}
