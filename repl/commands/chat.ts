import type { Command } from "../../lib/args/command.ts";
import { id, param } from "../../lib/args/params.ts";
import { sessionCommand } from "../../lib/commands/runtime/session.ts";
import { AGENT, SHARED_FLAGS } from "../../lib/args/shared_flags.ts";
import { exitOnClosedPipe } from "../../lib/terminal/channels.ts";
import { converse } from "./start.ts";

/** `chat`. */
export const command: Command = sessionCommand({
  params: {
    name: AGENT,
    background: SHARED_FLAGS.background,
    contextId: param("--context-id <id>", "continue this conversation", id),
  },
  examples: ["chat demo", "chat -a localhost:9999 --background < questions.txt"],
  runsCode: true,
  run(session, { name, contextId }): Promise<number> {
    exitOnClosedPipe();
    return converse(session, { name }, { contextId });
  },
});
