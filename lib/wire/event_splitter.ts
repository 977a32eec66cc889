import { Buffer } from "node:buffer";
import type { Report } from "../checks/rules.ts";
import { createParser } from "../deps/eventsource_parser.ts";
import { parseJson } from "../protocol/json.ts";
import { type Piece, tooLarge } from "./carrier.ts";

/** Cuts the text of a stream into events: Server-Sent Events or, failing that, lines of JSON. */
export class EventSplitter {
  readonly #maxSize: number;
  readonly #report: Report;
  readonly #sse = createParser({
    onEvent: ({ data, event }) => this.#take(data, event === "message" ? undefined : event),
  });
  #isJson?: boolean;
  #line = "";
  #endsInCr = false;
  #events: Piece[] = [];
  /** The characters since the chunk in which the last event ended. */
  #unfinished = 0;

  /** `maxSize` is the limit on one event, in bytes. */
  constructor(maxSize: number, report: Report) {
    this.#maxSize = maxSize;
    this.#report = report;
  }

  /**
   * Takes the next text, and gives the events that it completes.
   *
   * @throws {A2ashError} If an event is too large.
   */
  feed(text: string): Piece[] {
    if (this.#isJson === undefined && /\S/.test(text)) this.#isJson = /^\s*\{/.test(text);
    if (this.#isJson) {
      const lines = text.split("\n");
      lines[0] = this.#line + lines[0];
      this.#line = lines.pop()!;
      for (const line of lines) this.#take(line);
    } else if (text !== "") {
      // The parser holds back a final CR in case an LF follows, which would delay an event.
      const rest = this.#endsInCr && text.startsWith("\n") ? text.slice(1) : text;
      this.#endsInCr = text.endsWith("\r");
      this.#sse.feed(this.#endsInCr ? `${rest}\n` : rest);
    }
    this.#unfinished = this.#events.length > 0 ? 0 : this.#unfinished + text.length;
    if (this.#unfinished > this.#maxSize + "data: \r\n".length) throw tooLarge(this.#maxSize);
    return this.#events.splice(0);
  }

  /** Gives the last event, if the stream ended before its blank line. Half an event is no event. */
  end(): Piece[] {
    if (this.#isJson) this.#take(this.#line);
    else this.#sse.feed("\n\n");
    const events = this.#events.splice(0)
      .filter(({ text, name }) => name === "error" || parseJson(text) !== undefined);
    if (events.length > 0 && !this.#isJson) {
      this.#report("stream-unterminated", "$", "The last event is not followed by a blank line");
    }
    return events;
  }

  #take(text: string, name?: string): void {
    // A character is at most three bytes, so nearly every event passes without being measured.
    if (text.length * 3 > this.#maxSize && Buffer.byteLength(text) > this.#maxSize) {
      throw tooLarge(this.#maxSize);
    }
    if (text.trim() !== "") this.#events.push({ text, name });
  }
}
