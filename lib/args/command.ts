import type { Params, Values } from "./params.ts";
import type { SettingName } from "./shared_flags.ts";

/** What a command declares, apart from its work. */
export interface Declaration<P extends Params = Params> {
  /** What it does. A subcommand that has none is not listed. */
  summary?: string;
  params?: P;
  commands?: Record<string, Command>;
  /** The shared flags that help lists, if the command uses only a few. */
  sharedFlags?: SettingName[];
  /** Each without the leading `a2ash`. */
  examples?: string[];
  /** Runs before the arguments and settings are checked, and so even if they are wrong. */
  prepare?(line: CommandLine): void;
}

/** A command, or a group of them. */
export interface Command<P extends Params = Params> extends Declaration<P> {
  /** Does the work, and may give the exit status. */
  run?(values: Values<P>, line: CommandLine): Status | Promise<Status>;
}

/** An exit status; nothing means 0. */
export type Status = number | void;

/** The parsed arguments: the command that they name, its flags and its operands. */
export interface CommandLine {
  /** The words that name the command. */
  path: string[];
  command: Command;
  /** The flags in their order, by param name. A flag that takes no value has the text `true`. */
  flags: { name: string; text: string }[];
  operands: string[];
  /** The flags that the command does not have, without their values. */
  unknownFlags: string[];
  /** The error message for the first flag that is misused, such as one that lacks its value. */
  flagError?: string;
  /** Parses other arguments against the same commands, as shell completion needs to. */
  parseOther(args: string[]): Promise<CommandLine>;
}

/** Gives `run` the types of the command's own params. */
export function defineCommand<P extends Params>(command: Command<P>): Command {
  return command;
}
