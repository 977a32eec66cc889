import { jsonEquals } from "../../protocol/json.ts";
import type { Message, Part } from "../../protocol/types.ts";
import { isAttachment, messageText, sizeOf } from "./answer.ts";
import { joinPieces } from "./join_pieces.ts";

/** A stream may last for ever, so past this many, consecutive agent messages are merged. */
const MAX_MESSAGES = 10_000;
/** How many are gathered before each later merge. Few, to keep garbage short-lived. */
const MERGE_EVERY = 100;
/** How many of the latest are never merged, since the last may repeat all that came before it. */
const KEPT_UNMERGED = 2;
/** The most text that is held, merged or not. History need not be complete (A2A §3.7). */
const MAX_TEXT = 4_000_000;
/** The most characters of files and data that are held: as many as one event may have. */
const MAX_ATTACHED = 2 ** 26;

/** A task's history, as a stream adds each status message to it. Its size is bounded. */
export class StatusHistory {
  /** The messages before `#run`. It is undefined until the first merge. */
  #opening?: Message[];
  #run = new MergedMessage();
  readonly #latest: Message[];
  /** The size of what has been added since the last merge. */
  #size = 0;

  /** Begins with the history that a snapshot of the task has. */
  constructor(messages: Message[] = []) {
    this.#latest = [...messages];
  }

  /** The messages, oldest first. */
  read(): Message[] {
    return [...this.#opening ?? [], ...this.#run.read(), ...this.#latest];
  }

  /** Adds a message, unless it repeats the last. */
  add(message: Message): void {
    const last = this.#latest.at(-1);
    if (last?.messageId === message.messageId && jsonEquals(last, message)) return;
    const many = this.#latest.push(message) > (this.#opening ? MERGE_EVERY : MAX_MESSAGES);
    if ((this.#size += sizeOf(message.parts)) > MAX_TEXT || many) this.#merge();
  }

  #merge(): void {
    const older = this.#latest.splice(0, this.#latest.length - KEPT_UNMERGED);
    const start = older.findLastIndex(({ role }) => role !== "ROLE_AGENT") + 1;
    this.#size = 0;
    this.#opening ??= [];
    if (start > 0) {
      const ended = [...this.#run.read(), ...older.splice(0, start)];
      this.#opening = this.#opening.concat(ended).slice(-MAX_MESSAGES);
      this.#run = new MergedMessage();
    }
    this.#run.add(older);
  }
}

/** Merges consecutive agent messages into one. Past the limits, the oldest content is dropped. */
class MergedMessage {
  readonly #texts: string[] = [];
  #length = 0;
  readonly #attachments: Part[] = [];
  #attached = 0;
  #last?: Message;

  read(): Message[] {
    const text = joinPieces(this.#texts).slice(-MAX_TEXT);
    return this.#last ? [{ ...this.#last, parts: [{ text }, ...this.#attachments] }] : [];
  }

  add(messages: Message[]): void {
    this.#last = messages.at(-1) ?? this.#last;
    messages.forEach((message) => this.#attachFrom(message));
    const text = joinPieces(messages.map(messageText).filter(Boolean));
    if (text === "") return;
    this.#texts.push(text);
    this.#length += text.length;
    while (this.#length - this.#texts[0].length >= MAX_TEXT) {
      this.#length -= this.#texts.shift()!.length;
    }
  }

  #attachFrom({ parts }: Message): void {
    for (const part of parts) {
      if (!isAttachment(part)) continue;
      this.#attachments.push(part);
      this.#attached += sizeOf([part]);
    }
    while (this.#attachments.length > MAX_MESSAGES || this.#attached > MAX_ATTACHED) {
      this.#attached -= sizeOf([this.#attachments.shift()!]);
    }
  }
}
