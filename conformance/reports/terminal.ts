/** Results and mistakes as terminal text. */

import { traitsOf } from "../../lib/protocol/endpoint.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import { formatDuration } from "../../lib/protocol/units.ts";
import { codeFrame } from "../../lib/view/code_frame.ts";
import { callName } from "../../lib/view/exchange_summary.ts";
import { clip, count, oneLine, paint, type Style } from "../../lib/view/text.ts";
import type { Mistake } from "../loader/mistake.ts";
import type { BoundResult } from "../options.ts";
import { coverageLine, summaryLine, verdictLine } from "./summary.ts";
import type { RunResult, SourcePosition, TestResult } from "../results.ts";

type Note = [name: string, text: string];

const MAX_REASONS = 3;
const VERDICT_STYLES = { passed: "green", failed: "red", inconclusive: "yellow" } as const;

/** Where the test is to be found again, as a command to paste. */
export type Rerun = (result: BoundResult) => string | undefined;

function frame({ text, ...place }: SourcePosition, label: string, notes: Note[]): string {
  return codeFrame({ ...place, source: text, label, notes });
}

/** A mistake in a scenario file. */
export function mistakeView({ message, position, hint }: Mistake): string {
  return `${paint("red", "error:")} ${oneLine(message)}\n${frame(position, hint ?? "", [])}`;
}

function labelOf({ outcome, blocking, baseline, level }: TestResult): [string, Style] {
  if (baseline === "fixed") return ["FIXED", "green"];
  if (baseline === "known") return ["KNOWN", "yellow"];
  if (outcome === "pass") return ["PASS", "green"];
  if (outcome === "skip" || outcome === "not-run") return ["SKIP", "dim"];
  if (!blocking) return [level.toUpperCase(), "yellow"];
  return [outcome.toUpperCase(), "red"];
}

function describeExchange(exchange: Exchange): string {
  const { operation, request, binding, duration } = exchange;
  // Only on JSON-RPC does the URL not say which call it was.
  const method = traitsOf(binding).envelope && operation !== "other"
    ? ` ${callName(exchange)}`
    : "";
  const time = duration === undefined ? "" : `, ${formatDuration(duration)}`;
  return `${request.method} ${request.url}${method}${time}`;
}

function failureView(bound: BoundResult, rerun: Rerun): string {
  const { failure, exchanges, specRef, rule, position: start } = bound.result;
  const { message, expected, hint, path, position = start } = failure!;
  const exchange = exchanges.at(-1);
  // What was expected is on the marked line, unless that line only refers to it.
  const hidden = position && (position.text.includes("{{") || /:$/.test(position.text));
  const entries: [string, string | false | undefined][] = [
    ["at", (rule || hidden) && path !== "$" && path],
    ["wanted", hidden && expected && clip(expected, 200)],
    ["seen", rule && rule.count > 1 && `${rule.count} times`],
    [exchange?.operation === "push" ? "pushed" : "sent", exchange && describeExchange(exchange)],
    ["spec", specRef],
    [rule ? "fix" : "hint", hint],
    ["rerun", rerun(bound)],
  ];
  const notes = entries.flatMap(([name, text]): Note[] => text ? [[name, oneLine(text)]] : []);
  if (position) return frame(position, oneLine(message), notes);
  const lines = notes.map(([name, text]) => `${paint("dim", `   = ${name.padEnd(6)}`)} ${text}`);
  return [`   ${oneLine(message)}`, ...lines].join("\n");
}

/** One test on all its bindings. Those on which it went the same way are shown together. */
export function testView(results: readonly BoundResult[], rerun: Rerun, label?: string): string {
  const alike = Map.groupBy(results, ({ result }) => {
    const { failure, skipReason, trials } = result;
    return JSON.stringify([labelOf(result), failure?.position, skipReason, trials]);
  });
  return [...alike.values()].map((group) => {
    const [{ result }] = group;
    const { name, trials, skipReason, failure, outcome, baseline } = result;
    const [word, style]: [string, Style] = label ? [label, "yellow"] : labelOf(result);
    const time = formatDuration(Math.max(...group.map((each) => each.result.duration)));
    const rate = trials && `${trials.passed} of ${trials.run} trials passed ` +
        `(${Math.round(100 * trials.passed / trials.run)}%), ${trials.needed} needed`;
    const remarks = [
      `[${group.map(({ binding }) => binding).join(", ")}]`,
      outcome === "pass" && !result.id.startsWith("rule/") && time,
      rate,
      outcome === "skip" && oneLine(skipReason ?? ""),
      baseline === "fixed" && "it passes now: run with --update-baseline",
    ];
    const head = `${paint(style, word)} ${oneLine(name)}  ` +
      paint("dim", remarks.filter(Boolean).join(" "));
    return failure && baseline !== "known" ? `${head}\n${failureView(group[0], rerun)}\n` : head;
  }).join("\n");
}

/** The commonest reasons why tests were skipped. The reports have them all. */
export function skipsView({ bindings }: RunResult): string[] {
  const skipped = bindings.flatMap(({ tests }) => tests).filter(({ outcome }) =>
    outcome === "skip"
  );
  const groups = [...Map.groupBy(skipped, ({ skipReason }) => skipReason ?? "")]
    .map(([reason, tests]) => ({ reason, ids: [...new Set(tests.map(({ id }) => id))] }))
    .sort((a, b) => b.ids.length - a.ids.length);
  const lines = groups.slice(0, MAX_REASONS).map(({ reason, ids }) =>
    `SKIP ${ids.length === 1 ? ids[0] : count(ids.length, "test")}: ${oneLine(reason)}`
  );
  const rest = new Set(groups.slice(MAX_REASONS).flatMap(({ ids }) => ids)).size;
  if (rest > 0) lines.push(`SKIP ${count(rest, "test")} for other reasons, which --report lists`);
  return lines.map((line) => paint("dim", line));
}

/** The last lines of a run. */
export function summaryView(run: RunResult): string {
  const { kind, bindings, counts, duration, verdict } = run;
  const each = bindings.map(({ binding, counts, messages }) => {
    const sent = kind === "conformance" ? ` · ${count(messages, "message")} sent` : "";
    return `${binding.padEnd(8)} ${summaryLine(counts)}${sent}`;
  });
  return [
    ...bindings.length > 1 || kind === "conformance" ? each.map((line) => paint("dim", line)) : [],
    ...[coverageLine(run) ?? []].flat(),
    `${summaryLine(counts)} in ${formatDuration(duration)}`,
    paint(["bold", VERDICT_STYLES[verdict]], oneLine(verdictLine(run))),
  ].join("\n");
}
