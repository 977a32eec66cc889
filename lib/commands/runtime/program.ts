import { COMMAND_ALIASES } from "../../args/aliases.ts";
import { extraOperands, leadingWords, misuse, readLine, valuesOf } from "../../args/parse.ts";
import type { Command, CommandLine, Status } from "../../args/command.ts";
import { fail } from "../../terminal/exit.ts";
import { stderr, stdout } from "../../terminal/channels.ts";

/** A command's summary, and the URL of the module that exports it as `command`. */
export type Entry = [summary: string, module: string];

/** The whole command line. */
export interface Program {
  version: string;
  /** What happens when no command is named. */
  root: Entry;
  commands: Record<string, Entry>;
}

/** Runs the command that the arguments name, and gives the exit status. */
export async function runProgram(program: Program, args: string[]): Promise<number> {
  let line: CommandLine | undefined;
  try {
    line = await read(program, await expandAliases(args));
    return await run(program, line) ?? 0;
  } catch (error) {
    const output = line?.flags.findLast(({ name }) => name === "output")?.text;
    return await fail(error, output === "json" || output === "jsonl" ? output : "text");
  }
}

async function run({ version }: Program, line: CommandLine): Promise<Status> {
  const asks = (flag: string): boolean => line.flags.some(({ name }) => name === flag);
  if (asks("version")) return stdout.line(version);
  if (asks("help")) return await printHelp(line, stdout);
  line.command.prepare?.(line);
  if (line.flagError) throw misuse(line.flagError);
  if (line.unknownFlags.length > 0 || extraOperands(line).length > 0) {
    const { misspelling }: typeof import("../../args/misspelling.ts") = await import(
      import.meta.resolve("../../args/misspelling.ts")
    );
    throw misspelling(line);
  }
  if (line.command.run) return await line.command.run(valuesOf(line), line);
  await printHelp(line, stderr);
  throw misuse("Name one of the commands above");
}

async function printHelp(line: CommandLine, channel: typeof stdout): Promise<void> {
  const { helpView }: typeof import("../../args/help.ts") = await import(
    import.meta.resolve("../../args/help.ts")
  );
  channel.line(helpView(line, channel.width));
}

/** Reads the arguments. To start quickly, it loads only the command that they name. */
async function read(program: Program, args: string[]): Promise<CommandLine> {
  const [[, name] = [0, ""]] = leadingWords(args);
  const named = Object.hasOwn(program.commands, name);
  const [summary, module] = named ? program.commands[name] : program.root;
  const { command }: { command: Command } = await import(module);
  const others = Object.entries(program.commands).map(([name, [summary]]) => [name, { summary }]);
  const root = named
    ? { commands: { [name]: { ...command, summary } } }
    : { ...command, summary, commands: Object.fromEntries(others) };
  return { ...readLine(root, args), parseOther: (args) => read(program, args) };
}

/** The arguments with the command in a2ash's spelling. */
async function expandAliases(args: string[]): Promise<string[]> {
  const words = leadingWords(args);
  const [first, second] = words.map(([, word]) => word);
  // What replaces the words goes first, so that a flag of the user's own still wins.
  const replacing = (count: number, ...others: string[]): string[] => [
    ...others,
    ...args.filter((_, place) => !words.slice(0, count).some(([taken]) => taken === place)),
  ];
  if (first === "help") return ["--help", ...await expandAliases(replacing(1))];
  for (const phrase of [[first, second], [first]]) {
    if (!Object.hasOwn(COMMAND_ALIASES, phrase.join(" "))) continue;
    return replacing(phrase.length, ...COMMAND_ALIASES[phrase.join(" ")].split(" "));
  }
  if (first !== "auth" || !second) return args;
  const { suggest }: typeof import("../../view/suggest.ts") = await import(
    import.meta.resolve("../../view/suggest.ts")
  );
  const isToken = !suggest(second, ["verify", "login", "logout", "help"]);
  return isToken ? replacing(2, "auth", "verify", `--bearer=${second}`) : args;
}
