/** Prints an agent's thoughts, tool calls and progress notes, dimmed and on stderr. */
import type { Result } from "../client/result.ts";
import type { Step, TextStep, ToolStep } from "../client/steps/step.ts";
import { withoutAnswer } from "../client/steps/text_steps.ts";
import { callLine, resultLine, stepLines, textLine } from "../view/steps.ts";
import { paint } from "../view/text.ts";
import { stderr } from "./channels.ts";

/** How long text is held back, in case it grows or turns out to be the answer. */
const HOLD_MS = 1000;
/** How much of the end of a step the spinner shows. */
const SPINNER_TAIL = 60;
/** With no terminal, this many notes at most wait to see whether they are the answer. */
const MAX_WAITING = 1000;
/** The end of a note that is plainly about progress: `Looking...`, `40%`, `2/5` or `2 of 5`. */
const PROGRESS_END = /(\.\.\.|…|\d ?%|\d(\/| of )\d+)[)\]]?\s*$/;

/** Prints the thoughts and tool calls of a finished turn. Its progress notes are no longer news. */
export function printSteps({ steps, state, text }: Result): void {
  // If a task completed with no text, its notes are all that the agent said.
  const showsNotes = state === "completed" && text === "";
  print(steps.filter(({ kind }) => showsNotes || kind !== "progress").flatMap(stepLines));
}

function print(lines: string[]): void {
  if (lines.length > 0) stderr.line(paint("dim", lines.map((line) => `  ${line}`).join("\n")));
}

function isPlainlyProgress({ kind, text }: TextStep): boolean {
  return kind === "progress" && PROGRESS_END.test(text.slice(-40));
}

/** A thought or a note that has not been printed yet. */
interface Held {
  since: number;
  /** Whether it has come in pieces, as an answer that is streamed in status updates does. */
  grew: boolean;
}

/**
 * Prints a stream's steps as they happen. Text is held back for a moment, so that tokens make one
 * line and an answer that first comes as a note is not shown twice.
 */
export class StepPrinter implements Disposable {
  readonly #held = new Map<TextStep, Held>();
  /** Notes that begin as the answer does. */
  readonly #undecided: TextStep[] = [];
  /** How much of a text has been printed; for a tool, 1 after its call and 2 after its result. */
  readonly #printed = new WeakMap<Step, number>();
  readonly #beforePrinting: () => void;
  readonly #timer = setInterval(() => this.#releaseOld(), HOLD_MS / 4);
  /** The lines of tool calls that wait behind a held note, and since when. */
  #calls?: { lines: string[]; since: number };
  #latest?: Step;
  #answering = false;
  /** The end of the text printed so far, if it may be the start of a credential. */
  #unfinished = "";

  /** `beforePrinting` should print any answer that came earlier, so that the order is kept. */
  constructor(beforePrinting: () => void) {
    this.#beforePrinting = beforePrinting;
  }

  /** What the agent is doing now, for the spinner. */
  get activity(): string {
    const step = this.#latest;
    if (step?.kind === "tool") return step.done ? "" : `running ${step.name}`;
    const text = stderr.secrets.mask(step?.text ?? "");
    const safe = text.slice(0, text.length - stderr.secrets.unfinished(text));
    return safe.length > SPINNER_TAIL ? safe.slice(-SPINNER_TAIL).replace(/^\S*\s/, "… ") : safe;
  }

  /** Takes a step that is new or has changed. */
  take(step: Step): void {
    this.#latest = step;
    if (step.kind === "tool") return this.#printTool(step);
    if (this.#calls) this.#release([...this.#held.keys()]);
    // On a terminal, a note would break the line of the answer that is being printed.
    if (step.kind === "progress" && this.#answering && stderr.isTerminal) return;
    const held = this.#held.get(step);
    if (held) held.grew = true;
    else this.#held.set(step, { since: performance.now(), grew: this.#printed.has(step) });
  }

  /** Prints the text that was held, now that this text of the answer has come. */
  beforeAnswer(text: string): void {
    if (text === "") return;
    this.#answering = true;
    if (this.#held.size === 0) return;
    const mayBeAnswer = (step: TextStep): boolean =>
      step.kind === "progress" && step.text.trim() !== text.trim() &&
      step.text.trimStart().startsWith(text.trim());
    const notAnswer = withoutAnswer([...this.#held.keys()], text);
    this.#release(notAnswer.filter((step) => !mayBeAnswer(step)));
    for (const step of this.#held.keys()) if (!mayBeAnswer(step)) this.#held.delete(step);
    // What is left waits for the whole answer, and need not be compared with each chunk.
    this.#undecided.push(...this.#held.keys());
    this.#held.clear();
  }

  /** Prints the text that is still held, except what repeats the answer. */
  finish(answer: string): void {
    this.#release(withoutAnswer([...new Set([...this.#undecided, ...this.#held.keys()])], answer));
  }

  /** Stops the timer. */
  [Symbol.dispose](): void {
    clearInterval(this.#timer);
  }

  #printTool(step: ToolStep): void {
    const printed = this.#printed.get(step) ?? 0;
    this.#printed.set(step, step.done ? 2 : 1);
    const lines = [printed < 1 && callLine(step), printed < 2 && resultLine(step)];
    this.#calls ??= { lines: [], since: performance.now() };
    this.#calls.lines.push(...lines.filter((line) => typeof line === "string"));
    // If the call turns out to need approval, the turn ends and the note before it is the answer.
    const held = [...this.#held.keys()];
    if (step.done || held.at(-1)?.kind !== "progress") this.#release(held);
  }

  /** Prints the text that has been held long enough, unless it may still grow or be the answer. */
  #releaseOld(): void {
    if (this.#calls) {
      if (performance.now() - this.#calls.since >= HOLD_MS) this.#release([...this.#held.keys()]);
      return;
    }
    // A log would have the answer twice, so with no terminal a note waits for a sign that it is one.
    const lastSure = stderr.isTerminal || this.#held.size > MAX_WAITING
      ? Infinity
      : [...this.#held.keys()].findLastIndex(isPlainlyProgress);
    const old = [...this.#held].filter(([step, { since, grew }], index) => {
      const isLatest = step === this.#latest;
      const isComplete = !grew || (step.kind === "thought" && !isLatest);
      const mayBeToken = isLatest && !/\S\s+\S|[.…]$/.test(step.text);
      const waits = step.kind === "progress" && index > lastSure;
      return isComplete && !mayBeToken && !waits && performance.now() - since >= HOLD_MS;
    });
    this.#release(old.map(([step]) => step));
  }

  #release(steps: TextStep[]): void {
    const lines = steps.flatMap((step) => {
      const text = step.text.slice(this.#printed.get(step));
      this.#printed.set(step, step.text.length);
      this.#held.delete(step);
      return text.trim() === "" ? [] : textLine({ ...step, text: this.#masked(text) });
    }).concat(this.#calls?.lines ?? []);
    this.#calls = undefined;
    if (lines.length > 0) this.#beforePrinting();
    print(lines);
  }

  /** Masks a credential that is spread over several steps, as it may be when sent in tokens. */
  #masked(text: string): string {
    const joined = this.#unfinished + text;
    const masked = stderr.secrets.mask(joined);
    const open = stderr.secrets.unfinished(masked);
    const shown = masked === joined ? text : masked;
    this.#unfinished = masked.slice(masked.length - open);
    // Any word may end in a credential's first few letters, which give nothing away.
    return open > 3 ? `${shown.slice(0, -open)}…` : shown;
  }
}
