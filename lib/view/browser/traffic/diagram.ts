/** The traffic as a sequence diagram, with a lifeline for each agent. */
import { formatDuration } from "../../../protocol/units.ts";
import { type Child, counted, dotted, fill, h, withVariables } from "../dom.ts";
import { VirtualList } from "../virtual_list.ts";
import { type Arrow, diagramOf, type Lifeline } from "./arrows.ts";
import type { ExchangeRow } from "./data.ts";
import { findingBadge, statusBadge, testLabel } from "./exchange_panel.ts";
import type { Layout, Scroll, Selection } from "./layout.ts";

/** How many overlapping calls to one lifeline are drawn as bars side by side. */
const MAX_BARS = 3;

/** The diagram. A bar on a lifeline lasts as long as a call to it, so its own calls start inside. */
export class SequenceDiagram implements Layout {
  readonly element: HTMLElement;
  readonly list: VirtualList;
  /** Whether stream events are drawn. It applies from the next `setRows`. */
  withEvents = true;
  readonly #names = h("div", "lanes");
  #lifelines: Lifeline[] = [];
  #arrows: Arrow[] = [];
  #selected?: number;
  #start = 0;

  constructor(onSelect: (selection: Selection) => void) {
    this.list = new VirtualList({
      label: "Sequence diagram",
      row: (index) => this.#row(index),
      onSelect: (index) => onSelect(selectionOf(this.#arrows[index])),
    });
    this.element = h("div", "diagram", h("div", "titles", this.#names), this.list.element);
  }

  setRows(rows: readonly ExchangeRow[], all: ReadonlyMap<number, ExchangeRow>): void {
    ({ lifelines: this.#lifelines, arrows: this.#arrows } = diagramOf(rows, all, this.withEvents));
    this.#start = all.values().next().value?.startedAt ?? 0;
    const lanes = this.#lifelines.length;
    withVariables(this.element, { lanes, last: this.#place(lanes - 1) });
    fill(
      this.#names,
      this.#lifelines.map(({ name, kind }, lane) =>
        withVariables(h("span", { className: `name ${kind}`, title: name }, name), {
          lane: this.#place(lane),
        })
      ),
    );
  }

  draw(selection: Selection | undefined, scroll: Scroll): void {
    this.#selected = selection?.id;
    const own = (arrow: Arrow): boolean => arrow.row.id === selection?.id;
    const exact = this.#arrows.findIndex((arrow) => {
      if (!own(arrow)) return false;
      const { side, event } = selectionOf(arrow);
      return side === selection?.side && event === selection?.event;
    });
    this.list.update(this.#arrows.length, exact < 0 ? this.#arrows.findIndex(own) : exact, scroll);
  }

  /** How many steps from the left a lifeline stands. The webhook is seldom busy, so it gets less. */
  #place(lane: number): number {
    return this.#lifelines[lane]?.kind === "webhook" ? lane - 0.3 : lane;
  }

  #row(index: number): HTMLElement {
    const arrow = this.#arrows[index];
    const { row, kind, at, caller, callee, event, open } = arrow;
    const [from, to] = kind === "call" ? [caller, callee] : [callee, caller];
    const failed = kind === "reply" ? row.failed : event?.failed;
    const before = this.#arrows[index - 1]?.open;
    const lanes = this.#lifelines.map((_, lane) => {
      const [above, below] = [before?.[lane] ?? 0, open[lane]];
      const bars = Array.from(
        { length: Math.min(MAX_BARS, Math.max(above, below)) },
        (_, depth) => {
          const part = depth >= above ? "begins" : depth >= below ? "ends" : "";
          return withVariables(h("i", `activation ${part}`), { depth });
        },
      );
      return withVariables(h("i", "lifeline", bars), { lane: this.#place(lane) });
    });
    const route = `${this.#lifelines[from].name} to ${this.#lifelines[to].name}`;
    const line = h("i", {
      className: `line ${from < to ? "right" : "left"}`,
      role: "img",
      ariaLabel: route,
    });
    const classes = [kind, row.kind, failed && "failed", row.id === this.#selected && "related"];
    return h(
      "div",
      `list-row ${classes.filter(Boolean).join(" ")}`,
      h(
        "span",
        "when",
        h("span", {}, ((at - this.#start) / 1000).toFixed(3)),
        h("small", "muted", `#${row.id}`),
      ),
      withVariables(h("span", "lanes", lanes, line, h("span", "label", labelOf(arrow))), {
        left: this.#place(Math.min(from, to)),
        span: Math.abs(this.#place(from) - this.#place(to)),
      }),
    );
  }
}

function selectionOf({ row: { id }, kind, event, skipped }: Arrow): Selection {
  return {
    id,
    side: kind === "call" ? "request" : "response",
    event: event?.number ?? skipped?.first,
  };
}

function labelOf({ row, kind, event, skipped }: Arrow): Child {
  const gist = (...content: Child[]): HTMLElement => h("span", "gist", content);
  if (event) return gist(event.text);
  if (skipped) return gist(h("span", "muted", `… ${counted(skipped.count, "more event")}`));
  // A push's findings are about its request, and an open call has no reply to carry them yet.
  const findingsOnCall = row.kind === "push" || row.duration === undefined;
  const badge = findingsOnCall === (kind === "call") && findingBadge(row);
  if (kind === "call") {
    return [
      gist(h("b", {}, row.name), " ", row.asked),
      badge,
      row.tests && h("small", "muted test-id", testLabel(row)),
      h("small", "muted", dotted(row.binding, row.duration === undefined && "open")),
    ];
  }
  const time = formatDuration(row.duration!);
  return [statusBadge(row), gist(row.outcome), badge, h("small", "muted", time)];
}
