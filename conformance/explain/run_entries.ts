/** The entries about a run as a whole, which no single test can tell. */

import { cite } from "../../lib/checks/citation.ts";
import type { Endpoint } from "../../lib/protocol/endpoint.ts";
import type { A2ashError } from "../../lib/protocol/error.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import type { Version } from "../../lib/protocol/types.ts";
import type { Failure, TestResult } from "../results.ts";
import { ruleEntry } from "../runner/verdict/rule_results.ts";
import type { Overlap } from "../runner/workload.ts";

function entry(
  id: string,
  sections: Record<Version, string>,
  { version, binding }: Endpoint,
  { exchange, name, ...words }: Omit<Failure, "message"> & { got: string } & {
    name: string;
    exchange?: Exchange;
  },
): TestResult {
  return {
    ...ruleEntry(id),
    name,
    level: "should",
    specRef: cite(sections[version], version, binding),
    outcome: "fail",
    rule: { id, count: 1 },
    failure: { ...words, message: words.got, exchangeId: exchange?.id },
    exchanges: exchange ? [exchange] : [],
  };
}

/** The failure of an interface that the card declares but that cannot be used. */
export function unreachableEntry(error: A2ashError, endpoint: Endpoint): TestResult {
  const sections = { "1.0": "8.3.1", "0.3": "5.6.2" };
  return {
    ...entry("interface-reachable", sections, endpoint, {
      name: "The interface on the card can be called",
      got: error.message,
      wanted: "an answer at the URL that the card declares",
      hint: error.hint,
      exchange: error.exchange,
    }),
    level: "must",
    outcome: "error",
  };
}

/** The warning that nothing came to the default receiver, which the agent may lawfully not call. */
export function silentReceiverEntry(endpoint: Endpoint, exchange?: Exchange): TestResult {
  return entry("webhook-silent", { "1.0": "4.3.3, 13.2", "0.3": "7.5, 10.2" }, endpoint, {
    name: "A webhook that the agent accepts is called",
    sent: "webhooks on this machine's loopback address, for tasks that then changed",
    got: "no notification at all. Either the agent sends none, or it does not call loopback " +
      "addresses, as the specification advises",
    wanted: "a notification, or a refusal of the webhook's URL",
    fix: "To tell which, run again with a --webhook-url that the agent may call, and " +
      "--webhook-bind for where it leads. Or let the agent call loopback while it is tested.",
    exchange,
  });
}

/** The warning that tasks fail when several run at once. */
export function overlapEntry(
  { failed, total, reason }: Overlap,
  exchange: Exchange,
  endpoint: Endpoint,
): TestResult {
  return entry("overlapping-tasks", { "1.0": "3.3.3", "0.3": "6.1, 10.2" }, endpoint, {
    name: "Tasks that overlap succeed as a task does alone",
    sent: "the prompt once alone, and then several times at once",
    got: `success alone, but ${failed.length} of ${total} failed when they overlapped: ${reason}`,
    wanted: "the same outcome whether or not other tasks are running",
    fix: "Give each task its own state, such as its own instance of the framework's agent, or " +
      "queue the tasks. Real clients send at the same time too.",
    exchange,
  });
}
