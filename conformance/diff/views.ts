/** A comparison as terminal text, and as Markdown. */
import { stringifyJson } from "../../lib/protocol/json.ts";
import { formatDuration } from "../../lib/protocol/units.ts";
import * as markdown from "../../lib/view/markdown.ts";
import { table } from "../../lib/view/table.ts";
import { clip, oneLine, paint, type Style } from "../../lib/view/text.ts";
import type { Answer } from "../results.ts";
import { formatPercentile } from "../runner/trials/statistics.ts";
import { isRegression } from "./compare.ts";
import type { CardChange, ComparedAgent, Comparison, TestComparison, TestSide } from "./types.ts";

/** The widest terminal that is filled, and the most characters in a cell of Markdown. */
const [MAX_WIDTH, MAX_CELL] = [160, 300];
/** How many characters are shown before the first one that differs. */
const CONTEXT = 12;
const NOTHING = "–";
const VERDICTS: Record<Comparison["verdict"], [Style, mark: string]> = {
  compatible: ["green", "✅"],
  breaking: ["red", "❌"],
  inconclusive: ["yellow", "⚠️"],
};

type Row = [label: string, old: string, next: string];

/** The comparison for a terminal of some width. */
export function comparisonView(comparison: Comparison, width: number): string {
  const { old, new: next, card, tests, verdict } = comparison;
  const room = Math.min(width, MAX_WIDTH);
  const changes = card.flatMap((change) => {
    const mark = change.breaking ? paint("red", "BREAKING") : paint("dim", "harmless");
    const values = valuesOf(change, room - 16)
      .map((value, index) => `          ${paint("dim", index ? "new" : "old")}  ${value}`);
    return [`${mark}  ${oneLine(`${change.subject} ${change.change}`)}`, ...values];
  });
  return [
    table([["old", oneLine(agentText(old))], ["new", oneLine(agentText(next))]]),
    changes.join("\n") || "The cards do not differ.",
    ...tests.map((test) => testView(test, room)),
    paint(VERDICTS[verdict][0], verdictText(comparison)),
  ].join("\n\n");
}

function testView(test: TestComparison, width: number): string {
  const style = isRegression(test.status)
    ? "red"
    : test.status.endsWith("passes")
    ? "green"
    : "yellow";
  const rows = rowsOf(test, Math.max(20, Math.floor((width - 16) / 2)))
    .map(([label, ...cells]) => [`  ${paint("dim", label)}`, ...cells]);
  const title = `${paint(style, statusText(test).toUpperCase())}  ${oneLine(test.name)}`;
  return [
    title,
    table(rows, { head: ["", "old", "new"] }),
    ...reasonsOf(test).map((it) => `  ${it}`),
  ]
    .join("\n");
}

/** Why either side did not pass. These are not in the table, where they would be cut short. */
function reasonsOf(test: TestComparison): string[] {
  return (["old", "new"] as const).flatMap((side) => {
    const { reason, at } = test[side] ?? {};
    return reason ? [oneLine(`${side}: ${reason}${at ? ` (${at})` : ""}`)] : [];
  });
}

/** The comparison as GitHub's Markdown, for a job summary or a comment on a pull request. */
export function comparisonMarkdown(comparison: Comparison): string {
  const { old, new: next, card, tests, verdict } = comparison;
  const cells = (texts: string[]): string[] => texts.map(markdown.text);
  const changes = card.map((change) => {
    const [before = "", after = ""] = valuesOf(change, MAX_CELL);
    const rest = cells([`${change.subject} ${change.change}`, before, after]);
    return [change.breaking ? "❌ breaking" : "harmless", ...rest];
  });
  return [
    `# ${VERDICTS[verdict][1]} ${markdown.text(verdictText(comparison))}`,
    `- Old: ${markdown.text(agentText(old))}\n- New: ${markdown.text(agentText(next))}`,
    "## The card",
    changes.length > 0
      ? markdown.table(["Effect", "Change", "Old", "New"], changes)
      : "The cards do not differ.",
    ...tests.length > 0 ? ["## Tests"] : [],
    ...tests.flatMap((test) => [
      `### ${isRegression(test.status) ? "❌ " : ""}${markdown.text(test.name)}: ${
        statusText(test)
      }`,
      markdown.table(["", "Old", "New"], rowsOf(test, MAX_CELL).map(cells)),
      ...cells(reasonsOf(test)),
    ]),
  ].join("\n\n");
}

function agentText({ name, version, source }: ComparedAgent): string {
  return `${name} ${version} · ${source}`;
}

function verdictText({ verdict, reason }: Comparison): string {
  return `${verdict.toUpperCase()}: ${reason}`;
}

function statusText({ status }: TestComparison): string {
  return status.replaceAll("-", " ");
}

/** The old and the new value of a change, if it has them. */
function valuesOf(change: CardChange, width: number): string[] {
  if (!("old" in change)) return [];
  const [old, next] = [change.old, change.new].map((value) =>
    typeof value === "string" ? value : value === null ? "" : stringifyJson(value)!
  );
  return fitted(old, next, width);
}

/** A test's two sides, line by line. A line that is empty on both is left out. */
function rowsOf(test: TestComparison, width: number): Row[] {
  const row = (label: string, read: (side: TestSide) => string | undefined): Row => {
    const [old, next] = [test.old, test.new].map((side) => (side && read(side)) ?? "");
    return [label, ...fitted(old, next, width)];
  };
  const turns = Math.max(test.old?.answers.length ?? 0, test.new?.answers.length ?? 0);
  const perTurn = Array.from({ length: turns }, (_, index) => {
    const suffix = turns > 1 ? ` ${index + 1}` : "";
    return [
      row(`tools${suffix}`, ({ answers }) => answers[index] && toolsText(answers[index])),
      row(`answer${suffix}`, ({ answers }) => answers[index] && answerText(answers[index])),
    ];
  });
  return [
    row(
      "outcome",
      ({ outcome, trials }) =>
        trials ? `${outcome} (${trials.passed} of ${trials.run} passed)` : outcome,
    ),
    ...perTurn.flat(),
    row("time", timeText),
  ].filter(([, old, next]) => old !== NOTHING || next !== NOTHING);
}

/** The time that the agent took, or if it gave no whole answer, that of the test. */
function timeText({ duration, answerTime, trials }: TestSide): string | undefined {
  if (!answerTime) return duration ? formatDuration(duration) : undefined;
  if (!trials) return formatPercentile(answerTime, "p50");
  return `p50 ${formatPercentile(answerTime, "p50")}, p95 ${formatPercentile(answerTime, "p95")}`;
}

function toolsText({ tools }: Answer): string {
  return tools.map(({ name, args }) => args ? `${name} ${stringifyJson(args)}` : name).join(", ");
}

function answerText({ state, text, data, files }: Answer): string {
  const ended = state === "completed" || state === "message";
  return [!ended && `(${state})`, text, stringifyJson(data), ...files].filter(Boolean).join(" ");
}

/** Two texts, each cut to a width. If the cut would hide how they differ, their start goes instead. */
function fitted(old: string, next: string, width: number): [string, string] {
  const texts = [old, next].map(oneLine);
  const [a, b] = texts;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const hidden = a !== b &&
    texts.some((text) => clip(text, width).length < Math.min(text.length, same + CONTEXT));
  const [first, second] = texts.map((text) =>
    clip(
      hidden && same > CONTEXT ? `…${text.slice(same - CONTEXT).toWellFormed()}` : text,
      width,
    ) || NOTHING
  );
  return [first, second];
}
