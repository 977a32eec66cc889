import { Buffer } from "node:buffer";
import type { Report } from "../../checks/rules.ts";
import { createParser } from "../../deps/eventsource_parser.ts";
import { parseJson } from "../../protocol/json.ts";
import { gathered, type RawFrame, tooLarge } from "../transport.ts";
import { ChunkParser } from "./chunk_parser.ts";

const KEEP_ALIVE = /^(ping|keep-?alive|heartbeat)$/i;

/** Cuts the text of a stream into events: Server-Sent Events or, failing that, lines of JSON. */
export class EventSplitter {
  readonly #maxSize: number;
  readonly #report: Report;
  readonly #sse = createParser({
    onEvent: ({ data, event }) => this.#take(data, event === "message" ? undefined : event),
  });
  readonly #parser = new ChunkParser();
  #isJson?: boolean;
  #isDocument?: boolean;
  #line = "";
  readonly #events: RawFrame[] = [];
  /** The characters since the chunk in which the last event ended. */
  #unfinished = 0;
  /** All the text, for as long as no event has come of it. */
  #unread?: string = "";

  /** `maxSize` is the limit on one event, in bytes. */
  constructor(maxSize: number, report: Report) {
    this.#maxSize = maxSize;
    this.#report = report;
  }

  /**
   * Takes the next text, and gives the events that it completes.
   *
   * @throws {A2ashError} If an event is past a limit, once those before it have been given.
   */
  feed(text: string): Iterable<RawFrame[]> {
    return gathered(this.#events, () => this.#read(text));
  }

  /** Gives what the stream left unfinished or unframed. Half an event is no event. */
  end(): RawFrame[][] {
    const last = this.#rest();
    return last.length > 0 ? [last] : [];
  }

  #read(text: string): void {
    if (this.#unread !== undefined) this.#unread += text;
    if (this.#isJson === undefined && /\S/.test(text)) this.#isJson = /^\s*\{/.test(text);
    if (this.#isJson) {
      const lines = text.split("\n");
      lines[0] = this.#line + lines[0];
      this.#line = lines.pop()!;
      // A first line that is not JSON by itself begins one document, which is read at the end.
      for (const line of lines) {
        this.#isDocument ??= line.trim() ? parseJson(line) === undefined : undefined;
        if (!this.#isDocument) this.#take(line);
      }
    } else this.#sse.feed(text);
    this.#unfinished = this.#events.length > 0 ? 0 : this.#unfinished + text.length;
    if (this.#unfinished > this.#maxSize + "data: \r\n".length) throw tooLarge(this.#maxSize);
  }

  #rest(): RawFrame[] {
    const unread = this.#unread ?? "";
    if (!this.#isJson) this.#sse.feed("\n\n");
    else if (!this.#isDocument) this.#take(this.#line);
    const isWhole = ({ text, name, json = parseJson(text) }: RawFrame): boolean =>
      name === "error" || json !== undefined;
    // With no blank lines at all, the events have run together as the lines of one.
    const events = this.#events.splice(0)
      .flatMap((it) =>
        isWhole(it) ? it : it.text.split("\n").map((text) => ({ text })).filter(isWhole)
      );
    if (events.length === 0) return piecesOf(unread);
    if (!this.#isJson) {
      this.#report("stream-unterminated", "$", "The last event is not followed by a blank line");
    }
    return events;
  }

  #take(text: string, name?: string): void {
    // A character is at most three bytes, so nearly every event passes without being measured.
    if (text.length * 3 > this.#maxSize && Buffer.byteLength(text) > this.#maxSize) {
      throw tooLarge(this.#maxSize);
    }
    if (text.trim() === "" || (name && KEEP_ALIVE.test(name))) return;
    this.#events.push({ text, name, json: this.#parser.parse(text) });
    this.#unread = undefined;
  }
}

/** What a body with no events in it holds: an array of them, one document, or words to show. */
function piecesOf(body: string): RawFrame[] {
  const json = parseJson(body);
  if (Array.isArray(json)) return json.map((event) => ({ text: JSON.stringify(event) }));
  return /^(?!(id|event|retry|data)?:).*\S/m.test(body) ? [{ text: body }] : [];
}
