/** The events of one stream: a list that fetches them page by page, and the selected one's data. */
import type { Finding } from "../../../protocol/exchange.ts";
import { formatDuration } from "../../../protocol/units.ts";
import { codeBlock, toneOf } from "../code_block.ts";
import { counted, fill, h, withVariables } from "../dom.ts";
import { VirtualList } from "../virtual_list.ts";
import type { EventDetail, ExchangeDetail, ExchangeSource, Pattern } from "./data.ts";

const PAGE_SIZE = 100;
/** How many events are kept in the browser before all are forgotten and fetched again. */
const MAX_CACHED = 2000;

/** The events of the exchange that it is made for. */
export class EventList {
  readonly element: HTMLElement;
  readonly #source: ExchangeSource;
  readonly #list: VirtualList;
  readonly #gapNote = h("p", "muted");
  readonly #data = h("div", "event-data");
  readonly #cache = new Map<number, EventDetail>();
  #detail: ExchangeDetail;
  #selected?: number;
  #highlight?: Pattern;
  /** What the selected event's block was last drawn from. */
  #drawn = "";
  #loading = false;

  constructor(source: ExchangeSource, detail: ExchangeDetail) {
    [this.#source, this.#detail] = [source, detail];
    this.#list = new VirtualList({
      label: "Events",
      row: (index) => this.#row(this.#numberAt(index)),
      onSelect: (index) => this.select(this.#numberAt(index)),
    });
    this.element = h("div", "events", this.#gapNote, this.#list.element, this.#data);
  }

  /** Takes newer facts about the same exchange. */
  update(detail: ExchangeDetail): void {
    this.#detail = detail;
    this.#draw({ follow: this.#selected === undefined });
  }

  /** Shows the event with this number. */
  select(number: number, highlight = this.#highlight): void {
    [this.#selected, this.#highlight] = [number, highlight];
    this.#draw({ reveal: true });
  }

  #draw(scroll: { follow?: boolean; reveal?: boolean } = {}): void {
    const { row, gap = { after: 0, count: 0 } } = this.#detail;
    const length = row.eventCount - gap.count;
    const selected = this.#selected ?? 0;
    const index = selected > gap.after ? selected - gap.count - 1 : selected - 1;
    const missing = counted(gap.count, "event");
    this.#gapNote.hidden = gap.count === 0;
    this.#gapNote.textContent = gap.after === 0
      ? `The log has dropped the first ${missing}.`
      : `${missing} after number ${gap.after} left out; --trace keeps them.`;
    withVariables(this.#list.element, { length });
    this.#list.update(length, this.#isKept(selected) ? index : -1, scroll);
    this.#drawData();
  }

  #drawData(): void {
    const event = this.#selected === undefined ? undefined : this.#event(this.#selected);
    const findings = this.#findingsOn(event?.number);
    const key = JSON.stringify([event?.number, findings, this.#highlight?.source]);
    if (key === this.#drawn) return;
    this.#drawn = key;
    const whole = event &&
      this.#source.wholeBody?.bind(this.#source, this.#detail.row.id, event.number);
    const cut = event?.isCut ? { whole } : undefined;
    const options = { findings, cut, name: "event", highlight: this.#highlight };
    fill(this.#data, event && codeBlock(event.body, options));
  }

  #row(number: number): HTMLElement {
    const event = this.#event(number);
    const findings = this.#findingsOn(number);
    const worst = findings.find(({ level }) => level === "error") ?? findings.at(0);
    return h(
      "div",
      "list-row",
      h("span", "number muted", String(number)),
      h(
        "span",
        `gist ${event?.failed ? "bad" : ""}`,
        event?.name && `${event.name}: `,
        event?.text,
      ),
      worst && h("span", `badge ${toneOf(worst)}`, worst.level),
      h("span", "muted", event && `+${formatDuration(event.at)}`),
    );
  }

  #findingsOn(number: number | undefined): Finding[] {
    return this.#detail.findings.filter(({ event }) => event !== undefined && event === number);
  }

  #numberAt(index: number): number {
    const { gap } = this.#detail;
    return index + 1 + (gap && index >= gap.after ? gap.count : 0);
  }

  #isKept(number: number): boolean {
    const { row, gap } = this.#detail;
    const inGap = gap && number > gap.after && number <= gap.after + gap.count;
    return number >= 1 && number <= row.eventCount && !inGap;
  }

  /** The event if it has been fetched. Otherwise this fetches it, and draws again. */
  #event(number: number): EventDetail | undefined {
    const event = this.#cache.get(number);
    if (!event && !this.#loading && this.#isKept(number)) void this.#load(number);
    return event;
  }

  async #load(number: number): Promise<void> {
    this.#loading = true;
    const first = Math.max(1, number - PAGE_SIZE / 4);
    const events = await this.#source.events(this.#detail.row.id, first, first + PAGE_SIZE)
      .catch((error: Error) => void fill(this.#data, h("p", "note bad", error.message)));
    if (this.#cache.size > MAX_CACHED) this.#cache.clear();
    for (const event of events ?? []) this.#cache.set(event.number, event);
    this.#loading = false;
    // Drawing again after a fetch that lacked the event would only fetch it again, for ever.
    if (this.#cache.has(number)) this.#draw();
  }
}
