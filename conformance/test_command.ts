import { examples } from "../lib/commands/flags.ts";
import { runSession } from "../lib/commands/session.ts";
import type { Command } from "../lib/deps/commander.ts";
import { loadAndPrint } from "./printed_run.ts";
import { runCommand } from "./run_command.ts";
import { defineRunFlags, type RunFlags } from "./run_flags.ts";

/** Declares `test`. */
export function define(command: Command): void {
  defineRunFlags(command)
    .argument("<paths...>", "scenario files, or folders of them")
    .action((paths: string[], flags: RunFlags) =>
      runSession(command, async (session) => {
        const tests = await loadAndPrint(paths);
        return await runCommand(session, { kind: "scenarios", tests, paths }, flags);
      })
    );
  examples(
    command,
    "test flows/ -a localhost:9999",
    "test flows/ -a $URL --transport all --wait-for 30s --report junit=results.xml",
  );
}
