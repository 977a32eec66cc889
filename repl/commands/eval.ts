import type { Command } from "../../lib/args/command.ts";
import { param } from "../../lib/args/params.ts";
import { sessionCommand } from "../../lib/commands/runtime/session.ts";
import { WEBHOOK_FLAGS } from "../../lib/args/shared_flags.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { runBatch } from "../modes/batch.ts";
import { Workspace } from "../workspace/workspace.ts";

/** `eval`. */
export const command: Command = sessionCommand({
  params: {
    text: param("<code>", "TypeScript; its final value is awaited and printed"),
    ...WEBHOOK_FLAGS,
  },
  examples: [
    `eval -a demo '(await send("hello")).text'`,
    "eval -a demo 'card.skills.map((skill) => skill.id)'",
  ],
  runsCode: true,
  async run(session, { text, ...flags }): Promise<number> {
    if (text.trim() === "") throw new A2ashError("usage", "Cannot evaluate empty code");
    const workspace = await Workspace.open(session, flags);
    return await runBatch(workspace, (shell) => shell.run({ text }));
  },
});
