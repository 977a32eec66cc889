/** A list box that draws only the rows in view, so that it can hold any number of them. */
import { fill, h } from "./dom.ts";

/** Browsers cannot lay out a much taller element, so past this height scrolling is scaled. */
const MAX_HEIGHT = 8_000_000;
const DEFAULT_ROW_HEIGHT = 28;

let listsMade = 0;

/** Options for {@linkcode VirtualList}. */
export interface VirtualListOptions {
  /** The list's name for screen readers. */
  label: string;
  /** Draws a row. Its height is the CSS variable `--row`, in pixels. */
  row(index: number): HTMLElement;
  /** Called when the user picks a row, by mouse or keyboard. */
  onSelect(index: number): void;
}

/** The list. While it is scrolled to its end, it stays there as rows are added. */
export class VirtualList {
  readonly element: HTMLElement;
  readonly #canvas = h("div", "rows");
  readonly #options: VirtualListOptions;
  readonly #id = `list${++listsMade}`;
  #length = 0;
  #selected = -1;
  #rowHeight = DEFAULT_ROW_HEIGHT;
  /** A row to scroll to once the list has a size. */
  #toReveal?: number;
  #follows = false;
  /** Whether the user last left the list scrolled to its end. */
  #atEnd = true;
  /** Where this class last scrolled the list to. */
  #scrolledTo = 0;

  constructor(options: VirtualListOptions) {
    this.#options = options;
    this.element = h("div", {
      className: "virtual-list",
      role: "listbox",
      tabIndex: 0,
      ariaLabel: options.label,
      onscroll: () => {
        const { scrollTop, clientHeight, scrollHeight } = this.element;
        // Scrolling to the end is reported a frame late, when more rows may have arrived.
        if (scrollTop !== this.#scrolledTo) {
          this.#atEnd = scrollTop + clientHeight >= scrollHeight - this.#rowHeight;
        }
        this.draw();
      },
      onkeydown: (event) => this.#press(event),
      // A click would be lost if a live update replaced the row between press and release.
      onmousedown: ({ target, button }) => {
        const index = (target as Element).closest<HTMLElement>("[role=option]")?.dataset.index;
        if (index && button === 0) options.onSelect(Number(index));
      },
    }, this.#canvas);
    const onResize = (): void => {
      // A list that is moved to another place in the page loses its scroll position.
      if (this.element.scrollTop === 0 && this.#selected >= 0) this.#toReveal = this.#selected;
      this.#layOut();
    };
    new ResizeObserver(() => requestAnimationFrame(onResize)).observe(this.element);
  }

  /** Sets how many rows there are and which is selected (-1 for none), and draws them again. */
  update(length: number, selected: number, { follow = false, reveal = false } = {}): void {
    [this.#length, this.#selected, this.#follows] = [length, selected, follow];
    if (reveal && selected >= 0) this.#toReveal = selected;
    else if (reveal) [this.#toReveal, this.#atEnd] = [follow ? undefined : 0, true];
    this.#layOut();
  }

  /** Draws the rows that are in view. */
  draw(): void {
    const { scrollTop, clientHeight } = this.element;
    const top = scrollTop * this.#scale();
    const first = Math.max(0, Math.floor(top / this.#rowHeight));
    const end = Math.min(this.#length, first + Math.ceil(clientHeight / this.#rowHeight) + 2);
    const rows = Array.from({ length: Math.max(0, end - first) }, (_, offset) => {
      const row = this.#row(first + offset);
      row.style.top = `${scrollTop - top + (first + offset) * this.#rowHeight}px`;
      return row;
    });
    fill(this.#canvas, rows);
    const active = rows[this.#selected - first]?.id;
    if (active) this.element.setAttribute("aria-activedescendant", active);
    else this.element.removeAttribute("aria-activedescendant");
  }

  #row(index: number): HTMLElement {
    const row = this.#options.row(index);
    row.dataset.index = String(index);
    return Object.assign(row, {
      id: `${this.#id}-${index}`,
      role: "option",
      ariaSelected: String(index === this.#selected),
      ariaPosInSet: String(index + 1),
      ariaSetSize: String(this.#length),
    });
  }

  #layOut(): void {
    const list = this.element;
    const height = parseFloat(getComputedStyle(list).getPropertyValue("--row"));
    this.#rowHeight = height || DEFAULT_ROW_HEIGHT;
    this.#canvas.style.height = `${Math.min(MAX_HEIGHT, this.#length * this.#rowHeight)}px`;
    const target = this.#toReveal ?? (this.#follows && this.#atEnd ? this.#length - 1 : undefined);
    if (target !== undefined && list.clientHeight > 0) {
      const top = target * this.#rowHeight;
      const least = (top + this.#rowHeight - list.clientHeight) / this.#scale();
      list.scrollTop = Math.min(top / this.#scale(), Math.max(least, list.scrollTop));
      [this.#toReveal, this.#scrolledTo] = [undefined, list.scrollTop];
      this.#atEnd = target >= this.#length - 1;
    }
    this.draw();
  }

  /** How far the rows move for each pixel that is scrolled. */
  #scale(): number {
    const [whole, visible] = [this.#length * this.#rowHeight, this.element.clientHeight];
    return whole > MAX_HEIGHT ? (whole - visible) / (MAX_HEIGHT - visible) : 1;
  }

  #press(event: KeyboardEvent): void {
    const page = Math.floor(this.element.clientHeight / this.#rowHeight);
    const moves: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
      Enter: 0,
    };
    const move = moves[event.key];
    if (move === undefined || this.#length === 0) return;
    event.preventDefault();
    this.#options.onSelect(Math.max(0, Math.min(this.#selected + move, this.#length - 1)));
  }
}
