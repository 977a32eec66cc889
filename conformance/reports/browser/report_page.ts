/** The script of the HTML report. */
import { h } from "../../../lib/view/browser/dom.ts";
import { pageData, showPage } from "../../../lib/view/browser/offline_page.ts";
import { type StoredExchange, storedSource } from "../../../lib/view/browser/traffic/data.ts";
import type { RunOverview, TestRow } from "./data.ts";
import { ResultsView } from "./results_view.ts";

/** What the report is written with. */
export interface ReportData {
  /** `a2ash conformance` or `a2ash test`. */
  command: string;
  when: string;
  agent: { name: string; version: string; url: string };
  overview: RunOverview;
  tests: TestRow[];
  exchanges: StoredExchange[];
}

const { command, when, agent, overview, tests, exchanges } = pageData<ReportData>();
const view = new ResultsView({
  source: storedSource(exchanges),
  // The history entry keeps the filters, so that Back and reload return to the same list.
  choices: history.state ?? undefined,
  onChange: (choices) => history.replaceState(choices, ""),
});
view.update(tests, overview);
showPage(
  h(
    "header",
    {},
    h("p", "byline muted", h("span", "brand", command), h("span", {}, when)),
    h("h1", {}, agent.name, " ", h("span", "muted", agent.version && `version ${agent.version}`)),
    h("p", "muted", h("code", {}, agent.url)),
  ),
  h("main", {}, view.element),
);
