import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { describeEnd, ProcessGroup } from "./process_group.ts";

/** How long a program has to end by itself once its stdin is closed, in seconds. */
const GRACE = 5;

/** Options for a {@linkcode ChildProgram}. */
export interface ChildOptions extends Pick<Deno.CommandOptions, "args" | "cwd" | "env" | "stderr"> {
  /** Called with each line that the program prints. */
  onLine(line: string): void;
}

/**
 * A program that serves us until its stdin is closed. It does not keep this process alive, and does
 * not stay behind when this process ends.
 */
export class ChildProgram {
  /** Resolves once it has ended, with words such as `exited with status 1`. */
  readonly ended: Promise<string>;
  readonly #group: ProcessGroup;
  readonly #stdin: WritableStreamDefaultWriter<Uint8Array>;

  /** Starts the program. */
  constructor(command: string, { onLine, ...options }: ChildOptions) {
    this.#group = new ProcessGroup(command, { ...options, stdin: "piped", stdout: "piped" }, GRACE);
    const { leader, status } = this.#group;
    this.#stdin = leader.stdin.getWriter();
    createInterface({ input: Readable.from(leader.stdout) }).on("line", onLine);
    leader.unref();
    this.ended = status.then(async (end) => {
      await this.#stdin.close().catch(() => {});
      return describeEnd(end);
    });
  }

  /** Writes a line to its stdin. If it has ended, the line is dropped: `ended` tells of that. */
  send(line: string): void {
    this.#stdin.write(new TextEncoder().encode(`${line}\n`)).catch(() => {});
  }

  /** Closes its stdin and waits for it to end. If it takes longer than `grace` ms, it is killed. */
  async stop(grace = GRACE * 1000): Promise<void> {
    this.#group.leader.ref();
    this.#stdin.close().catch(() => {});
    const timer = setTimeout(() => this.#group.kill(), grace);
    await this.ended;
    clearTimeout(timer);
  }
}
