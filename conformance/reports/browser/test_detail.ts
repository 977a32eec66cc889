/** What a test's row opens to: the rule, what happened on each binding, and the exchanges. */
import { codeBlock, specLinks } from "../../../lib/view/browser/code_block.ts";
import { type Child, copyButton, counted, h } from "../../../lib/view/browser/dom.ts";
import type { ExchangeRow, ExchangeSource } from "../../../lib/view/browser/traffic/data.ts";
import {
  ExchangePanel,
  findingBadge,
  statusBadge,
} from "../../../lib/view/browser/traffic/exchange_panel.ts";
import type { SourcePosition } from "../../results.ts";
import type { OutcomeFact, TestOutcome, TestRow } from "./data.ts";
import { STANDINGS } from "./standings.ts";
import { trialsView } from "./trials_view.ts";

/** Where the details get their exchanges, and what can be done with one. */
export interface DetailOptions {
  source: ExchangeSource;
  actions?(row: ExchangeRow): Child;
}

/** How the facts that are not sentences are drawn. */
const FACT_VIEWS: Record<string, (text: string) => Child> = {
  expected: (text) => codeBlock(text, { name: "expected value" }),
  actual: (text) => codeBlock(text, { name: "actual value" }),
  rerun: (text) => codeBlock(text, { name: "command" }),
  at: (text) => h("code", {}, text),
  step: (text) => h("code", {}, text),
  spec: specLinks,
};

/** One test on all its bindings. */
export function testDetail(test: TestRow, options: DetailOptions): HTMLElement {
  const { id, name, citations, suite, requirements, outcomes } = test;
  const about = [
    ...id === name ? [] : [h("code", {}, id)],
    ...citations.map(specLinks),
    ...[suite, requirements.filter((each) => each !== id).join(", ")].filter(Boolean),
  ];
  return h(
    "div",
    "test-detail",
    h("p", "muted", about.map((each, index) => [index > 0 && " · ", each])),
    outcomes.map((outcome) => outcomeView(test, outcome, options)),
  );
}

function outcomeView(test: TestRow, outcome: TestOutcome, options: DetailOptions): HTMLElement {
  const { standing, isError, bindings, remarks, source, facts, trials, calls } = outcome;
  const { tone, word } = STANDINGS[standing];
  const failed = standing === "failed" || standing === "tolerated";
  return h(
    "section",
    "outcome",
    h(
      "div",
      "outcome-head",
      h("span", `badge ${tone}`, isError ? "could not be finished" : word),
      h("b", {}, bindings.join(", ")),
      h("span", "muted", remarks.join(" · ")),
      failed && copyButton("Copy this failure as text", () => asText(test, outcome), "Copy"),
    ),
    trials && trialsView(trials),
    source && sourceView(source),
    facts.length > 0 &&
      h("dl", "facts", facts.map((fact, index) => factView(fact, facts[index - 1], tone))),
    calls.map(({ binding, rows, leftOut, atFault }) =>
      h(
        "div",
        { className: "calls", role: "group", ariaLabel: `Exchanges on ${binding}` },
        leftOut > 0 && h("p", "muted", `${counted(leftOut, "earlier exchange")} left out`),
        rows.map((row) => callView(binding, row, row.id === atFault, options)),
      )
    ),
  );
}

function factView(fact: OutcomeFact, previous: OutcomeFact | undefined, tone: string): Child {
  const { name, text, only, likewise } = fact;
  const isProblem = name === "got" || name === "problem";
  return [
    name !== previous?.name && h("dt", {}, name),
    h(
      "dd",
      isProblem ? `observed ${tone}` : "",
      only && [h("span", "badge muted", only), " "],
      FACT_VIEWS[name]?.(text) ?? text,
      likewise && h("span", "muted", ` (likewise on ${likewise})`),
    ),
  ];
}

function sourceView(
  { file, line, column, length, text, skipped = 0 }: SourcePosition,
): HTMLElement {
  const [start, end] = [column - 1 - skipped, column - 1 - skipped + length];
  return h(
    "pre",
    "code",
    h("span", "muted", `${file}:${line}:${column}\n`),
    [text.slice(0, start), h("mark", {}, text.slice(start, end)), text.slice(end)],
  );
}

function callView(
  binding: string,
  row: ExchangeRow,
  atFault: boolean,
  options: DetailOptions,
): Child {
  const summary = h(
    "summary",
    {},
    h("span", "muted", binding),
    h("b", {}, row.name),
    statusBadge(row),
    h("span", "gist", row.outcome),
    findingBadge(row),
    atFault && h("span", "badge bad", "failed here"),
  );
  const call = h("details", atFault ? "call at-fault" : "call", summary);
  call.addEventListener("toggle", () => {
    const panel = new ExchangePanel(options.source, { actions: options.actions, untitled: true });
    call.append(panel.element);
    void panel.show(row.id);
  }, { once: true });
  return call;
}

/** A failure as text to paste into an issue. */
function asText(test: TestRow, { bindings, source, facts }: TestOutcome): string {
  const rule = [test.level?.toUpperCase() ?? [], test.citations].flat().join(", ");
  return [
    `${test.name}  [${bindings.join(", ")}]  ${rule}`.trimEnd(),
    ...source ? [`   ${source.file}:${source.line}:${source.column}`] : [],
    ...facts.map(({ name, text, only }) =>
      `   ${name.padEnd(8)} ${only ? `[${only}] ` : ""}${text}`
    ),
  ].join("\n");
}
