import { Command, CommanderError, Option } from "../deps/commander.ts";
import { A2ashError } from "../protocol/error.ts";
import { operands, respellCommand, respellFlags } from "./arguments.ts";
import { fail } from "./exit.ts";
import { collect } from "./flags.ts";
import { SHARED_FLAGS, type SharedFlag } from "./shared_flags.ts";
import { stderr, stdout } from "./terminal.ts";

/** A module that declares a command: its arguments, flags, examples and action. */
export interface CommandModule {
  define(command: Command, spec: ProgramSpec): void;
}

/** Each command's summary, and the URL of its module. */
export type CommandTable = Record<string, [summary: string, module: string]>;

/** The whole command line. */
export interface ProgramSpec {
  version: string;
  /** The URL of the module that declares what happens when no command is named. */
  root: string;
  commands: CommandTable;
}

/** Builds the command tree. To start quickly, it loads only the command that is wanted. */
export async function buildProgram(
  spec: ProgramSpec,
  wanted: string,
): Promise<Command> {
  const program = new Command("a2ash")
    .description("A shell and test runner for agents that speak A2A")
    .version(spec.version)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(text),
      getOutHelpWidth: () => Math.min(stdout.width, 100),
      getErrHelpWidth: () => Math.min(stderr.width, 100),
      getOutHasColors: () => false,
      getErrHasColors: () => false,
      outputError() {},
    });
  for (const { usage, help, repeats, local } of Object.values<SharedFlag>(SHARED_FLAGS)) {
    if (local) continue;
    const option = new Option(usage, help);
    program.addOption(repeats ? option.argParser(collect) : option);
  }
  for (const [name, [summary, module]] of Object.entries(spec.commands)) {
    const command = program.command(name).description(summary);
    if (name === wanted) await declare(command, module, spec);
  }
  return program;
}

async function declare(command: Command, url: string, spec: ProgramSpec): Promise<void> {
  const module: CommandModule = await import(url);
  module.define(command, spec);
}

/** Runs the command that the arguments name, and sets the exit status. */
export async function runProgram(spec: ProgramSpec, given: string[]): Promise<void> {
  let args = await respellCommand(given);
  const [name = ""] = operands(args);
  const isCommand = Object.hasOwn(spec.commands, name);
  try {
    const program = await buildProgram(spec, name);
    if (!isCommand) await declare(program, spec.root, spec);
    args = respellFlags(program, args);
    await program.helpCommand(true).parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const json = args.some((arg) => /^(-o|--output=)json$/.test(arg));
    const explained = error instanceof CommanderError
      ? !isCommand && await mistypedCommand(name, spec) || misuse(error)
      : error;
    Deno.exitCode = await fail(explained, json ? "json" : "text");
  }
}

/** With a mistyped command, its flags are unknown too, but they are not the mistake. */
async function mistypedCommand(word: string, spec: ProgramSpec): Promise<A2ashError | undefined> {
  const { suggest }: typeof import("../view/suggest.ts") = await import(
    import.meta.resolve("../view/suggest.ts")
  );
  const meant = suggest(word, Object.keys(spec.commands));
  if (!meant) return undefined;
  return new A2ashError("usage", `Unknown command "${word}"`, { hint: `did you mean "${meant}"?` });
}

function misuse({ code, message }: CommanderError): A2ashError {
  const [problem, suggestion] = message.replace(/^error: /, "").split("\n");
  const text = code === "commander.help" ? "name one of the commands above" : problem;
  const hint = suggestion?.replace(/^\(D(.*)\)$/, "d$1") ?? "add --help to see the usage";
  return new A2ashError("usage", text[0].toUpperCase() + text.slice(1), { hint });
}
