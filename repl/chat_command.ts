import type { Command } from "../lib/commands/command.ts";
import { id, param } from "../lib/commands/params.ts";
import { sessionCommand } from "../lib/commands/session.ts";
import { AGENT, SHARED_FLAGS } from "../lib/commands/shared_flags.ts";
import { converse } from "./converse.ts";

/** `chat`. */
export const command: Command = sessionCommand({
  params: {
    name: AGENT,
    background: SHARED_FLAGS.background,
    contextId: param("--context-id <id>", "continue this conversation", id),
  },
  examples: ["chat demo", "chat -a localhost:9999 --background < questions.txt"],
  runsCode: true,
  run: (session, { name, contextId }) => converse(session, { name }, { contextId }),
});
