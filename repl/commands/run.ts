import type { Command } from "../../lib/args/command.ts";
import { param } from "../../lib/args/params.ts";
import { sessionCommand } from "../../lib/commands/runtime/session.ts";
import { WEBHOOK_FLAGS } from "../../lib/args/shared_flags.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { readText } from "../../lib/store/read.ts";
import { runBatch } from "../modes/batch.ts";
import { Workspace } from "../workspace/workspace.ts";

/** `run`. */
export const command: Command = sessionCommand({
  params: {
    path: param("<file>", "a TypeScript or JavaScript file; it prints with console.log"),
    ...WEBHOOK_FLAGS,
  },
  examples: ["run smoke.ts -a localhost:9999"],
  runsCode: true,
  async run(session, { path, ...flags }): Promise<number> {
    const text = await readText(path);
    if (text.trim() === "") throw new A2ashError("usage", `Cannot run "${path}": it is empty`);
    const workspace = await Workspace.open(session, flags);
    return await runBatch(workspace, (shell) => shell.run({ text, path }));
  },
});
