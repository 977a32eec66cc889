const IS_POSIX = Deno.build.os !== "windows";

/**
 * A program, together with the programs that it starts. None of them stays behind when the program
 * ends, or when this process does, however that happens. On Windows only the program itself is
 * killed, and only by `kill`.
 */
export class ProcessGroup {
  /** The program that was started. */
  readonly leader: Deno.ChildProcess;
  /** Resolves once the program has ended, and the rest of its group has been killed. */
  readonly status: Promise<Deno.CommandStatus>;

  /** Starts the program. If this process ends first, the program has `grace` seconds to follow. */
  constructor(command: string, options: Deno.CommandOptions, grace = 0) {
    // A group of its own also spares it from Ctrl-C, after which we may still need it.
    this.leader = new Deno.Command(command, { ...options, detached: IS_POSIX }).spawn();
    const guard = IS_POSIX ? startGuard(this.leader.pid, grace) : undefined;
    this.status = this.leader.status.then(async (status) => {
      this.kill();
      guard?.ref();
      guard?.kill("SIGKILL");
      await Promise.allSettled([guard?.status, guard?.stdin.close()]);
      return status;
    });
  }

  /** Kills whatever is left of the group. */
  kill(): void {
    try {
      if (IS_POSIX) Deno.kill(-this.leader.pid, "SIGKILL");
      else this.leader.kill();
    } catch {
      // Nothing is left.
    }
  }
}

/** How a program ended, in words such as `exited with status 1`. */
export function describeEnd({ code, signal }: Deno.CommandStatus): string {
  return signal ? `was ended by ${signal}` : `exited with status ${code}`;
}

/**
 * Starts a shell that kills a process group once this process has ended, which the shell learns
 * from the end of its stdin. No handler of ours could do that after SIGKILL.
 */
function startGuard(group: number, grace: number): Deno.ChildProcess {
  const guard = new Deno.Command("/bin/sh", {
    args: ["-c", `read _; sleep ${grace}; kill -9 -${group}`],
    env: { PATH: "/usr/bin:/bin" },
    stdin: "piped",
    stdout: "null",
    stderr: "null",
    detached: true,
  }).spawn();
  guard.unref();
  return guard;
}
