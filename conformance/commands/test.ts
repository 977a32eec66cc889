import type { Command } from "../../lib/args/command.ts";
import { param } from "../../lib/args/params.ts";
import { sessionCommand } from "../../lib/commands/runtime/session.ts";
import { voidEarlierReports } from "../reports/report_files.ts";
import { loadAndPrint } from "./print_run.ts";
import { runCommand } from "./run_job.ts";
import { RUN_FLAGS, TRIALS_FLAG } from "./flags.ts";

/** `test`. */
export const command: Command = sessionCommand({
  params: {
    paths: param("<paths...>", "scenario files, or folders of them; a2ash init writes a first one"),
    ...RUN_FLAGS,
    ...TRIALS_FLAG,
  },
  examples: [
    "test flows/ -a localhost:9999",
    "test flows/ -a $URL --transport all --wait-for 30s --report junit=results.xml",
    "test smoke.yaml -a localhost:9999 --trials 1000 --jobs 50",
  ],
  prepare: voidEarlierReports,
  run: async (session, { paths, trials, ...flags }) =>
    await runCommand(
      session,
      { kind: "scenarios", ...await loadAndPrint(paths), paths, trials },
      flags,
    ),
});
