import type { Command } from "../../lib/args/command.ts";
import { param } from "../../lib/args/params.ts";
import { sessionCommand } from "../../lib/commands/runtime/session.ts";
import { loadSuite } from "../suites/mod.ts";
import { voidEarlierReports } from "../reports/report_files.ts";
import { runCommand } from "./run_job.ts";
import { RUN_FLAGS } from "./flags.ts";

/** `conformance`. */
export const command: Command = sessionCommand({
  params: { agent: param("[agent]", "host, URL, card file, saved name or demo"), ...RUN_FLAGS },
  examples: [
    "conformance demo",
    'conformance $URL --prompt "What time is it?" --report html=report.html',
    "conformance $URL --a2a-version 0.3",
    "conformance $URL --baseline known.yaml --update-baseline",
  ],
  prepare: voidEarlierReports,
  run: (session, { agent, ...flags }) =>
    runCommand(session, { kind: "conformance", tests: loadSuite(), agent }, flags),
});
