import { GLOBAL_FLAGS } from "./parse.ts";
import type { Command, CommandLine } from "./command.ts";
import { isFlag, type Param, variableOf } from "./params.ts";
import { SLIM_FLAGS } from "./shared_flags.ts";

/** Longer lines are hard to read, however wide the terminal. */
const MAX_WIDTH = 100;

type Row = [term: string, meaning: string];

/** The subcommands that people are shown, each with its summary. */
export function listedCommands({ commands = {} }: Command): Row[] {
  return Object.entries(commands).flatMap(([name, { summary }]) =>
    summary ? [[name, summary]] : []
  );
}

/** A command's own flags, and then the shared ones that it uses. */
function listedFlags(
  path: string[],
  { params = {}, sharedFlags, run }: Command,
): [string, Param][] {
  const isListed = (name: string): boolean => {
    if (name === "help" || path.length === 0) return true;
    if (!run || name === "version" || name in params) return false;
    // Few people use SLIM, so only the main help has all of its flags.
    return sharedFlags?.some((it) => it === name) ??
      (name === "slimEndpoint" || !(name in SLIM_FLAGS));
  };
  return [
    ...Object.entries(params).filter(([, param]) => isFlag(param)),
    ...Object.entries(GLOBAL_FLAGS).filter(([name]) => isListed(name)),
  ];
}

/** A command's help, wrapped to a width. */
export function helpView({ path, command }: CommandLine, width: number): string {
  const { summary, params = {}, examples = [] } = command;
  const rowOf = ([name, { usage, help, variable }]: [string, Param]): Row => [
    usage,
    variable ? `${help} (or ${variableOf(name)})` : help,
  ];
  const operands = Object.entries(params).filter(([, param]) => !isFlag(param)).map(rowOf);
  const commands = listedCommands(command);
  const flags = Map.groupBy(listedFlags(path, command), ([, { group }]) => group ?? "Flags");
  const sections = Object.entries({
    "Arguments": operands,
    "Commands": commands,
    // Flags with no group come first.
    "Flags": [],
    ...Object.fromEntries([...flags].map(([title, members]) => [title, members.map(rowOf)])),
  }).filter(([, rows]) => rows.length > 0);

  const column = Math.max(...sections.flatMap(([, rows]) => rows.map(([term]) => term.length))) + 4;
  const room = Math.max(30, Math.min(width, MAX_WIDTH) - column);
  const piece = new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S+`, "g");
  const lineOf = ([term, meaning]: Row): string =>
    `  ${term}`.padEnd(column) + meaning.match(piece)!.join(`\n${" ".repeat(column)}`);
  const forms = [
    command.run ? [operands.map(([usage]) => usage)] : [],
    commands.length > 0 ? [["<command>"]] : [],
  ].flat().map((words) => ["a2ash", ...path, ...words, "[flags]"].join(" "));
  return [
    `Usage: ${forms.join("\n       ")}`,
    summary,
    ["Examples:", ...examples.map((example) => `  a2ash ${example}`)].join("\n"),
    ...sections.map(([title, rows]) => [`${title}:`, ...rows.map(lineOf)].join("\n")),
  ].join("\n\n");
}
