/** Turns exchanges into the lifelines and arrows of a sequence diagram. */
import type { EventSummary, ExchangeRow } from "./data.ts";

/** One party of the diagram. */
export interface Lifeline {
  name: string;
  kind: "a2ash" | "caller" | "agent" | "webhook";
}

/** One row of the diagram. */
export interface Arrow {
  row: ExchangeRow;
  /** `more` stands for the events in the middle of a long stream. */
  kind: "call" | "event" | "more" | "reply";
  /** Milliseconds since the epoch. */
  at: number;
  /** The indexes of the lifelines that made and took the call, whichever way the arrow points. */
  caller: number;
  callee: number;
  /** For `event`, the event. For `more`, the number of the first event left out and their count. */
  event?: EventSummary;
  skipped?: { first: number; count: number };
  /** For each lifeline, how many calls to it are open just after this arrow. */
  open: readonly number[];
}

/** Lifelines stand in this order from the left. Agents stand in the order of their first call. */
const ORDER: Lifeline["kind"][] = ["a2ash", "caller", "agent", "webhook"];
const A2ASH: Lifeline = { name: "a2ash", kind: "a2ash" };
const CALLER: Lifeline = { name: "Caller", kind: "caller" };
const WEBHOOK: Lifeline = { name: "Webhook", kind: "webhook" };

/** The diagram of some rows. `all` is needed because a row's parent may have been filtered out. */
export function diagramOf(
  rows: readonly ExchangeRow[],
  all: ReadonlyMap<number, ExchangeRow>,
  withEvents: boolean,
): { lifelines: Lifeline[]; arrows: Arrow[] } {
  const agents = new Map<string, Lifeline>();
  function agentOf({ agent: name }: ExchangeRow): Lifeline {
    if (!agents.has(name)) agents.set(name, { name, kind: "agent" });
    return agents.get(name)!;
  }
  const ends = rows.map((row) => {
    if (row.kind === "push") return [agentOf(row), WEBHOOK];
    const parent = row.parent === undefined ? undefined : all.get(row.parent);
    return [row.kind === "own" ? A2ASH : parent ? agentOf(parent) : CALLER, agentOf(row)];
  });
  const lifelines = [...new Set(ends.flat())]
    .sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  const indexes = new Map(lifelines.map((lifeline, index) => [lifeline, index]));

  const arrows: Arrow[] = [];
  rows.forEach((row, index) => {
    const [caller, callee] = ends[index].map((lifeline) => indexes.get(lifeline)!);
    addArrows(arrows, row, caller, callee, withEvents);
  });
  arrows.sort((a, b) => a.at - b.at);

  let open: readonly number[] = lifelines.map(() => 0);
  for (const arrow of arrows) {
    const change = arrow.kind === "call" ? 1 : arrow.kind === "reply" ? -1 : 0;
    if (change) open = open.with(arrow.callee, open[arrow.callee] + change);
    arrow.open = open;
  }
  return { lifelines, arrows };
}

const NONE_OPEN: readonly number[] = [];

function addArrows(
  arrows: Arrow[],
  row: ExchangeRow,
  caller: number,
  callee: number,
  withEvents: boolean,
): void {
  function add(
    kind: Arrow["kind"],
    after: number,
    event?: EventSummary,
    skipped?: Arrow["skipped"],
  ): void {
    const at = row.startedAt + after;
    arrows.push({ row, kind, at, caller, callee, event, skipped, open: NONE_OPEN });
  }
  add("call", 0);
  let previous = { number: 0, at: 0 };
  for (const event of withEvents ? row.events : []) {
    const count = event.number - previous.number - 1;
    if (count > 0) add("more", previous.at, undefined, { first: previous.number + 1, count });
    add("event", event.at, event);
    previous = event;
  }
  if (row.duration !== undefined) add("reply", row.duration);
}
