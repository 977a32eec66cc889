/** What the four commands share: their flags, and how they begin and end. */
import { INTERRUPTED } from "../lib/commands/exit.ts";
import { runSession, type Session } from "../lib/commands/session.ts";
import type { Command } from "../lib/deps/commander.ts";
import type { ChatOptions } from "./dispatcher.ts";
import { Workspace, type WorkspaceOptions } from "./workspace.ts";

/** Adds the flags that `listen()` takes its defaults from. */
export function withWebhookFlags(command: Command): Command {
  return command
    .option("--webhook-url <url>", "where agents reach listen(), such as a tunnel")
    .option("--webhook-bind <host:port>", "where listen() listens (default: a free loopback port)");
}

/**
 * Runs a command that runs the user's code, and then ends the process, whatever that code has left
 * open. SIGINT keeps its default effect, since a handler could not run during an endless loop.
 */
export async function launch(
  command: Command,
  body: (session: Session) => Promise<number | void>,
): Promise<never> {
  await runSession(command, (session) => {
    const { har, trace } = session.settings;
    // The traffic is saved on the way out, which the default effect would skip.
    if (har || trace) Deno.addSignalListener("SIGINT", () => Deno.exit(INTERRUPTED));
    return body(session);
  }, { ownsInterrupts: true });
  Deno.exit();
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
