/** Running code with nobody at the keyboard: the first error ends it, and the exit status tells. */
import { Result } from "../../lib/client/result.ts";
import { EXIT_CODES, exitCodeOf, fail } from "../../lib/terminal/exit.ts";
import { stderr } from "../../lib/terminal/channels.ts";
import { failureView } from "../display/failure_view.ts";
import { ParseError } from "../language/parser.ts";
// The parser is needed at once, and loads sooner with the rest than by itself.
import "../language/rewrite.ts";
import "../language/syntax.ts";
import { LeftRunning } from "./pending_work.ts";
import { onStrayError, Shell } from "../shell.ts";
import type { Workspace } from "../workspace/workspace.ts";

/**
 * Runs `body`, and then waits for the timers and calls that its code left running, as a program
 * would. `body` gives the last value. With `persist`, declarations outlive each input.
 */
export async function runBatch(
  workspace: Workspace,
  body: (shell: Shell) => Promise<unknown>,
  { persist = false } = {},
): Promise<number> {
  const { format, signal } = workspace.session;
  const left = new LeftRunning();
  const shell = new Shell(workspace, {
    persist,
    globals: left.timers,
    onFloating: (it) => left.add(it),
  });
  const stray = Promise.withResolvers<never>();
  onStrayError((error) => {
    // It may come from any of the piped inputs, so the latest is not to blame.
    if (persist) shell.source = undefined;
    stray.reject(error);
  });
  try {
    const value = await Promise.race([body(shell), stray.promise]);
    await Promise.race([left.finished(), stray.promise]);
    return isLost(value) && workspace.awaited.has(value) ? EXIT_CODES.task : Deno.exitCode;
  } catch (error) {
    signal.throwIfAborted();
    if (format === "text") stderr.line(failureView(error, shell.source));
    else await fail(error, format);
    return error instanceof ParseError ? EXIT_CODES.usage : exitCodeOf(error);
  }
}

/** Whether a value is the result of a task that ended without doing what was asked. */
export function isLost(value: unknown): value is Result {
  return value instanceof Result && ["failed", "rejected", "canceled"].includes(value.state);
}
