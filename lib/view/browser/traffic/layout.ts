/** What the list and the diagram have in common. */
import type { VirtualList } from "../virtual_list.ts";
import type { ExchangeRow } from "./data.ts";
import type { Focus } from "./exchange_panel.ts";

/** The exchange that the user has picked, and the part of it if they picked an arrow. */
export interface Selection extends Pick<Focus, "side" | "event"> {
  id: number;
}

/** How to scroll: to stay at the newest row, or to bring the selection into view. */
export interface Scroll {
  follow?: boolean;
  reveal?: boolean;
}

/** One way to lay out exchanges. */
export interface Layout {
  readonly element: HTMLElement;
  readonly list: VirtualList;
  /** Takes the rows that pass the filters, and all rows by id. */
  setRows(rows: readonly ExchangeRow[], all: ReadonlyMap<number, ExchangeRow>): void;
  draw(selection: Selection | undefined, scroll: Scroll): void;
}
