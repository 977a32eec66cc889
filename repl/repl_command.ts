import { examples } from "../lib/commands/flags.ts";
import type { Session } from "../lib/commands/session.ts";
import type { Command } from "../lib/deps/commander.ts";
import { A2ashError } from "../lib/protocol/error.ts";
import { suggest } from "../lib/view/suggest.ts";
import { converse, launch, withWebhookFlags } from "./launch.ts";
import type { WorkspaceOptions } from "./workspace.ts";

/** Declares the REPL, which runs when no command is named. */
export function define(program: Command): void {
  withWebhookFlags(program)
    .argument("[agent]", "open the REPL on this agent; on a terminal, the default is demo")
    .allowExcessArguments()
    .action((given: string | undefined, { webhookUrl, webhookBind }: WorkspaceOptions) =>
      launch(program, async (session) => {
        await refuseMistypedCommand(program, session);
        const { agentCard, endpoint } = session.settings;
        // An empty variable in a pipeline must never end up testing the demo agent.
        const fallback = Deno.stdin.isTerminal() && !endpoint ? "demo" : undefined;
        const name = given ?? agentCard ?? fallback;
        return await converse(session, { name, webhookUrl, webhookBind });
      })
    );
  examples(program, "demo", "localhost:9999", `demo <<< 'send("hello")'`);
}

/** A bare word that is nearly a command is no host to look up, unless an agent is saved under it. */
async function refuseMistypedCommand({ args, commands }: Command, session: Session): Promise<void> {
  const [word = "", ...rest] = args;
  const isBare = /^[a-z-]+$/i.test(word) && word !== "demo";
  const meant = isBare && suggest(word, [...commands.map((each) => each.name()), "demo", "help"]);
  if (rest.length === 0 && (!meant || (await session.resolve(word)).target !== word)) return;
  throw new A2ashError("usage", `Unknown command "${word}"`, {
    hint: meant
      ? `did you mean "${meant}"? For a host of that name, write http://${word}`
      : "the command comes first, and the agent after -a; add --help to see the commands",
  });
}
