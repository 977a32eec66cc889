import { EventEmitter, once } from "node:events";
import process from "node:process";
import {
  clearScreenDown,
  createInterface,
  cursorTo,
  type Interface,
  moveCursor,
} from "node:readline";
import { keepBelow, type Overlay } from "../../lib/terminal/channels.ts";
import type { Interrupts } from "../language/interrupts.ts";
import { CTRL_C, MARK_PASTES, readKeys } from "./keys.ts";
import { CTRL_R, HistorySearch } from "./search.ts";

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
/**
 * The start of a paste, a line ending, one control key other than Escape, or a run of other keys.
 */
// deno-lint-ignore no-control-regex
const KEYS = /^(?:\x1b\[200~|\r\n|[\0-\x1a]|[^][^\0-\x1b]*)/;

/** The possible completions, and the end of the line that they would replace. */
export type Completions = [words: string[], typed: string];

/** How to ask for a line. */
export interface Question {
  /** Returns the prompt. It is called again after any of `keys`, which may change it. */
  prompt(): string;
  /** Earlier inputs, oldest first. */
  history?: readonly string[];
  complete?(line: string): Completions;
  /** What some control keys do, in place of their usual editing. */
  keys?: Record<string, () => void>;
}

/**
 * The result of reading: `line` for Enter, `interrupt` for Ctrl-C, and `end` for Ctrl-D or a closed
 * terminal.
 */
export interface Line {
  kind: "line" | "interrupt" | "end";
  text: string;
}

/** A line being edited. Readline's typings hide that these members can be set. */
interface Edit {
  readline: Interface & { line: string; cursor: number; prevRows: number };
  input: EventEmitter;
  question: Question;
  search?: HistorySearch;
  /** Whether text has been written at the end of the line without readline's knowledge. */
  appended?: boolean;
  /** Whether the last keys began with Escape, so that the next may be the rest of a sequence. */
  escaped?: boolean;
  finish(answer: Line): void;
}

/** Reads lines from the terminal. Keys typed while no prompt is open are kept for the next. */
export class LineEditor implements Disposable {
  readonly #output = process.stdout.isTTY ? process.stdout : process.stderr;
  readonly #interrupts: Interrupts;
  #keyboard?: Worker;
  #edit?: Edit;
  #typed = "";
  #ended = false;

  constructor(interrupts: Interrupts) {
    this.#interrupts = interrupts;
    interrupts.onPress = (): void => {
      this.#typed = "";
      if (this.#edit) this.#giveUp(this.#edit);
      else interrupts.stop();
    };
    this.#setRaw(true);
    addEventListener("unload", () => this[Symbol.dispose]());
  }

  /**
   * The lines in the first `length` characters that were typed or pasted ahead, up to any editing
   * key. A half-typed dot-command is left out, since it would look like a chained call.
   */
  linesAhead(length: number): string[] {
    const [text] = this.#typed.slice(0, length).split(/[^\P{Cc}\t\n\r]/u, 1);
    return text.replace(/^\.\w*\t?$/m, "").split(/\r\n?|\n/);
  }

  /** Asks for a line. Pasted text is part of it, line breaks and all. */
  async read(question: Question): Promise<Line> {
    const answer = this.#ask(question);
    if (this.#keyboard) return await answer;
    // No code runs before the first line, so the first prompt need not wait for the worker.
    while (this.#edit) this.#receive(await readKeys(this.#interrupts.presses));
    await this.#startKeyboard();
    return await answer;
  }

  /** Restores the terminal's normal mode. */
  [Symbol.dispose](): void {
    this.#keyboard?.terminate();
    if (!this.#ended) this.#setRaw(false);
    this.#ended = true;
  }

  #ask(question: Question): Promise<Line> {
    const { promise, resolve } = Promise.withResolvers<Line>();
    const input = Object.assign(new EventEmitter(), { pause(): void {}, resume(): void {} });
    const readline = createInterface({
      input: input as unknown as NodeJS.ReadableStream,
      output: this.#output,
      terminal: true,
      prompt: question.prompt(),
      history: question.history?.toReversed(),
      historySize: Infinity,
      completer: (line: string) => question.complete?.(line) ?? [[], line],
    }) as Edit["readline"];
    const overlay = this.#overlayFor(readline);
    const kept = keepBelow(overlay);
    const finish = (answer: Line): void => {
      kept[Symbol.dispose]();
      this.#edit = undefined;
      readline.removeAllListeners("SIGTSTP").off("close", end).close();
      resolve(answer);
    };
    const end = (): void => {
      this.#output.write("\n");
      finish({ kind: "end", text: "" });
    };
    readline.on("line", (text) => finish({ kind: "line", text })).on("close", end);
    readline.on("SIGTSTP", () => this.#suspend(overlay));
    this.#edit = { readline, input, question, finish };
    readline.prompt();
    this.#feed();
    return promise;
  }

  async #startKeyboard(): Promise<void> {
    const worker = new Worker(import.meta.resolve("./keyboard_worker.ts"), { type: "module" });
    this.#keyboard = worker;
    await once(worker, "message");
    worker.onmessage = ({ data }): void => this.#receive(data);
    worker.postMessage(this.#interrupts.presses);
  }

  #receive(keys: string[] | null): void {
    this.#ended ||= keys === null;
    for (const each of keys ?? [""]) {
      if (each === CTRL_C) this.#interrupts.poll();
      else this.#typed += each;
      this.#feed();
    }
  }

  #feed(): void {
    while (this.#edit && this.#typed) {
      const edit = this.#edit;
      const [keys] = KEYS.exec(this.#typed)!;
      if (keys === PASTE_START) {
        const end = this.#typed.indexOf(PASTE_END);
        if (end === -1) break;
        this.#syncRows(edit);
        endSearch(edit);
        paste(edit, this.#typed.slice(PASTE_START.length, end));
        this.#typed = this.#typed.slice(end + PASTE_END.length);
      } else {
        this.#typed = this.#typed.slice(keys.length);
        if (isAppendable(edit, keys)) this.#append(edit, keys);
        else {
          // Enter needs no redrawing, and is every second key of an unbracketed paste.
          if (!/^[\r\n]/.test(keys)) this.#syncRows(edit);
          press(edit, keys, this.#typed !== "");
        }
        edit.escaped = keys.startsWith("\x1b");
      }
    }
    if (this.#ended) this.#edit?.finish({ kind: "end", text: "" });
  }

  /** Adds a run of text. Readline would measure the whole line again for each character of it. */
  #append(edit: Edit, text: string): void {
    edit.readline.line += text;
    edit.readline.cursor += text.length;
    edit.appended = true;
    this.#output.write(text);
  }

  /**
   * Tells readline which row the cursor is on, which it needs in order to redraw the line. It
   * misses appended text, and a wide character that wraps before the last column.
   */
  #syncRows(edit: Edit): void {
    const { rows, cols } = edit.readline.getCursorPos();
    // A terminal stays on a full row until something more is written.
    if (edit.appended && cols === 0) this.#output.write(" \r");
    edit.appended = false;
    edit.readline.prevRows = rows;
  }

  #giveUp({ readline, finish }: Edit): void {
    readline.write(null, { ctrl: true, name: "e" });
    this.#output.write("^C\n");
    finish({ kind: "interrupt", text: readline.line });
  }

  #suspend(overlay: Overlay): void {
    overlay.hide();
    this.#setRaw(false);
    Deno.kill(0, "SIGTSTP");
    this.#setRaw(true);
    overlay.show();
  }

  /** Takes the line off the screen while something is printed, and draws it again below. */
  #overlayFor(readline: Edit["readline"]): Overlay {
    let hidden = false;
    return {
      hide: (): void => {
        if (hidden) return;
        hidden = true;
        if (this.#edit) this.#syncRows(this.#edit);
        moveCursor(this.#output, 0, -readline.getCursorPos().rows);
        cursorTo(this.#output, 0);
        clearScreenDown(this.#output);
        readline.prevRows = 0;
      },
      show: (): void => {
        if (!hidden && this.#edit) this.#syncRows(this.#edit);
        hidden = false;
        readline.prompt(true);
      },
    };
  }

  #setRaw(raw: boolean): void {
    Deno.stdin.setRaw(raw);
    if (process.env.TERM !== "dumb") this.#output.write(MARK_PASTES[raw ? "on" : "off"]);
  }
}

function isAppendable({ readline, search, escaped }: Edit, keys: string): boolean {
  return keys.length > 1 && !search && !escaped && readline.cursor === readline.line.length &&
    !/\p{Cc}/u.test(keys);
}

function press(edit: Edit, keys: string, moreFollow: boolean): void {
  const { readline, input, question } = edit;
  if (keys === CTRL_R) edit.search ??= new HistorySearch(question.history ?? [], readline.line);
  const { search } = edit;
  if (search) {
    const goesOn = search.press(keys);
    readline.line = search.line;
    readline.cursor = search.line.length;
    readline.setPrompt(search.prompt);
    if (goesOn) return readline.prompt(true);
    endSearch(edit);
  }
  const action = question.keys && Object.hasOwn(question.keys, keys) && question.keys[keys];
  if (action) {
    action();
    readline.setPrompt(question.prompt());
    readline.prompt(true);
  } else if (keys === "\t" && moreFollow && readline.line.trim() === "") {
    paste(edit, keys); // Indentation, pasted into a terminal that does not mark pastes.
  } else {
    input.emit("data", keys === "\r\n" ? "\r" : keys);
  }
}

/** Leaves what a search has found on the line, to be edited or entered. */
function endSearch(edit: Edit): void {
  if (!edit.search) return;
  edit.search = undefined;
  edit.readline.setPrompt(edit.question.prompt());
  edit.readline.prompt(true);
}

function paste({ readline }: Edit, pasted: string): void {
  const text = pasted.replace(/\r\n?/g, "\n").replace(/\n+$|[^\P{Cc}\n\t]/gu, "");
  const { line, cursor } = readline;
  readline.line = line.slice(0, cursor) + text + line.slice(cursor);
  readline.cursor += text.length;
  readline.prompt(true);
}
