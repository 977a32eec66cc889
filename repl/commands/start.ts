import type { CommandSession } from "../../lib/commands/runtime/session.ts";
import type { ChatOptions } from "../dispatcher.ts";
import { Workspace, type WorkspaceOptions } from "../workspace/workspace.ts";

/** Connects, and then runs inputs from the terminal or from a pipe. Returns the exit status. */
export async function converse(
  session: CommandSession,
  options: WorkspaceOptions,
  chat?: ChatOptions,
): Promise<number> {
  const [workspace, { start }]: [Workspace, typeof import("../modes/piped.ts")] = await Promise.all(
    [
      Workspace.open(session, { ...options, records: true }),
      import(
        import.meta.resolve(
          Deno.stdin.isTerminal() ? "../modes/interactive.ts" : "../modes/piped.ts",
        )
      ),
    ],
  );
  return await start(workspace, chat);
}
