/** What the four commands share: how they begin and end. */
import type { Command, CommandLine } from "../lib/commands/command.ts";
import type { Params, Values } from "../lib/commands/params.ts";
import { runSession, type Session, type SessionCommand } from "../lib/commands/session.ts";
import type { ChatOptions } from "./dispatcher.ts";
import { Workspace, type WorkspaceOptions } from "./workspace.ts";

/** Declares a command that runs the user's code. */
export function shellCommand<P extends Params>(command: SessionCommand<P>): Command {
  const run = (values: Values<P>, line: CommandLine): Promise<number> =>
    runSession(line, (session) => command.run(session, values, line), { runsCode: true });
  return { ...command, run };
}

/** Connects, and then runs inputs from the terminal or from a pipe. Gives the exit status. */
export async function converse(
  session: Session,
  options: WorkspaceOptions,
  chat?: ChatOptions,
): Promise<number> {
  const [workspace, { start }]: [Workspace, typeof import("./piped.ts")] = await Promise.all([
    Workspace.open(session, { ...options, records: true }),
    import(import.meta.resolve(Deno.stdin.isTerminal() ? "./interactive.ts" : "./piped.ts")),
  ]);
  return await start(workspace, chat);
}
