import { jsonEquals } from "../protocol/json.ts";
import type { Message } from "../protocol/types.ts";
import { joinPieces, messageText } from "./answer.ts";

/** A stream may last for ever, so after this many messages the agent's older ones become one. */
const MAX_MESSAGES = 10_000;
/** How many more are gathered before they join it. So few that they die young. */
const FOLD_EVERY = 100;
/** The most text that such a message keeps. History need not be complete (A2A §3.7). */
const MAX_FOLDED_TEXT = 4_000_000;

/** A task's history, as a stream adds each status message to it. Its size is bounded. */
export class StatusHistory {
  readonly #messages: Message[];
  /** The messages that came before those that are folded. */
  #opening?: Message[];
  /** The text of the folded messages, in pieces. */
  readonly #folded: string[] = [];
  #foldedLength = 0;
  #last?: Message;
  #lastFolded?: Message;

  /** Begins with the history that a snapshot of the task has. */
  constructor(messages: Message[] = []) {
    this.#messages = [...messages];
    this.#last = messages.at(-1);
  }

  /** The messages, oldest first. */
  read(): Message[] {
    const text = joinPieces(this.#folded).slice(-MAX_FOLDED_TEXT);
    const folded = this.#lastFolded ? [{ ...this.#lastFolded, parts: [{ text }] }] : [];
    return [...this.#opening ?? [], ...folded, ...this.#messages];
  }

  /** Adds a message, unless it repeats the last. */
  add(message: Message): void {
    if (this.#last?.messageId === message.messageId && jsonEquals(this.#last, message)) return;
    this.#last = message;
    if (this.#messages.push(message) > (this.#opening ? FOLD_EVERY : MAX_MESSAGES)) this.#fold();
  }

  #fold(): void {
    const isAgents = ({ role }: Message): boolean => role === "ROLE_AGENT";
    this.#opening ??= this.#messages.splice(
      0,
      this.#messages.findLastIndex((it) => !isAgents(it)) + 1,
    );
    const said = this.#messages.splice(0).filter(isAgents);
    this.#lastFolded = said.at(-1) ?? this.#lastFolded;
    const text = joinPieces(said.map(messageText));
    if (text === "") return;
    this.#folded.push(text);
    this.#foldedLength += text.length;
    while (this.#foldedLength - this.#folded[0].length >= MAX_FOLDED_TEXT) {
      this.#foldedLength -= this.#folded.shift()!.length;
    }
  }
}
