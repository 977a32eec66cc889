import { loadParser } from "./parser.ts";

/** The start of a line that carries on from the line before, though that could have ended. */
const CARRIES_ON = /^\s*([.?:]|&&|\|\||[+*%|&] |(else|catch|finally)\b)/;

/** Takes lines of code and commands as they come, and gives them back as whole inputs. */
export class InputBuffer {
  readonly #isCommand: (line: string) => boolean;
  readonly #eager: boolean;
  #lines: string[] = [];

  /** Unless it is `eager`, code that arrives together stays together, as a pasted program must. */
  constructor(isCommand: (line: string) => boolean, { eager = false } = {}) {
    this.#isCommand = isCommand;
    this.#eager = eager;
  }

  /** Whether some code is waiting for its next line. */
  get isOpen(): boolean {
    return this.#lines.length > 0;
  }

  /** Adds lines that arrived together, and gives the inputs that they complete. */
  async *add(lines: readonly string[]): AsyncGenerator<string> {
    for (const [index, line] of lines.entries()) {
      if (!this.isOpen && line.trim() === "") continue;
      if (!this.isOpen && this.#isCommand(line)) {
        yield line.trim();
        continue;
      }
      this.#lines.push(line);
      const { isIncomplete } = await loadParser();
      if (this.#mayEndBefore(nextCode(lines, index)) && !isIncomplete(this.#lines.join("\n"))) {
        yield this.flush();
      }
    }
  }

  /** Gives up waiting, and gives the code so far. */
  flush(): string {
    return this.#lines.splice(0).join("\n");
  }

  #mayEndBefore(next: string | undefined): boolean {
    return next === undefined || this.#isCommand(next) || this.#eager && !CARRIES_ON.test(next);
  }
}

/** The first line after an index that is neither blank nor a comment. */
function nextCode(lines: readonly string[], index: number): string | undefined {
  while (/^\s*(\/\/|$)/.test(lines[++index] ?? "end"));
  return lines[index];
}
