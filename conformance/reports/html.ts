/** A run as one offline page: the verdict, and a table of tests by binding. */
import { page, timestamp } from "../../lib/view/html/page.ts";
import { TrafficSummary } from "../../lib/view/html/traffic_summary.ts";
import { safeData } from "../../lib/view/markup.ts";
import type { RunResult } from "../results.ts";
import overview from "./browser/overview.ts" with { type: "text" };
import pageStyles from "./browser/report_page.css" with { type: "text" };
import script from "./browser/report_page.ts" with { type: "text" };
import type { ReportData } from "./browser/report_page.ts";
import resultsStyles from "./browser/results.css" with { type: "text" };
import resultsView from "./browser/results_view.ts" with { type: "text" };
import standings from "./browser/standings.ts" with { type: "text" };
import detailStyles from "./browser/test_detail.css" with { type: "text" };
import testDetail from "./browser/test_detail.ts" with { type: "text" };
import trialsView from "./browser/trials_view.ts" with { type: "text" };
import { failureText } from "./failure.ts";
import { listedExchanges, overviewOf, testRowOf } from "./results_data.ts";
import { failuresOf, rowsOf, runName, shownLevel, summaryLine, verdictLine } from "./summary.ts";

/** How many events the page keeps from each end of a long stream. */
const EVENTS_AT_AN_END = 20;

/** The run as an HTML page. */
export function htmlReport(run: RunResult): string {
  const { agent, kind, verdict } = run;
  const rows = rowsOf(run.bindings);
  const listed = rows.flat().flatMap(({ result }) => listedExchanges(result));
  const exchanges = [...new Map(listed.map((exchange) => [exchange.id, exchange])).values()];
  const traffic = new TrafficSummary();
  const data: ReportData = {
    ...safeData({ command: runName(run), agent }),
    when: timestamp(run.startedAt),
    overview: overviewOf(run),
    tests: rows.map((cells) => testRowOf(cells, kind, traffic)),
    exchanges: exchanges.map((exchange) => traffic.stored(exchange, EVENTS_AT_AN_END)),
  };
  return page({
    title: `${verdict[0].toUpperCase()}${verdict.slice(1)} · ${agent.name} · ${runName(run)}`,
    styles: [resultsStyles, detailStyles, pageStyles],
    modules: [standings, overview, trialsView, testDetail, resultsView, script],
    data,
    fallback: asText(run),
  });
}

/** The verdict and the failures, for viewers that block scripts, as many CI servers do. */
function asText(run: RunResult): string {
  const failures = failuresOf(run).map((cells) => {
    const [{ result }] = cells;
    const bindings = cells.map(({ binding }) => binding).join(", ");
    const level = shownLevel(result, run.kind)?.toUpperCase() ?? "";
    const head = `${result.name}  [${bindings}]  ${level}`.trimEnd();
    return `${head}\n${failureText(cells, run.kind)}`;
  });
  return [
    `${runName(run)}: ${run.agent.name}\n${verdictLine(run)}\n${summaryLine(run.counts)}`,
    ...failures,
    "Open this file in a browser that runs scripts to see every test and its traffic.",
  ].join("\n\n");
}
