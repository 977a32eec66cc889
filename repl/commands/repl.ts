import { misuse } from "../../lib/args/parse.ts";
import type { Command, CommandLine } from "../../lib/args/command.ts";
import { param } from "../../lib/args/params.ts";
import { type CommandSession, sessionCommand } from "../../lib/commands/runtime/session.ts";
import { WEBHOOK_FLAGS } from "../../lib/args/shared_flags.ts";
import { suggest } from "../../lib/view/suggest.ts";
import { converse } from "./start.ts";

/** The REPL, which runs when no command is named. */
export const command: Command = sessionCommand({
  params: {
    agent: param("[agent]", "open the REPL on this agent; on a terminal, the default is demo"),
    ...WEBHOOK_FLAGS,
  },
  examples: ["demo", "localhost:9999", `demo <<< 'send("hello")'`],
  runsCode: true,
  async run(session, { agent, ...flags }, line): Promise<number> {
    await refuseMistypedCommand(line, session);
    const { agentCard, endpoint } = session.settings;
    // An empty variable in a pipeline must never end up testing the demo agent.
    const fallback = Deno.stdin.isTerminal() && !endpoint ? "demo" : undefined;
    return await converse(session, { name: agent ?? agentCard ?? fallback, ...flags });
  },
});

/**
 * Refuses a word such as `sned`, which is more likely a mistyped command than a host name, unless
 * an agent is saved under that name.
 */
async function refuseMistypedCommand(line: CommandLine, session: CommandSession): Promise<void> {
  const [word = ""] = line.operands;
  const isBare = /^[a-z-]+$/i.test(word) && word !== "demo";
  const meant = isBare && suggest(word, [...Object.keys(line.command.commands!), "demo", "help"]);
  if (!meant || (await session.resolve(word)).target !== word) return;
  const hint = `did you mean "${meant}"? For a host of that name, write http://${word}`;
  throw misuse(`Unknown command "${word}"`, hint);
}
