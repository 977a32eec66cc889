import { A2ashError } from "../../../../lib/protocol/error.ts";
import type { Exchange } from "../../../../lib/protocol/exchange.ts";
import type { TrafficLog, TrafficNotice } from "../../../../lib/wire/traffic/log.ts";
import { readHar } from "../../../../lib/wire/traffic/read_har.ts";
import type { Feed } from "../feed.ts";
import type { Workbench } from "../workbench.ts";
import { ExchangeSet } from "./exchange_set.ts";

/** How many exchanges a HAR file may have. The live log holds about as many at most. */
const MAX_FILE_EXCHANGES = 30_000;
/** How often a stream's row is sent, in milliseconds. Making one decodes many of its events. */
const STREAM_ROW_INTERVAL = 1000;

/** One user's traffic. It keeps a row in the feed for each exchange of the log and of a HAR file. */
export class Traffic {
  /** The sets that pages can read, by name: `live`, an open file, and each test run. */
  readonly sets: Map<string, ExchangeSet> = new Map();
  readonly #log: TrafficLog;
  readonly #feed: Feed;
  readonly #live: ExchangeSet;
  #file?: { set: string; name: string };
  /** Exchanges up to this id have been cleared from the list. The log still has them. */
  #clearedUpTo = 0;
  #dropped: number;
  /** The streams that have had events since their rows were sent. */
  readonly #grown = new Set<Exchange>();
  #grownTimer?: ReturnType<typeof setTimeout>;

  constructor({ session: { log }, feed, cleanup }: Workbench) {
    [this.#log, this.#feed, this.#dropped] = [log, feed, log.dropped];
    this.#live = new ExchangeSet(log.secrets, log.exchanges);
    this.sets.set("live", this.#live);
    this.refresh();
    this.#publishState();
    cleanup.defer(log.on((notice) => this.#take(notice)));
    cleanup.defer(() => clearTimeout(this.#grownTimer));
  }

  /**
   * The set with a name.
   *
   * @throws {A2ashError} If it has been closed or replaced.
   */
  set(name: string): ExchangeSet {
    const set = this.sets.get(name);
    if (set) return set;
    throw new A2ashError("usage", "Cannot find that traffic: it is no longer kept");
  }

  /** The exchanges of a set that the list shows. */
  listed(name: string): Exchange[] {
    const after = name === "live" ? this.#clearedUpTo : 0;
    return [...this.set(name).exchanges.values()].filter(({ id }) => id > after);
  }

  /** Publishes the live rows again from an id on, after a change that the log does not announce. */
  refresh(fromId = 0): void {
    for (const exchange of this.listed("live")) if (exchange.id >= fromId) this.#publish(exchange);
  }

  /** Empties the live list. */
  clear(): void {
    for (const { id } of this.listed("live")) {
      this.#feed.remove("traffic", String(id));
      this.#clearedUpTo = id;
    }
    this.#publishState();
  }

  /**
   * Opens a HAR file, in place of any that is open.
   *
   * @throws {A2ashError} If the text is not a HAR file, or has too many entries.
   */
  openFile(name: string, text: string): void {
    const exchanges = readHar(text, name, this.#log.secrets);
    if (exchanges.length > MAX_FILE_EXCHANGES) {
      const message = `Cannot open "${name}": it has more than ${MAX_FILE_EXCHANGES} entries`;
      throw new A2ashError("limit", message);
    }
    this.closeFile();
    const set = new ExchangeSet(this.#log.secrets, exchanges);
    this.#file = { set: crypto.randomUUID(), name };
    this.sets.set(this.#file.set, set);
    for (const each of exchanges) this.#feed.put("fileRows", String(each.id), () => set.row(each));
    this.#publishState();
  }

  /** Closes the HAR file, if one is open. */
  closeFile(): void {
    if (!this.#file) return;
    for (const { id } of this.listed(this.#file.set)) this.#feed.remove("fileRows", String(id));
    this.sets.delete(this.#file.set);
    this.#file = undefined;
    this.#publishState();
  }

  #take({ type, exchange }: TrafficNotice): void {
    const { exchanges, summary: { parties } } = this.#live;
    if (type === "request") {
      exchanges.set(exchange.id, exchange);
      parties.begin(exchange);
    }
    if (this.#log.dropped !== this.#dropped) this.#forgetDropped();
    if (type === "end" && parties.learnName(exchange)) this.refresh();
    else if (type === "events") this.#publishSoon(exchange);
    else if (exchanges.has(exchange.id)) this.#publish(exchange);
  }

  #publishSoon(stream: Exchange): void {
    this.#grown.add(stream);
    if (this.#grownTimer === undefined) this.#publishGrown();
  }

  #publishGrown(): void {
    this.#grownTimer = this.#grown.size > 0
      ? setTimeout(() => this.#publishGrown(), STREAM_ROW_INTERVAL)
      : undefined;
    for (const stream of this.#grown) {
      if (this.#live.exchanges.has(stream.id)) this.#publish(stream);
    }
    this.#grown.clear();
  }

  #forgetDropped(): void {
    const kept = new Set(this.#log.exchanges);
    for (const [id, exchange] of this.#live.exchanges) {
      if (kept.has(exchange)) continue;
      this.#live.exchanges.delete(id);
      this.#feed.remove("traffic", String(id));
    }
    this.#dropped = this.#log.dropped;
    this.#publishState();
  }

  #publish(exchange: Exchange): void {
    this.#live.invalidate(exchange);
    if (exchange.id <= this.#clearedUpTo) return;
    this.#feed.put("traffic", String(exchange.id), () => this.#live.row(exchange));
  }

  #publishState(): void {
    const dropped = Math.max(0, this.#dropped - this.#clearedUpTo);
    this.#feed.put("trafficState", "all", () => ({ dropped, file: this.#file }));
  }
}
