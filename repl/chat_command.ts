import type { Command } from "../lib/commands/command.ts";
import { id, param } from "../lib/commands/params.ts";
import { AGENT, SHARED_FLAGS } from "../lib/commands/shared_flags.ts";
import { converse, shellCommand } from "./launch.ts";

/** `chat`. */
export const command: Command = shellCommand({
  params: {
    name: AGENT,
    background: SHARED_FLAGS.background,
    contextId: param("--context-id <id>", "continue this conversation", id),
  },
  examples: ["chat demo", "chat -a localhost:9999 --background < questions.txt"],
  run: (session, { name, contextId }) => converse(session, { name }, { contextId }),
});
