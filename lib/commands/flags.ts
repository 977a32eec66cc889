/** Small pieces for declaring commands. */
import { type Command, InvalidArgumentError } from "../deps/commander.ts";

/** Collects the values of a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Reads a flag's value as a whole number, from 0. */
export function wholeNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Write a whole number.");
}

/** Reads an id. An empty variable in a script must not pass for "any" or "a new one". */
export function id(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError("An id cannot be empty.");
}

/** Ends a command's help with examples, each given without the leading `a2ash`. */
export function examples(command: Command, ...lines: string[]): Command {
  return command.addHelpText(
    "after",
    `\nExamples:${lines.map((it) => `\n  a2ash ${it}`).join("")}`,
  );
}
