/** The whole traffic view: filters, the list or the diagram, and the selected exchange's panel. */
import { type Child, counted, dotted, fill, h, iconButton, segments } from "../dom.ts";
import { splitter } from "../splitter.ts";
import { type ExchangeRow, type Pattern, searchPattern, type TrafficSource } from "./data.ts";
import { SequenceDiagram } from "./diagram.ts";
import { ExchangePanel, type ExchangePanelOptions } from "./exchange_panel.ts";
import type { Layout, Scroll, Selection } from "./layout.ts";
import { TrafficTable } from "./table.ts";

/** While traffic flows, the panel and a search are brought up to date this often, in milliseconds. */
const REFRESH_EVERY = 700;
/** How long typing must pause before a search starts, in milliseconds. */
const TYPING_PAUSE = 150;

/** The filters, by their labels. */
const FILTERS: Record<string, { title: string; keeps(row: ExchangeRow): boolean }> = {
  Problems: {
    title: "Only errors, broken connections, failed tasks and findings",
    keeps: (row) => row.failed || hasFindings(row),
  },
  Findings: { title: "Only exchanges that break a rule of A2A", keeps: hasFindings },
};

function hasFindings({ errors, warnings }: ExchangeRow): boolean {
  return errors + warnings > 0;
}

/** How the exchanges are laid out. */
export type Mode = "list" | "diagram";

/** What is typed in the search box, and the labels of the filters that are on. */
export interface Filters {
  search: string;
  checked: string[];
}

/** Options for {@linkcode TrafficView}. */
export interface TrafficViewOptions extends Pick<ExchangePanelOptions, "actions"> {
  source: TrafficSource;
  mode: Mode;
  /** Whether rows keep arriving. The list then stays at the newest while none is selected. */
  live?: boolean;
  /** What to say while there is no traffic. */
  emptyHint?: string;
  /** More buttons, for the bar at the bottom. */
  tools?: Child;
  /** The filters to begin with. */
  filters?: Filters;
  onFiltersChange?(filters: Filters): void;
  onModeChange?(mode: Mode): void;
  /** Called when the user picks an exchange, or closes the panel. */
  onSelect?(id: number | undefined): void;
}

/** The view. It fills its box, and stacks the panel under the list where that box is narrow. */
export class TrafficView {
  readonly element: HTMLElement;
  readonly #options: TrafficViewOptions;
  readonly #diagram = new SequenceDiagram((selection) => this.#pick(selection));
  readonly #layouts: Record<Mode, Layout>;
  readonly #panel: ExchangePanel;
  readonly #modes = segments<Mode>("Layout", { list: "List", diagram: "Diagram" }, (mode) => {
    this.#mode = mode;
    this.#options.onModeChange?.(mode);
    this.#filter({ reveal: true });
  });
  readonly #search = h("input", { type: "search", className: "field", placeholder: "Search" });
  readonly #filters = Object.entries(FILTERS).map(([label, filter]) => ({
    label,
    ...filter,
    ...checkbox(label, filter.title, () => this.#filter({ reveal: true })),
  }));
  readonly #events = checkbox("Events", "Draw the events of streams", (checked) => {
    this.#diagram.withEvents = checked;
    this.#filter({ reveal: true });
  });
  readonly #empty = h("div", "empty");
  readonly #details: HTMLElement;
  readonly #totals = h("span", "totals");
  #mode: Mode;
  #all: ReadonlyMap<number, ExchangeRow> = new Map();
  #selection?: Selection;
  /** The latest search: its pattern, and each matching exchange with its first matching event. */
  #found?: { pattern: Pattern; hits: Map<number, number | undefined>; error?: string };
  #searches = 0;
  #searchTimer?: ReturnType<typeof setTimeout>;
  #refreshTimer?: ReturnType<typeof setTimeout>;
  /** The selected exchange's row as the panel last showed it. */
  #shownRow?: ExchangeRow;

  constructor(options: TrafficViewOptions) {
    [this.#options, this.#mode] = [options, options.mode];
    const table = new TrafficTable((selection) => this.#pick(selection));
    this.#layouts = { list: table, diagram: this.#diagram };
    this.#panel = new ExchangePanel(options.source, { actions: options.actions });
    this.#events.input.checked = true;
    this.#search.ariaLabel = "Search the traffic";
    this.#search.oninput = () => {
      clearTimeout(this.#searchTimer);
      this.#searchTimer = setTimeout(() => this.#find({ reveal: true }), TYPING_PAUSE);
    };

    const close = iconButton("close", "Close the details", () => this.#close());
    const scroller = h("div", { className: "scroller", tabIndex: 0 }, this.#panel.element);
    this.#details = h("section", { className: "details", ariaLabel: "Details" }, close, scroller);
    const body = h("div", "traffic-body");
    const main = h("div", "listing", table.element, this.#diagram.element, this.#empty);
    const chips = [...this.#filters, this.#events].map(({ element }) => element);
    this.element = h(
      "div",
      { className: "traffic", onkeydown: ({ key }) => void (key === "Escape" && this.#close()) },
      h("div", "traffic-bar", this.#search, this.#modes.element, chips),
      fill(body, main, splitter(body, "Resize the details"), this.#details),
      h("div", "traffic-foot muted", this.#totals, options.tools),
    );
    const { search = "", checked = [] } = options.filters ?? {};
    for (const { input, label } of this.#filters) input.checked = checked.includes(label);
    this.#search.value = search;
    this.#filter({});
    if (search) void this.#find({});
  }

  /** Takes every row, oldest first. A row that has not changed must be the same object as before. */
  setRows(rows: Iterable<ExchangeRow>): void {
    const all = new Map<number, ExchangeRow>();
    for (const row of rows) all.set(row.id, row);
    this.#all = all;
    this.#filter({});
    this.#refreshTimer ??= setTimeout(() => this.#refresh(), REFRESH_EVERY);
  }

  /** Opens an exchange, clearing any filter that hides it, or closes the panel. */
  select(id: number | undefined): void {
    if (id === this.#selection?.id) return;
    const row = id === undefined ? undefined : this.#all.get(id);
    if (row && !this.#keeps(row)) this.#clearFilters();
    this.#show(id === undefined ? undefined : { id });
  }

  /** Moves the keyboard's focus to the rows or to the search box. */
  focus(target: "rows" | "search"): void {
    (target === "rows" ? this.#layouts[this.#mode].list.element : this.#search).focus();
  }

  #pick(selection: Selection | undefined): void {
    this.#show(selection);
    this.#options.onSelect?.(selection?.id);
  }

  #close(): void {
    if (!this.#selection) return;
    this.#pick(undefined);
    this.focus("rows");
  }

  #show(selection: Selection | undefined): void {
    this.#selection = selection;
    this.#details.hidden = !selection;
    this.#layouts[this.#mode].draw(selection, { reveal: Boolean(selection) });
    if (!selection) return;
    const { id, side, event = side ? undefined : this.#found?.hits.get(id) } = selection;
    this.#shownRow = this.#all.get(id);
    void this.#panel.show(id, { side, event, highlight: this.#found?.pattern });
  }

  #refresh(): void {
    this.#refreshTimer = undefined;
    if (this.#found) void this.#find({});
    const row = this.#selection && this.#all.get(this.#selection.id);
    if (row && row !== this.#shownRow) void this.#panel.show((this.#shownRow = row).id);
  }

  async #find(scroll: Scroll): Promise<void> {
    const [query, search] = [this.#search.value.trim(), ++this.#searches];
    const hits = query && await this.#options.source.search(query).catch((error: Error) => error);
    if (search !== this.#searches) return;
    const pattern = searchPattern(query);
    this.#found = hits === ""
      ? undefined
      : hits instanceof Error
      ? { pattern, hits: new Map(), error: hits.message }
      : { pattern, hits: new Map(hits.map(([id, event]) => [id, event ?? undefined])) };
    const rows = this.#filter(scroll);
    if (!scroll.reveal || !this.#selection) return;
    // An open panel moves to the first match, so that it shows where the text was found.
    const kept = rows.find(({ id }) => id === this.#selection?.id) ?? rows.at(0);
    this.#pick(kept && { id: kept.id });
  }

  #keeps(row: ExchangeRow): boolean {
    return this.#filters.every(({ input, keeps }) => !input.checked || keeps(row)) &&
      (this.#found?.hits.has(row.id) ?? true);
  }

  #clearFilters(): void {
    for (const { input } of this.#filters) input.checked = false;
    [this.#search.value, this.#found] = ["", undefined];
    this.#searches++;
    this.#filter({ reveal: true });
  }

  #filter(scroll: Scroll): ExchangeRow[] {
    const all = [...this.#all.values()];
    const rows = all.filter((row) => this.#keeps(row));
    const checked = this.#filters.filter(({ input }) => input.checked).map(({ label }) => label);
    this.#options.onFiltersChange?.({ search: this.#search.value, checked });
    this.#modes.show(this.#mode);
    this.#events.element.hidden = this.#mode !== "diagram";
    this.#details.hidden = !this.#selection;
    for (const [mode, { element }] of Object.entries(this.#layouts)) {
      element.hidden = mode !== this.#mode || rows.length === 0;
    }
    this.#empty.hidden = rows.length > 0;
    if (rows.length === 0) fill(this.#empty, this.#emptyText(all.length));
    this.#totals.title = this.#totals.textContent = totalsOf(rows, all.length);
    const layout = this.#layouts[this.#mode];
    layout.setRows(rows, this.#all);
    layout.draw(this.#selection, { ...scroll, follow: this.#options.live && !this.#selection });
    return rows;
  }

  #emptyText(total: number): Child {
    if (total === 0) return [h("b", {}, "No traffic"), h("p", {}, this.#options.emptyHint)];
    const onclick = (): void => this.#clearFilters();
    return [
      h("b", {}, this.#found?.error ?? "Nothing matches"),
      h("button", { type: "button", className: "button", onclick }, "Clear the filters"),
    ];
  }
}

function checkbox(
  label: string,
  title: string,
  onChange: (checked: boolean) => void,
): { element: HTMLElement; input: HTMLInputElement } {
  const input = h("input", { type: "checkbox", onchange: () => onChange(input.checked) });
  return { element: h("label", { className: "chip", title }, input, label), input };
}

function totalsOf(rows: readonly ExchangeRow[], total: number): string {
  const sum = (of: (row: ExchangeRow) => number): number =>
    rows.reduce((sum, row) => sum + of(row), 0);
  const failed = sum((row) => Number(row.failed));
  const findings = sum(({ errors, warnings }) => errors + warnings);
  const events = sum(({ eventCount }) => eventCount);
  const shown = rows.length < total ? `${rows.length.toLocaleString("en")} of ` : "";
  return dotted(
    shown + counted(total, "exchange"),
    failed > 0 && `${failed.toLocaleString("en")} failed`,
    findings > 0 && counted(findings, "finding"),
    events > 0 && counted(events, "event"),
  );
}
