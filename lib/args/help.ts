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

/** A command's help, wrapped to a width. */
export function helpView({ path, command }: CommandLine, width: number): string {
  const { summary, params = {}, examples = [] } = command;
  const rowOf = ([name, { usage, help, variable }]: [string, Param]): Row => [
    usage,
    variable ? `${help} (or ${variableOf(name)})` : help,
  ];
  const operands = Object.entries(params).filter(([, param]) => !isFlag(param)).map(rowOf);
  const commands = listedCommands(command);
  const sections = Object.entries({
    "Arguments": operands,
    "Commands": commands,
    "Flags": Object.entries(params).filter(([, param]) => isFlag(param)).map(rowOf),
    "Shared flags": Object.entries(GLOBAL_FLAGS).filter(([name]) => !(name in SLIM_FLAGS)).map(
      rowOf,
    ),
    "SLIM flags": Object.entries(SLIM_FLAGS).map(rowOf),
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
    ...sections.map(([title, rows]) => [`${title}:`, ...rows.map(lineOf)].join("\n")),
    ["Examples:", ...examples.map((example) => `  a2ash ${example}`)].join("\n"),
  ].join("\n\n");
}
