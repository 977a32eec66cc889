import { Buffer } from "node:buffer";
import type { Report } from "../../checks/rules.ts";
import { createParser } from "../../deps/eventsource_parser.ts";
import { tooLarge } from "../../net/read_body.ts";
import { parseJson } from "../../protocol/json.ts";
import { batchOf, type RawFrame } from "../transport.ts";

const KEEP_ALIVE = /^(ping|keep-?alive|heartbeat)$/i;

/** Cuts the text of a stream into events: Server-Sent Events or, failing that, lines of JSON. */
export class EventSplitter {
  readonly #maxSize: number;
  readonly #report: Report;
  readonly #sse = createParser({
    onEvent: ({ data, event }) => this.#addEvent(data, event === "message" ? undefined : event),
  });
  /** Whether the stream is bare JSON instead of SSE. Unknown until its first character arrives. */
  #isJson?: boolean;
  /** Whether that JSON is one document spread over lines, instead of one event on each line. */
  #isDocument?: boolean;
  /** The unfinished last line of bare JSON. */
  #line = "";
  readonly #events: RawFrame[] = [];
  /** How many characters have arrived since the last complete event, to enforce the size limit. */
  #unfinished = 0;
  /** The whole text so far, kept only until the first event is found in it. */
  #unread?: string = "";

  /** `maxSize` is the limit on one event, in bytes. */
  constructor(maxSize: number, report: Report) {
    this.#maxSize = maxSize;
    this.#report = report;
  }

  /**
   * Takes the next text, and gives the events that it completes.
   *
   * @throws {A2ashError} If an event is too large or too deep. Earlier events are yielded first.
   */
  feed(text: string): Iterable<RawFrame[]> {
    return batchOf(this.#events, () => this.#read(text));
  }

  /** Ends the stream, and gives any events that lacked a terminator. A truncated event is dropped. */
  end(): RawFrame[][] {
    const last = this.#leftovers();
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
        if (!this.#isDocument) this.#addEvent(line);
      }
    } else this.#sse.feed(text);
    this.#unfinished = this.#events.length > 0 ? 0 : this.#unfinished + text.length;
    if (this.#unfinished > this.#maxSize + "data: \r\n".length) throw tooLarge(this.#maxSize);
  }

  #leftovers(): RawFrame[] {
    const unread = this.#unread ?? "";
    if (!this.#isJson) this.#sse.feed("\n\n");
    else if (!this.#isDocument) this.#addEvent(this.#line);
    const isWhole = ({ text, name, json = parseJson(text) }: RawFrame): boolean =>
      name === "error" || json !== undefined;
    // If the agent sent no blank lines, SSE has joined all its events as the lines of one event.
    const events = this.#events.splice(0)
      .flatMap((it) =>
        isWhole(it) ? it : it.text.split("\n").map((text) => ({ text })).filter(isWhole)
      );
    if (events.length === 0) return readUnframed(unread);
    if (!this.#isJson) {
      this.#report("stream-unterminated", "$", "The last event is not followed by a blank line");
    }
    return events;
  }

  #addEvent(text: string, name?: string): void {
    // A character is at most three bytes, so nearly every event passes without being measured.
    if (text.length * 3 > this.#maxSize && Buffer.byteLength(text) > this.#maxSize) {
      throw tooLarge(this.#maxSize);
    }
    if (text.trim() === "" || (name && KEEP_ALIVE.test(name))) return;
    this.#events.push({ text, name, json: parseJson(text) });
    this.#unread = undefined;
  }
}

/** Reads a body that had no events: as an array of events, or else whole, so that it can be shown. */
function readUnframed(body: string): RawFrame[] {
  const json = parseJson(body);
  if (Array.isArray(json)) return json.map((event) => ({ text: JSON.stringify(event) }));
  return /^(?!(id|event|retry|data)?:).*\S/m.test(body) ? [{ text: body }] : [];
}
