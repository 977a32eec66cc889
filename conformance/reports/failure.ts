/** What is said about a failure, line by line. The terminal and every report show these lines. */
import { traitsOf } from "../../lib/protocol/endpoint.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import type { Binding } from "../../lib/protocol/types.ts";
import { formatDuration } from "../../lib/protocol/units.ts";
import { callName, outcomeGist } from "../../lib/view/traffic/exchange_summary.ts";
import { hasFailed, type RunResult, type TestResult } from "../results.ts";
import { type Cell, type Cells, remarksOn } from "./summary.ts";

/** Ids and times, which differ between answers that are otherwise the same. */
const VARYING = /\b[\da-f]{8}(-[\da-f]+)*\b|\d{4}-\d\d-\d\dT[\d:.]+Z?|\b[\d.]+ (ms|s)\b/gi;
const BASELINE_ADVICE = "To accept it for now: --baseline known.yaml --update-baseline";

/** One line about a failure, such as `got` or `fix`. */
export interface Fact {
  name: string;
  text: string;
  /** The bindings that the text is true of, unless it is true of all in the group. */
  only?: Binding[];
  /** Other bindings, whose text differs only in ids or times. */
  likewise?: Binding[];
}

type Lines = Record<string, string | false | undefined>;

/** Whether a failure is shown at its line. The built-in suite's YAML means nothing to its users. */
export function isInUsersFile({ failure, position }: TestResult, kind: RunResult["kind"]): boolean {
  return kind === "scenarios" && Boolean(failure?.position ?? position);
}

/** The exchange that a failure is about. */
export function exchangeAtFault({ failure, exchanges }: TestResult): Exchange | undefined {
  return exchanges.find(({ id }) => id === failure?.exchangeId) ?? exchanges.at(-1);
}

/** The lines about a result. One that differs between bindings is given for each, by name. */
export function factsOf(cells: Cells, kind: RunResult["kind"]): Fact[] {
  const [{ result: first }] = cells;
  const failureLines = isInUsersFile(first, kind) ? scenarioLines : suiteLines;
  const linesOf = first.failure || hasFailed(first) ? failureLines : linesWithoutFailure;
  const all = cells.map(({ binding, result }) => ({ binding, lines: linesOf(result) }));
  const names = new Set(all.flatMap(({ lines }) => Object.keys(lines)));
  const facts = [...names].flatMap((name) => {
    const given = all.flatMap(({ binding, lines }) =>
      lines[name] ? { binding, text: lines[name] } : []
    );
    return [...Map.groupBy(given, ({ text }) => text.replace(VARYING, "")).values()]
      .map((similar): Fact => {
        const [{ text }] = similar;
        const [only, likewise] = [true, false].map((exact) =>
          similar.filter((each) => (each.text === text) === exact).map(({ binding }) => binding)
        );
        return only.length === cells.length ? { name, text } : { name, text, only, likewise };
      });
  });
  return first.rerun ? [...facts, { name: "rerun", text: first.rerun }] : facts;
}

/** A fact's text, with the bindings that it is true of. */
export function factText({ text, only, likewise = [] }: Fact): string {
  const others = likewise.length > 0 ? ` (likewise on ${likewise.join(", ")})` : "";
  return only ? `[${only.join(", ")}] ${text}${others}` : text;
}

/** A failure as lines of plain text, for the reports that have no layout of their own. */
export function failureText(cells: Cells, kind: RunResult["kind"]): string {
  const facts = factsOf(cells, kind);
  const width = Math.max(7, ...facts.map(({ name }) => name.length));
  const indent = `\n${" ".repeat(width + 1)}`;
  return facts.map((fact) =>
    `${fact.name.padEnd(width)} ${factText(fact).replaceAll("\n", indent)}`
  )
    .join("\n");
}

/** The sections that a group of results cite. They can differ between bindings. */
export function citationsOf(cells: readonly Cell[]): string[] {
  return [...new Set(cells.flatMap(({ result }) => result.specRef ?? []))];
}

/** For the built-in suite and the passive rules: the agent's conduct, in words. */
function suiteLines(result: TestResult): Lines {
  const { failure, rule, blocking, alsoFails = [], sameCauseAs } = result;
  const { message, sent, got, wanted, fix, note, hint, path } = failure ?? {};
  const exchange = exchangeAtFault(result);
  const isPush = exchange?.operation === "push";
  return {
    sent: sent ?? (exchange && !isPush && describeCall(exchange)),
    pushed: !sent && isPush && describeCall(exchange),
    got: (got ?? message)?.replace(/^got /, "") ?? result.outcome,
    at: rule && path !== "$" && path,
    wanted: wanted ?? result.wants,
    fix: fix ?? hint,
    hint: fix && hint !== fix && hint,
    spec: result.specRef,
    also: alsoFails.length > 0 &&
      `The same fault fails: ${alsoFails.map(({ name }) => name).join("; ")}`,
    cause: sameCauseAs && `The same as for the test ${sameCauseAs}`,
    note: [...remarksOn(result), note && blocking ? `${note} ${BASELINE_ADVICE}` : note ?? []]
      .flat().join("; "),
  };
}

/** For the user's own scenarios: the check that did not hold, and where it is written. */
function scenarioLines(result: TestResult): Lines {
  const { failure, specRef } = result;
  const position = failure?.position ?? result.position;
  const exchange = exchangeAtFault(result);
  return {
    problem: failure?.message ?? result.outcome,
    step: failure?.stepId,
    at: failure?.path,
    expected: failure?.expected,
    actual: failure?.actual,
    source: position && `${position.file}:${position.line}:${position.column}`,
    [exchange?.operation === "push" ? "pushed" : "sent"]: exchange && describeCall(exchange),
    answer: exchange &&
      [exchange.response?.status, outcomeGist(exchange).text].filter(Boolean).join(" "),
    spec: specRef,
    hint: failure?.hint,
    note: remarksOn(result).join("; "),
  };
}

/** For a test that passed or was skipped: what it is about. */
function linesWithoutFailure({ skipReason, skipHint, sends, wants }: TestResult): Lines {
  return { "why": skipReason, "to run": skipHint, sends, wants };
}

function describeCall(exchange: Exchange): string {
  const { operation, request, binding, duration } = exchange;
  // With a JSON-RPC envelope, the URL does not say which call it was.
  const method = traitsOf(binding).envelope && operation !== "other"
    ? ` ${callName(exchange)}`
    : "";
  const time = duration === undefined ? "" : `, ${formatDuration(duration)}`;
  return `${request.method} ${request.url}${method}${time}`;
}
