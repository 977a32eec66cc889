import { examples } from "../lib/commands/flags.ts";
import { runSession } from "../lib/commands/session.ts";
import type { Command } from "../lib/deps/commander.ts";
import { loadSuite } from "./engine.ts";
import { runCommand } from "./run_command.ts";
import { defineRunFlags, type RunFlags } from "./run_flags.ts";

/** Declares `conformance`. */
export function define(command: Command): void {
  defineRunFlags(command)
    .argument("[agent]", "host, URL, card file, saved name or demo")
    .action((agent: string | undefined, flags: RunFlags) =>
      runSession(
        command,
        (session) => runCommand(session, { kind: "conformance", tests: loadSuite(), agent }, flags),
      )
    );
  examples(
    command,
    "conformance demo",
    'conformance $URL --prompt "What time is it?" --report html=report.html',
    "conformance $URL --baseline known.yaml --update-baseline",
  );
}
