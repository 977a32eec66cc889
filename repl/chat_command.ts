import { examples } from "../lib/commands/flags.ts";
import type { Command } from "../lib/deps/commander.ts";
import { A2ashError } from "../lib/protocol/error.ts";
import type { ChatOptions } from "./dispatcher.ts";
import { converse, launch } from "./launch.ts";

/** Declares `chat`. */
export function define(command: Command): void {
  command
    .argument("[agent]", "the agent, in place of -a")
    .option("--background", "send without waiting and poll, rather than stream")
    .option("--context-id <id>", "continue this conversation")
    .action((name: string | undefined, flags: ChatOptions) =>
      launch(command, (session) => {
        // An empty variable in a script must not start a new conversation unnoticed.
        if (flags.contextId === "") {
          throw new A2ashError("usage", "Cannot continue with an empty contextId");
        }
        return converse(session, { name }, flags);
      })
    );
  examples(command, "chat demo", "chat -a localhost:9999 --background < questions.txt");
}
