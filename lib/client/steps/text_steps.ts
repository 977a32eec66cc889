/** Decides where one thought or progress note ends and the next begins. */
import { beginsWith } from "../tasks/join_pieces.ts";
import type { Step, TextStep } from "./step.ts";

/** A step that reaches this length is continued in a new one, so that old text can be dropped. */
const MAX_STEP_LENGTH = 100_000;
/** A piece with no space in it is taken for a token if it is no longer than this. */
const MAX_TOKEN_LENGTH = 6;
/** How many tokens are joined at a time. */
const TOKENS_PER_JOIN = 200;
const SPACE = 32;

/** A piece of text, as it arrived. */
export interface Piece {
  text: string;
  author?: string;
  /** Whether the agent said that it continues the piece before it. */
  continues?: boolean;
}

/**
 * Gathers pieces of one kind into steps. Agents send whole notes, tokens, or the whole text so far
 * each time, and many repeat the whole text after its tokens.
 */
export class TextSteps {
  readonly #kind: TextStep["kind"];
  #step?: TextStep;
  /** The text of the steps that came in a row just before `#step`, which a repeat would include. */
  #runBefore = "";
  #lastPiece = "";
  #inTokens = false;
  /** The latest tokens of `#step`, and its text before them. */
  #tokens: string[] = [];
  #beforeTokens = "";

  constructor(kind: TextStep["kind"]) {
    this.#kind = kind;
  }

  /** Makes the next piece begin a new step, even if it repeats the last. */
  end(): void {
    this.#step = undefined;
  }

  /**
   * Takes a piece, and returns the step that it begins or extends, or `undefined` if it adds
   * nothing. `latest` is the turn's latest step of any kind.
   */
  add({ text, author, continues }: Piece, latest: Step | undefined): TextStep | undefined {
    const step = (author ?? this.#step?.author) === this.#step?.author ? this.#step : undefined;
    if (step && !continues && this.#repeats(text, step)) return undefined;
    const inRow = step !== undefined && step === latest;
    const previous = this.#lastPiece;
    this.#lastPiece = text;

    if (inRow && !continues && text.length > step.text.length && beginsWith(text, step.text)) {
      step.text = text;
      this.#tokens = [];
      return step;
    }
    const short = inRow && step.text.length < MAX_STEP_LENGTH;
    if (short && (continues || this.#follows(previous, text))) {
      this.#inTokens = true;
      this.#append(step, text);
      return step;
    }
    if (text.trim() === "") return undefined;
    this.#inTokens = false;
    this.#tokens = [];
    this.#runBefore = inRow && this.#runBefore.length < MAX_STEP_LENGTH
      ? this.#runBefore + step.text
      : "";
    return this.#step = { kind: this.#kind, text, ...author && { author } };
  }

  /** `+=` keeps each token as an object ten times its size, so they are soon joined instead. */
  #append(step: TextStep, token: string): void {
    if (this.#tokens.length === 0) this.#beforeTokens = step.text;
    step.text += token;
    if (this.#tokens.push(token) < TOKENS_PER_JOIN) return;
    step.text = this.#beforeTokens + this.#tokens.join("");
    this.#tokens = [];
  }

  /** Whether a piece is the whole of the latest step, or of the steps that came in a row. */
  #repeats(text: string, step: TextStep): boolean {
    if (text.length === step.text.length) return text === step.text;
    return text.length === this.#runBefore.length + step.text.length &&
      text === this.#runBefore + step.text;
  }

  /** Whether a piece carries on the sentence of the piece before it. */
  #follows(previous: string, text: string): boolean {
    if (text.charCodeAt(0) <= SPACE || previous.charCodeAt(previous.length - 1) === SPACE) {
      return true;
    }
    const capital = /^[A-Z*]/.test(text);
    if (this.#kind === "thought") return !(capital && /[.!?]$/.test(previous));
    if (/^[.,:;!?')]/.test(text)) return true;
    if (this.#inTokens) return !(capital && text.includes(" "));
    const isToken = text.length <= MAX_TOKEN_LENGTH && !/[ %/]/.test(text);
    return isToken && !capital;
  }
}

/**
 * Steps without the progress notes that turned out to be the answer. Many agents stream their
 * answer as status updates, and only at the end does it show that these were not notes.
 */
export function withoutAnswer<T extends Step>(steps: readonly T[], answer: string): T[] {
  if (!steps.some(({ kind }) => kind === "progress")) return [...steps];
  const whole = withoutSpace(answer);
  let rest = whole;
  return steps.toReversed().flatMap((step) => {
    if (step.kind !== "progress" || whole === "") return [step];
    const note = withoutSpace(step.text);
    if (rest.endsWith(note)) {
      rest = rest.slice(0, rest.length - note.length);
      return [];
    }
    if (note.length > whole.length / 2 && whole.includes(note)) return [];
    // The first token of the answer may have been joined to the note before it.
    const text = step.text.trimEnd();
    const isJoined = rest === whole && text.endsWith(answer.trim()) && whole.length > 16;
    return [isJoined ? { ...step, text: text.slice(0, -answer.trim().length) } : step];
  }).reverse();
}

function withoutSpace(text: string): string {
  return text.replace(/\s+/g, "");
}
