/** The top and the bottom of a finished run: its verdict, and what it did not exercise. */
import { specLinks } from "../../../lib/view/browser/code_block.ts";
import { type Child, counted, h, withVariables } from "../../../lib/view/browser/dom.ts";
import type { Counts } from "../../results.ts";
import type { RunOverview } from "./data.ts";

const VERDICTS = {
  passed: { tone: "good", sign: "✓", word: "Passed" },
  failed: { tone: "bad", sign: "✕", word: "Failed" },
  inconclusive: { tone: "warn", sign: "?", word: "Inconclusive" },
} as const;

const COUNTS: [key: Exclude<keyof Counts, "leftOut">, label: string, tone: string][] = [
  ["passed", "passed", "good"],
  ["failed", "failed", "bad"],
  ["errors", "errors", "bad"],
  ["skipped", "skipped", "muted"],
  ["notRun", "not run", "warn"],
];

/** The verdict with its counts, and a bar for each binding. */
export function verdictView(overview: RunOverview): Child {
  const { verdict, reason, facts, counts, explanation, bindings } = overview;
  const { tone, sign, word } = VERDICTS[verdict];
  const totals = COUNTS.filter(([key]) => key !== "errors" || counts.errors > 0)
    .map(([key, label, tone]) =>
      h("li", {}, h("b", counts[key] > 0 ? tone : "muted", String(counts[key])), " ", label)
    );
  return [
    h(
      "section",
      { className: `verdict ${tone}`, ariaLabel: "Verdict" },
      h("span", { className: "seal", ariaHidden: "true" }, sign),
      h("div", {}, h("h2", {}, word), h("p", {}, reason, h("span", "muted", ` · ${facts}`))),
      h("ul", "counts", totals),
      explanation && h("p", "explanation", explanation),
    ),
    bindings.length > 1 && h("ul", "bindings", bindings.map(bindingItem)),
  ];
}

function bindingItem({ label, version, url, counts, summary }: RunOverview["bindings"][0]): Child {
  const shares = COUNTS.map(([key, , tone]) => withVariables(h("i", tone), { share: counts[key] }));
  return h(
    "li",
    {},
    h("p", {}, h("b", { title: url }, label), " ", h("span", "muted", `A2A ${version}`)),
    h("div", "shares", shares),
    h("p", "muted", summary.replace(/(?<!,) /g, "\u00a0")),
  );
}

/** The requirements that no test passed or failed on, each with why. */
export function unexercisedView({ unexercised }: RunOverview): Child {
  const items = unexercised.map(({ id, title = id, level, specRef, why }) =>
    h(
      "li",
      {},
      h(
        "p",
        {},
        title,
        " ",
        h("span", "muted", level?.toUpperCase(), specRef && [" ", specLinks(specRef)]),
      ),
      h("p", "muted", why),
    )
  );
  return items.length > 0 && h(
    "details",
    "unexercised",
    h("summary", {}, `${counted(items.length, "requirement")} not exercised`),
    h("ul", {}, items),
  );
}
