/**
 * The types of the REPL's dot-commands and chat's slash commands, and the parser that runs them.
 */
import { homeFolder } from "../../lib/settings/folders.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { suggest } from "../../lib/view/suggest.ts";
import type { Shell } from "../shell.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The state of the REPL that a command may read and change. */
export interface CommandContext {
  readonly shell: Shell;
  readonly workspace: Workspace;
  /** Aborts when the user stops the command. */
  readonly signal: AbortSignal;
  /** Whether a person is typing. */
  readonly interactive: boolean;
  /** Whether lines are sent as messages, and not run as code. */
  readonly inChat: boolean;
  /** Switches to chat mode. */
  enterChat(): Promise<void>;
  /** Leaves the chat, or else the program. */
  leave(): void;
}

/** Thrown by a command that cannot use its arguments. The user is shown the command's usage. */
export class BadArguments extends Error {}

/** The help for a command, or for a name in scope. */
export interface Topic {
  /** What follows the name: a command's arguments, or a function's parameters and result. */
  usage?: string;
  about: string;
  example?: string;
}

/** A command. It takes the arguments that its `usage` shows, those in brackets being optional. */
export interface Command extends Topic {
  /**
   * Whether the rest of the line is one argument, with its quotes and spaces as they were typed.
   */
  verbatim?: boolean;
  run(args: string[], context: CommandContext): unknown;
  /** The completions for an argument that begins with `typed`. */
  choices?(typed: string, context: CommandContext): Iterable<string>;
}

/** Commands by their names, each with its leading `.` or `/`. */
export type Commands = Readonly<Record<string, Command>>;

/**
 * Runs a line that begins with a command's name.
 *
 * @throws {A2ashError} If there is no such command, or its arguments do not fit.
 */
export async function runCommand(
  line: string,
  commands: Commands,
  context: CommandContext,
): Promise<unknown> {
  const [typed, ...given] = wordsOf(line);
  const name = typed.toLowerCase();
  if (!Object.hasOwn(commands, name)) {
    const meant = suggest(name, Object.keys(commands));
    throw new A2ashError("usage", `Unknown command "${typed}"`, {
      hint: meant ? `did you mean ${meant}?` : `${name[0]}help lists the commands`,
    });
  }
  const { usage = "", verbatim, run } = commands[name];
  const rest = line.trim().slice(typed.length).trim();
  const args = verbatim && rest ? [rest] : usage.startsWith("FILE") ? asOnePath(given) : given;
  const words = usage.match(/\S+/g) ?? [];
  const needed = words.filter((word) => !word.startsWith("[")).length;
  if (args.length < needed || (args.length > words.length && !usage.includes("…"))) {
    throw misuse(name, commands);
  }
  try {
    return await run(args, context);
  } catch (error) {
    throw error instanceof BadArguments ? misuse(name, commands) : error;
  }
}

/** A line's words as a shell would read them: with quotes, escaped blanks and `~/`. */
function wordsOf(line: string): string[] {
  return Array.from(
    line.matchAll(/"([^"]*)"|'([^']*)'|(?:\\ |\S)+/g),
    ([word, double, single]) =>
      double ?? single ?? word.replace(/^~(?=\/)/, homeFolder).replaceAll("\\ ", " "),
  );
}

/**
 * Joins the words into one path, followed by the flags, so that a path with spaces needs no quotes.
 */
function asOnePath(words: string[]): string[] {
  const { path = [], flags = [] } = Object.groupBy(
    words,
    (word) => word.startsWith("--") ? "flags" : "path",
  );
  return path.length > 0 ? [path.join(" "), ...flags] : [];
}

/** The error for arguments that a command does not take. */
function misuse(name: string, commands: Commands): A2ashError {
  return new A2ashError("usage", `Cannot run ${name} with those arguments`, {
    hint: `write ${name} ${commands[name].usage ?? "alone"}`,
  });
}

/** The files and folders whose paths could begin with what was typed. */
export function paths(typed: string): string[] {
  const folder = typed.slice(0, typed.lastIndexOf("/") + 1);
  try {
    return [...Deno.readDirSync(folder.replace(/^~(?=\/)/, homeFolder) || ".")]
      .map(({ name, isDirectory }) => folder + name + (isDirectory ? "/" : ""));
  } catch {
    return [];
  }
}
