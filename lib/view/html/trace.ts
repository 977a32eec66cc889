/** The traffic log as an offline page, with a sequence diagram and a list. */
import { formatDuration } from "../../protocol/units.ts";
import splitter from "../browser/splitter.ts" with { type: "text" };
import pageStyles from "../browser/trace_page.css" with { type: "text" };
import script from "../browser/trace_page.ts" with { type: "text" };
import type { TraceData } from "../browser/trace_page.ts";
import arrows from "../browser/traffic/arrows.ts" with { type: "text" };
import diagramStyles from "../browser/traffic/diagram.css" with { type: "text" };
import diagram from "../browser/traffic/diagram.ts" with { type: "text" };
import table from "../browser/traffic/table.ts" with { type: "text" };
import trafficStyles from "../browser/traffic/traffic.css" with { type: "text" };
import view from "../browser/traffic/view.ts" with { type: "text" };
import { droppedNote, type Traffic } from "../traffic/log_lines.ts";
import { page, timestamp } from "./page.ts";
import { TrafficSummary } from "./traffic_summary.ts";

/** The page. The browser draws only the rows in view, however many there are. */
export function tracePage(traffic: Traffic): string {
  const { exchanges, secrets } = traffic;
  const summary = new TrafficSummary(secrets, exchanges);
  const start = exchanges[0]?.startedAt ?? Date.now();
  const end = exchanges
    .reduce((latest, { startedAt, duration = 0 }) => Math.max(latest, startedAt + duration), start);
  const data: TraceData = {
    when: `${timestamp(start)} · ${formatDuration(end - start)}`,
    note: droppedNote(traffic),
    exchanges: exchanges.map((exchange) => summary.stored(exchange)),
  };
  const agents = [...new Set(data.exchanges.map(({ row }) => row.agent))].slice(0, 3);
  return page({
    title: ["a2ash trace", ...agents].join(" · "),
    styles: [trafficStyles, diagramStyles, pageStyles],
    modules: [splitter, table, arrows, diagram, view, script],
    data,
    fallback: "This trace needs JavaScript.",
  });
}
