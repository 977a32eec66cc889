import { examples } from "../lib/commands/flags.ts";
import type { Command } from "../lib/deps/commander.ts";
import { A2ashError } from "../lib/protocol/error.ts";
import { readText } from "../lib/store/read.ts";
import { runBatch } from "./batch.ts";
import { launch, withWebhookFlags } from "./launch.ts";
import { Workspace, type WorkspaceOptions } from "./workspace.ts";

/** Declares `run`. */
export function define(command: Command): void {
  withWebhookFlags(command)
    .argument("<file>", "a TypeScript or JavaScript file; it prints with console.log")
    .action((path: string, flags: WorkspaceOptions) =>
      launch(command, async (session) => {
        const text = await readText(path);
        if (text.trim() === "") throw new A2ashError("usage", `Cannot run "${path}": it is empty`);
        const workspace = await Workspace.open(session, flags);
        return await runBatch(workspace, (shell) => shell.run({ text, path }));
      })
    );
  examples(command, "run smoke.ts -a localhost:9999");
}
