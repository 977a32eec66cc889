import type { Command } from "../lib/commands/command.ts";
import { param } from "../lib/commands/params.ts";
import { WEBHOOK_FLAGS } from "../lib/commands/shared_flags.ts";
import { A2ashError } from "../lib/protocol/error.ts";
import { runBatch } from "./batch.ts";
import { shellCommand } from "./launch.ts";
import { Workspace } from "./workspace.ts";

/** `eval`. */
export const command: Command = shellCommand({
  params: {
    text: param("<code>", "TypeScript; its final value is awaited and printed"),
    ...WEBHOOK_FLAGS,
  },
  examples: [
    `eval -a demo '(await send("hello")).text'`,
    "eval -a demo 'card.skills.map((skill) => skill.id)'",
  ],
  async run(session, { text, ...flags }): Promise<number> {
    if (text.trim() === "") throw new A2ashError("usage", "Cannot evaluate empty code");
    const workspace = await Workspace.open(session, flags);
    return await runBatch(workspace, (shell) => shell.run({ text }));
  },
});
