import { jsonEquals } from "../../protocol/json.ts";
import type { Message, Part } from "../../protocol/types.ts";
import { isAttachment, joinPieces, messageText, sizeOf } from "./answer.ts";

/** A stream may last for ever, so after this many messages each run of the agent's becomes one. */
const MAX_MESSAGES = 10_000;
/** How many more are gathered before they are folded. So few that they die young. */
const FOLD_EVERY = 100;
/** How many of the latest stay as they are, since the last may repeat all that came before. */
const UNFOLDED = 2;
/** The most text that is held, folded or not. History need not be complete (A2A §3.7). */
const MAX_FOLDED_TEXT = 4_000_000;
/** Likewise for its files and data, which may be as large as one event. */
const MAX_ATTACHED = 2 ** 26;

/** A task's history, as a stream adds each status message to it. Its size is bounded. */
export class StatusHistory {
  /** The messages before the run that is being folded, once there is one. */
  #opening?: Message[];
  #run = new Run();
  readonly #latest: Message[];
  /** The size of what has been added since the last fold. */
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
    const many = this.#latest.push(message) > (this.#opening ? FOLD_EVERY : MAX_MESSAGES);
    if ((this.#size += sizeOf(message.parts)) > MAX_FOLDED_TEXT || many) this.#fold();
  }

  #fold(): void {
    const older = this.#latest.splice(0, this.#latest.length - UNFOLDED);
    const start = older.findLastIndex(({ role }) => role !== "ROLE_AGENT") + 1;
    this.#size = 0;
    this.#opening ??= [];
    if (start > 0) {
      const ended = [...this.#run.read(), ...older.splice(0, start)];
      this.#opening = this.#opening.concat(ended).slice(-MAX_MESSAGES);
      this.#run = new Run();
    }
    this.#run.add(older);
  }
}

/** Messages that the agent sent one after another, as one that has the latest of their content. */
class Run {
  readonly #texts: string[] = [];
  #length = 0;
  readonly #attachments: Part[] = [];
  #attached = 0;
  #last?: Message;

  read(): Message[] {
    const text = joinPieces(this.#texts).slice(-MAX_FOLDED_TEXT);
    return this.#last ? [{ ...this.#last, parts: [{ text }, ...this.#attachments] }] : [];
  }

  add(messages: Message[]): void {
    this.#last = messages.at(-1) ?? this.#last;
    for (const { parts } of messages) parts.filter(isAttachment).forEach(this.#attach, this);
    const text = joinPieces(messages.map(messageText).filter(Boolean));
    if (text === "") return;
    this.#texts.push(text);
    this.#length += text.length;
    while (this.#length - this.#texts[0].length >= MAX_FOLDED_TEXT) {
      this.#length -= this.#texts.shift()!.length;
    }
  }

  #attach(part: Part): void {
    this.#attachments.push(part);
    this.#attached += sizeOf([part]);
    while (this.#attachments.length > MAX_MESSAGES || this.#attached > MAX_ATTACHED) {
      this.#attached -= sizeOf([this.#attachments.shift()!]);
    }
  }
}
