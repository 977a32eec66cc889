/**
 * Runs code from a file, a pipe or `eval`. The first error ends the run and sets the exit status.
 */
import { Result } from "../../lib/client/result.ts";
import { EXIT_CODES, exitCodeOf, fail } from "../../lib/terminal/exit.ts";
import { stderr, stdout } from "../../lib/terminal/channels.ts";
import { failureView } from "../display/failure_view.ts";
import { ParseError } from "../language/parse_error.ts";
// Batch mode always needs the parser, and a static import loads it faster than a later dynamic one.
import "../language/rewrite.ts";
import "../language/syntax.ts";
import { PendingWork } from "./pending_work.ts";
import { onStrayError, Shell } from "../shell.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** How many milliseconds a script gets to finish its assertions after its output pipe closes. */
const PIPE_GRACE = 2000;
/** The status of a program that a closed pipe has ended: 128 + SIGPIPE. */
const CUT_SHORT = 141;

/** Ends a script that keeps printing to a closed pipe. It fails, since assertions may be left. */
function stopEndlessOutput(): void {
  let goneAt: number | undefined;
  stdout.onGone = () => {
    goneAt ??= performance.now();
    if (performance.now() - goneAt > PIPE_GRACE) Deno.exit(CUT_SHORT);
  };
}

/**
 * Runs `body`, and then waits for the timers and calls that its code left running, as a program
 * would. `body` returns the last value. With `persist`, variables last from one input to the next.
 */
export async function runBatch(
  workspace: Workspace,
  body: (shell: Shell) => Promise<unknown>,
  { persist = false, isChat = false } = {},
): Promise<number> {
  const { format, signal } = workspace.session;
  // A chat has its own rule for a closed pipe.
  if (!isChat) stopEndlessOutput();
  const pending = new PendingWork();
  const shell = new Shell(workspace, {
    persist,
    globals: pending.timers,
    onFloating: (promise) => pending.add(promise),
  });
  const stray = Promise.withResolvers<never>();
  onStrayError((error) => {
    // An uncaught error may come from any earlier input, so do not point at the latest one.
    if (persist) shell.source = undefined;
    stray.reject(error);
  });
  try {
    const value = await Promise.race([body(shell), stray.promise]);
    await Promise.race([pending.finished(), stray.promise]);
    return isUnsuccessful(value) && workspace.awaited.has(value) ? EXIT_CODES.task : Deno.exitCode;
  } catch (error) {
    signal.throwIfAborted();
    if (format === "text") stderr.line(failureView(error, shell.source));
    else await fail(error, format);
    return error instanceof ParseError ? EXIT_CODES.usage : exitCodeOf(error);
  }
}

/** Whether a value is the result of a task that ended without doing what was asked. */
export function isUnsuccessful(value: unknown): value is Result {
  return value instanceof Result && ["failed", "rejected", "canceled"].includes(value.state);
}
