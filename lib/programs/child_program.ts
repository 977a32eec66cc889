import { createInterface } from "node:readline";
import { Readable } from "node:stream";

/** How long a program has to end by itself once its stdin is closed, in seconds. */
const GRACE = 5;
const IS_POSIX = Deno.build.os !== "windows";

/** Options for a {@linkcode ChildProgram}. */
export interface ChildOptions extends Pick<Deno.CommandOptions, "args" | "cwd" | "env" | "stderr"> {
  /** Called with each line that the program prints. */
  onLine(line: string): void;
}

/**
 * A program that serves us until its stdin is closed. It does not keep this process alive, and does
 * not stay behind when this process ends, however that happens.
 */
export class ChildProgram {
  /** Resolves once it has ended, with words such as `exited with status 1`. */
  readonly ended: Promise<string>;
  readonly #child: Deno.ChildProcess;
  readonly #stdin: WritableStreamDefaultWriter<Uint8Array>;

  /** Starts the program. */
  constructor(command: string, { onLine, ...options }: ChildOptions) {
    // In a process group of its own it is spared by Ctrl-C, after which we may still need it.
    const child = this.#child = new Deno.Command(command, {
      ...options,
      stdin: "piped",
      stdout: "piped",
      detached: IS_POSIX,
    }).spawn();
    const guard = IS_POSIX ? startGuard(child.pid) : undefined;
    this.#stdin = child.stdin.getWriter();
    createInterface({ input: Readable.from(child.stdout) }).on("line", onLine);
    child.unref();
    this.ended = child.status.then(async ({ code, signal }) => {
      // It may have been a script, whose own children are still running.
      this.#kill();
      guard?.ref();
      guard?.kill("SIGKILL");
      await Promise.allSettled([guard?.status, guard?.stdin.close(), this.#stdin.close()]);
      return signal ? `was ended by ${signal}` : `exited with status ${code}`;
    });
  }

  /** Writes a line to its stdin. If it has ended, the line is dropped: `ended` tells of that. */
  send(line: string): void {
    this.#stdin.write(new TextEncoder().encode(`${line}\n`)).catch(() => {});
  }

  /** Closes its stdin and waits for it to end. If it takes longer than `grace` ms, it is killed. */
  async stop(grace = GRACE * 1000): Promise<void> {
    this.#child.ref();
    this.#stdin.close().catch(() => {});
    const timer = setTimeout(() => this.#kill(), grace);
    await this.ended;
    clearTimeout(timer);
  }

  #kill(): void {
    try {
      if (IS_POSIX) Deno.kill(-this.#child.pid, "SIGKILL");
      else this.#child.kill();
    } catch {
      // Nothing of it is left.
    }
  }
}

/**
 * Starts a shell that kills a process group shortly after this process has ended, which the shell
 * learns from the end of its stdin. No handler of ours could do that after SIGKILL.
 */
function startGuard(group: number): Deno.ChildProcess {
  const guard = new Deno.Command("/bin/sh", {
    args: ["-c", `read _; sleep ${GRACE}; kill -9 -${group}`],
    env: { PATH: "/usr/bin:/bin" },
    stdin: "piped",
    stdout: "null",
    stderr: "null",
    detached: true,
  }).spawn();
  guard.unref();
  return guard;
}
