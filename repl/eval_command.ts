import { examples } from "../lib/commands/flags.ts";
import type { Command } from "../lib/deps/commander.ts";
import { A2ashError } from "../lib/protocol/error.ts";
import { runBatch } from "./batch.ts";
import { launch, withWebhookFlags } from "./launch.ts";
import { Workspace, type WorkspaceOptions } from "./workspace.ts";

/** Declares `eval`. */
export function define(command: Command): void {
  withWebhookFlags(command)
    .argument("<code>", "TypeScript; its final value is awaited and printed")
    .action((text: string, flags: WorkspaceOptions) =>
      launch(command, async (session) => {
        if (text.trim() === "") throw new A2ashError("usage", "Cannot evaluate empty code");
        const workspace = await Workspace.open(session, flags);
        return await runBatch(workspace, (shell) => shell.run({ text }));
      })
    );
  examples(
    command,
    `eval -a demo '(await send("hello")).text'`,
    "eval -a demo 'card.skills.map((skill) => skill.id)'",
  );
}
