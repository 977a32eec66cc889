import { loadParser } from "./parser.ts";

/** The start of a line that carries on from the line before, though that could have ended. */
const CARRIES_ON = /^\s*([.?:]|&&|\|\||[+*%|&] |(else|catch|finally)\b)/;
const NO_CODE = /^\s*(\/\/|$)/;

/** Takes lines of code and commands as they come, and gives them back as whole inputs. */
export class InputBuffer {
  /** The number, from 1, of the line on which the latest input began. */
  firstLine = 0;
  #lineCount = 0;
  readonly #isCommand: (line: string) => boolean;
  readonly #eager: boolean;
  readonly #lines: string[] = [];
  /** How many lines the open code is known to need. Parsing it after each would be quadratic. */
  #needed = 0;

  /** Unless it is `eager`, code that arrives together stays together, as a pasted program must. */
  constructor(isCommand: (line: string) => boolean, { eager = false } = {}) {
    this.#isCommand = isCommand;
    this.#eager = eager;
  }

  /** Whether some code is waiting for its next line. */
  get isOpen(): boolean {
    return this.#lines.length > 0;
  }

  /**
   * Adds lines that arrived together, and gives the inputs that they complete. `ahead` are lines
   * that are waiting to be added, as the rest of a paste is in a terminal that does not mark it.
   */
  async *add(lines: readonly string[], ahead: readonly string[] = []): AsyncGenerator<string> {
    const known = [...lines, ...ahead];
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
      const next = nextCode(known, index);
      if (!this.#mayEndBefore(known[next], next < lines.length)) continue;
      const { closingLine, isIncomplete } = await loadParser();
      const code = this.#lines.join("\n");
      if (!isIncomplete(code)) yield this.flush();
      else this.#needed = closingLine(code, lines.slice(index + 1, index + 1 + 4 * length));
    }
  }

  /** Gives up waiting, and gives the code so far. */
  flush(): string {
    this.#needed = 0;
    return this.#lines.splice(0).join("\n");
  }

  #mayEndBefore(next: string | undefined, together: boolean): boolean {
    if (next === undefined || this.#isCommand(next)) return true;
    return (this.#eager || !together) && !CARRIES_ON.test(next);
  }
}

/** The index of the next line that is neither blank nor a comment. */
function nextCode(lines: readonly string[], index: number): number {
  while (NO_CODE.test(lines[++index] ?? "end"));
  return index;
}
