/** The figures of a test's trials, with a histogram of their times. */
import { counted, h, withVariables } from "../../../lib/view/browser/dom.ts";
import type { TrialsData } from "./data.ts";

/** The rate, the percentiles and the causes of failure, and then the histograms. */
export function trialsView({ lines, histograms }: TrialsData): HTMLElement {
  return h(
    "div",
    "trials",
    h("dl", "facts", lines.map(([label, text]) => [h("dt", {}, label), h("dd", {}, text)])),
    h("div", "histograms", histograms.map(histogramView)),
  );
}

function histogramView({ title, bars, slower }: TrialsData["histograms"][number]): HTMLElement {
  const tallest = Math.max(...bars.map(({ count }) => count));
  const labels = bars.map(({ from, to, count }) => `${from} to ${to}: ${counted(count, "trial")}`);
  const description = `${title}. ${labels.filter((_, index) => bars[index].count > 0).join("; ")}`;
  return h(
    "figure",
    "histogram",
    h("figcaption", "muted", `${title} (tallest bar: ${counted(tallest, "trial")})`),
    h(
      "div",
      { className: "bars", role: "img", ariaLabel: description },
      bars.map(({ count }, index) =>
        withVariables(h("span", { className: count > 0 ? "bar" : "", title: labels[index] }), {
          share: count / tallest,
        })
      ),
    ),
    h("div", "axis muted", h("span", {}, bars[0].from), h("span", {}, bars.at(-1)!.to)),
    slower && h("p", "muted", `And ${counted(slower.count, "slower trial")}, up to ${slower.to}`),
  );
}
