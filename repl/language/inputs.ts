import { loadParser } from "./parser.ts";

/** Matches a line that continues the previous one, even if that was a complete statement. */
const CONTINUATION = /^\s*([.?:]|&&|\|\||[+*%|&] |(else|catch|finally)\b)/;
const NO_CODE = /^\s*(\/\/|$)/;

/** How many characters of the input that was typed ahead are looked at, at least. */
const MIN_LOOKAHEAD = 4096;

/** Groups lines into inputs. An input is one command, or a complete piece of code. */
export class InputBuffer {
  /** The number, from 1, of the line on which the latest input began. */
  firstLine = 0;
  #lineCount = 0;
  readonly #isCommand: (line: string) => boolean;
  readonly #eager: boolean;
  readonly #lines: string[] = [];
  /**
   * The unfinished code needs at least this many lines. Parsing after every line would be
   * quadratic.
   */
  #needed = 0;

  /**
   * By default, lines that arrive together form one input, as a pasted program must. With `eager`,
   * each statement is an input as soon as it is complete.
   */
  constructor(isCommand: (line: string) => boolean, { eager = false } = {}) {
    this.#isCommand = isCommand;
    this.#eager = eager;
  }

  /** Whether some code is waiting for its next line. */
  get isOpen(): boolean {
    return this.#lines.length > 0;
  }

  /**
   * Adds lines that arrived together, and yields the inputs that they complete. `ahead` gives the
   * lines that will be added next, such as the rest of a paste in a terminal without bracketed
   * paste, up to a number of characters. The last of them may be unfinished.
   */
  async *add(
    lines: readonly string[],
    ahead: (length: number) => string[] = () => [],
  ): AsyncGenerator<string> {
    let known: readonly string[] | undefined;
    for (const [index, line] of lines.entries()) {
      this.#lineCount++;
      if (!this.isOpen) {
        this.firstLine = this.#lineCount;
        const isCommand = line.trim() !== "" && this.#isCommand(line);
        if (isCommand) yield line.trim();
        if (isCommand || NO_CODE.test(line)) continue;
      }
      const length = this.#lines.push(line);
      if (length < this.#needed) continue;
      known ??= [...lines, ...ahead(MIN_LOOKAHEAD)];
      const next = nextCode(known, index);
      if (!this.#mayEndBefore(known[next], next < lines.length)) continue;
      const { closingLine, isIncomplete } = await loadParser();
      const code = this.#lines.join("\n");
      if (!isIncomplete(code)) yield this.flush();
      else {
        const following = index + 1 < lines.length
          ? lines.slice(index + 1, index + 1 + 4 * length)
          : ahead(Math.max(MIN_LOOKAHEAD, 4 * code.length)).slice(0, -1);
        this.#needed = closingLine(code, following);
      }
    }
  }

  /** Returns the code collected so far, complete or not, and empties the buffer. */
  flush(): string {
    this.#needed = 0;
    return this.#lines.splice(0).join("\n");
  }

  #mayEndBefore(next: string | undefined, together: boolean): boolean {
    if (next === undefined || this.#isCommand(next)) return true;
    return (this.#eager || !together) && !CONTINUATION.test(next);
  }
}

/** The index of the next line that is neither blank nor a comment. */
function nextCode(lines: readonly string[], index: number): number {
  while (NO_CODE.test(lines[++index] ?? "end"));
  return index;
}
