/** Explains an unknown command, an unknown flag or too many operands, and suggests a correction. */
import type { A2ashError } from "../protocol/error.ts";
import { suggest } from "../view/suggest.ts";
import { count } from "../view/text.ts";
import { extraOperands, misuse, spellingsOf } from "./parse.ts";
import type { CommandLine } from "./command.ts";
import { listedCommands } from "./help.ts";

/** The subcommand that the first operand is most likely a typo of. */
function meantCommand({ command, operands }: CommandLine): string | undefined {
  const names = listedCommands(command).map(([name]) => name);
  return names.length > 0 ? suggest(operands[0] ?? "", [...names, "help"]) : undefined;
}

/** The error for a line that has an unknown flag or too many operands. */
export function misspelling(line: CommandLine): A2ashError {
  const { path, command, operands, unknownFlags: [unknownFlag] } = line;
  const unknown = `Unknown command "${operands[0]}"`;
  // With a mistyped command, its flags are unknown too, but they are not the mistake.
  const meant = meantCommand(line);
  if (meant) return misuse(unknown, `did you mean "${meant}"?`);
  if (unknownFlag) {
    const flag = suggest(
      unknownFlag,
      spellingsOf(command).keys().filter((it) => it.startsWith("--")),
    );
    return misuse(`Unknown flag "${unknownFlag}"`, flag && `did you mean ${flag}?`);
  }
  if (path.length === 0) {
    const hint = "the command comes first, and the agent after -a; add --help to see the commands";
    return misuse(unknown, hint);
  }
  if (!command.run) return misuse(unknown);
  // The operands are counted rather than quoted, since one of them may be a credential.
  const most = count(operands.length - extraOperands(line).length, "argument");
  return misuse(`Too many arguments: ${path.join(" ")} takes ${most}, not ${operands.length}`);
}
