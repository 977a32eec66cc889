/** The script of the trace page. */
import { h } from "./dom.ts";
import { pageData, showPage } from "./offline_page.ts";
import { type StoredExchange, storedSource } from "./traffic/data.ts";
import { TrafficView } from "./traffic/view.ts";

/** What the trace page is written with. */
export interface TraceData {
  /** When the traffic began, and how long it lasted. */
  when: string;
  /** What the log has dropped. */
  note?: string;
  exchanges: StoredExchange[];
}

const { when, note, exchanges } = pageData<TraceData>();
const view = new TrafficView({
  source: storedSource(exchanges),
  mode: "diagram",
  emptyHint: "No call was made.",
});
showPage(
  h(
    "header",
    {},
    h("h1", {}, h("span", "brand", "a2ash"), " Trace"),
    h("p", "muted", when),
    note && h("p", "note warn", note),
  ),
  h("main", {}, view.element),
);
const rows = exchanges.map(({ row }) => row);
view.setRows(rows);
view.select((rows.find(({ name }) => name !== "Agent card") ?? rows.at(0))?.id);
view.focus("rows");
