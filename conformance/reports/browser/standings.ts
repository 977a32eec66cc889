/** How each standing is drawn. The signs differ, so that colour is never the only clue. */
import { h } from "../../../lib/view/browser/dom.ts";
import type { Standing } from "./data.ts";

/** Each standing's colour, its sign, and its meaning in the legend. */
export const STANDINGS: Readonly<Record<Standing, { tone: string; sign: string; word: string }>> = {
  "failed": { tone: "bad", sign: "✕", word: "failed" },
  "tolerated": { tone: "warn", sign: "!", word: "failed, but does not fail the run" },
  "passed": { tone: "good", sign: "✓", word: "passed" },
  "skipped": { tone: "muted", sign: "–", word: "skipped" },
  "inapplicable": { tone: "muted bare", sign: "n/a", word: "does not apply" },
  "not-run": { tone: "warn", sign: "○", word: "not run" },
};

/** A standing's sign. */
export function standingMark(standing: Standing): HTMLElement {
  const { tone, sign } = STANDINGS[standing];
  return h("span", { className: `sign ${tone}`, ariaHidden: "true" }, sign);
}

/** What the signs mean, for those that are in use. */
export function legend(used: ReadonlySet<Standing>): HTMLElement[] {
  return (Object.keys(STANDINGS) as Standing[]).filter((standing) => used.has(standing))
    .map((standing) => h("li", {}, standingMark(standing), STANDINGS[standing].word));
}
