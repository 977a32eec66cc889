import type { Command } from "../lib/commands/command.ts";
import { param } from "../lib/commands/params.ts";
import { sessionCommand } from "../lib/commands/session.ts";
import { loadSuite } from "./engine.ts";
import { runCommand } from "./run_command.ts";
import { RUN_FLAGS } from "./run_flags.ts";

/** `conformance`. */
export const command: Command = sessionCommand({
  params: { agent: param("[agent]", "host, URL, card file, saved name or demo"), ...RUN_FLAGS },
  examples: [
    "conformance demo",
    'conformance $URL --prompt "What time is it?" --report html=report.html',
    "conformance $URL --baseline known.yaml --update-baseline",
  ],
  run: (session, { agent, ...flags }) =>
    runCommand(session, { kind: "conformance", tests: loadSuite(), agent }, flags),
});
