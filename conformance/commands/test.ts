import type { Command } from "../../lib/args/command.ts";
import { param } from "../../lib/args/params.ts";
import { sessionCommand } from "../../lib/commands/runtime/session.ts";
import { voidEarlierReports } from "../reports/report_files.ts";
import { loadAndPrint } from "./print_run.ts";
import { runCommand } from "./run_job.ts";
import { RUN_FLAGS } from "./flags.ts";

/** `test`. */
export const command: Command = sessionCommand({
  params: { paths: param("<paths...>", "scenario files, or folders of them"), ...RUN_FLAGS },
  examples: [
    "test flows/ -a localhost:9999",
    "test flows/ -a $URL --transport all --wait-for 30s --report junit=results.xml",
  ],
  prepare: voidEarlierReports,
  run: async (session, { paths, ...flags }) =>
    await runCommand(
      session,
      { kind: "scenarios", tests: await loadAndPrint(paths), paths },
      flags,
    ),
});
