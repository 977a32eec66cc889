/** The traffic as a list with one row for each exchange, sorted by any column. */
import { formatDuration } from "../../../protocol/units.ts";
import { type Child, h, withVariables } from "../dom.ts";
import { VirtualList } from "../virtual_list.ts";
import type { ExchangeRow } from "./data.ts";
import { findingBadge, statusBadge, testLabel } from "./exchange_panel.ts";
import type { Layout, Scroll, Selection } from "./layout.ts";

interface Column {
  title: string;
  sortKey(row: ExchangeRow): string | number;
  cell(row: ExchangeRow): Child;
}

/** The columns, by their class names. */
const COLUMNS: Record<string, Column> = {
  number: { title: "#", sortKey: ({ id }) => id, cell: ({ id }) => String(id) },
  call: {
    title: "Call",
    sortKey: ({ name }) => name,
    cell: (row) => [
      row.parent !== undefined &&
      h("span", { className: "muted", title: `Made during #${row.parent}` }, "↳ "),
      h("b", {}, row.name),
      " ",
      row.tests &&
      [h("span", { className: "badge muted", title: row.tests.join(", ") }, testLabel(row)), " "],
      row.asked,
    ],
  },
  agent: { title: "Agent", sortKey: ({ agent }) => agent, cell: ({ agent }) => agent },
  binding: { title: "Binding", sortKey: ({ binding }) => binding, cell: ({ binding }) => binding },
  code: {
    title: "Status",
    sortKey: ({ status = 0, failed }) => status + (failed ? 1000 : 0),
    cell: statusBadge,
  },
  result: {
    title: "Result",
    sortKey: ({ outcome }) => outcome,
    cell: (row) => [findingBadge(row), h("span", row.failed ? "bad" : "", row.outcome)],
  },
  duration: {
    title: "Time",
    sortKey: ({ duration = Number.MAX_VALUE }) => duration,
    cell: ({ duration }) => duration === undefined ? "open" : formatDuration(duration),
  },
};

/** The list. */
export class TrafficTable implements Layout {
  readonly element: HTMLElement;
  readonly list: VirtualList;
  readonly #titles = new Map<string, HTMLElement>();
  #sort = { column: "number", direction: 1 };
  #given: readonly ExchangeRow[] = [];
  #rows: readonly ExchangeRow[] = [];
  #selection?: Selection;
  /** The times that the timeline spans. */
  #span = { start: 0, end: 1 };

  constructor(onSelect: (selection: Selection) => void) {
    this.list = new VirtualList({
      label: "Exchanges",
      row: (index) => this.#row(this.#rows[index]),
      onSelect: (index) => onSelect({ id: this.#rows[index].id }),
    });
    for (const [name, { title }] of Object.entries(COLUMNS)) {
      const properties = { className: name, title: `Sort by ${title === "#" ? name : title}` };
      const onclick = (): void => this.#sortBy(name);
      this.#titles.set(name, h("button", { type: "button", ...properties, onclick }, title));
    }
    const head = h("div", "titles", [...this.#titles.values()], h("span", "timeline", "Timeline"));
    this.element = h("div", "table", head, this.list.element);
    this.#markSort();
  }

  setRows(rows: readonly ExchangeRow[]): void {
    const { column, direction } = this.#sort;
    const { sortKey } = COLUMNS[column];
    this.#given = rows;
    this.#rows = rows.toSorted((a, b) => {
      const [x, y] = [sortKey(a), sortKey(b)];
      return direction * (x < y ? -1 : x > y ? 1 : 0);
    });
    this.#span = {
      start: rows.reduce((least, { startedAt }) => Math.min(least, startedAt), Infinity),
      end: rows.reduce((most, row) => Math.max(most, endOf(row)), 0),
    };
    this.element.classList.toggle("one-agent", rows.every(({ agent }) => agent === rows[0].agent));
  }

  draw(selection: Selection | undefined, scroll: Scroll): void {
    this.#selection = selection;
    const index = this.#rows.findIndex(({ id }) => id === selection?.id);
    const inTimeOrder = this.#sort.column === "number" && this.#sort.direction > 0;
    this.list.update(this.#rows.length, index, { ...scroll, follow: scroll.follow && inTimeOrder });
  }

  #sortBy(column: string): void {
    const { column: current, direction } = this.#sort;
    // The slowest calls and the errors are what people sort these two columns to find.
    const first = column === "duration" || column === "code" ? -1 : 1;
    this.#sort = { column, direction: column === current ? -direction : first };
    this.#markSort();
    this.setRows(this.#given);
    this.list.element.scrollTop = 0;
    this.draw(this.#selection, {});
  }

  #markSort(): void {
    const { column, direction } = this.#sort;
    for (const [name, title] of this.#titles) {
      title.ariaPressed = String(name === column);
      title.dataset.arrow = name !== column ? "" : direction > 0 ? "↑" : "↓";
    }
  }

  #row(row: ExchangeRow): HTMLElement {
    const { start, end } = this.#span;
    const share = (ms: number): string => `${100 * ms / Math.max(1, end - start)}%`;
    const bar = withVariables(h("i"), {
      from: share(row.startedAt - start),
      length: share((row.duration === undefined ? end : endOf(row)) - row.startedAt),
    });
    return h(
      "div",
      `list-row ${row.kind} ${row.failed ? "failed" : ""}`,
      Object.entries(COLUMNS).map(([name, { cell }]) => h("span", name, cell(row))),
      h("span", "timeline", bar),
    );
  }
}

function endOf({ startedAt, duration, events }: ExchangeRow): number {
  return startedAt + (duration ?? events.at(-1)?.at ?? 0);
}
