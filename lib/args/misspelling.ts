/** Explains the words on a command line that its command has no place for. */
import type { A2ashError } from "../protocol/error.ts";
import { suggest } from "../view/suggest.ts";
import { count } from "../view/text.ts";
import { misuse, spellingsOf, surplusOf } from "./parse.ts";
import type { CommandLine } from "./command.ts";
import { listedCommands } from "./help.ts";

/** The subcommand that the first operand is most likely a slip for. */
function meantCommand({ command, operands }: CommandLine): string | undefined {
  const names = listedCommands(command).map(([name]) => name);
  return names.length > 0 ? suggest(operands[0] ?? "", [...names, "help"]) : undefined;
}

/** The error for a line that has an unknown flag or too many operands. */
export function misspelling(line: CommandLine): A2ashError {
  const { path, command, operands, strays: [stray] } = line;
  const unknown = `Unknown command "${operands[0]}"`;
  // With a mistyped command, its flags are unknown too, but they are not the mistake.
  const meant = meantCommand(line);
  if (meant) return misuse(unknown, `did you mean "${meant}"?`);
  if (stray) {
    const flag = suggest(stray, spellingsOf(command).keys().filter((it) => it.startsWith("--")));
    return misuse(`Unknown flag "${stray}"`, flag && `did you mean ${flag}?`);
  }
  if (path.length === 0) {
    const hint = "the command comes first, and the agent after -a; add --help to see the commands";
    return misuse(unknown, hint);
  }
  if (!command.run) return misuse(unknown);
  // They are counted rather than quoted, since one may be a credential.
  const most = count(operands.length - surplusOf(line).length, "argument");
  return misuse(`Too many arguments: ${path.join(" ")} takes ${most}, not ${operands.length}`);
}
