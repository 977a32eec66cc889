import { Command, CommanderError, Option } from "../deps/commander.ts";
import { A2ashError } from "../protocol/error.ts";
import { fail } from "./exit.ts";
import { collect } from "./flags.ts";
import { SHARED_FLAGS, type SharedFlag } from "./shared_flags.ts";
import { stderr, stdout } from "./terminal.ts";

/** A module that declares a command: its arguments, flags, examples and action. */
export interface CommandModule {
  define(command: Command): void;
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

/** Builds the command tree. To start quickly, it loads only the commands that `wanted` picks. */
export async function buildProgram(
  spec: ProgramSpec,
  wanted: (name: string) => boolean,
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
  for (const { usage, help, repeats } of Object.values<SharedFlag>(SHARED_FLAGS)) {
    const option = new Option(usage, help);
    program.addOption(repeats ? option.argParser(collect) : option);
  }
  const modules = Object.entries(spec.commands).map(([name, [summary, module]]) => {
    const command = program.command(name).description(summary);
    return wanted(name) ? declare(command, module) : undefined;
  });
  await Promise.all(modules);
  return program;
}

async function declare(command: Command, url: string): Promise<void> {
  const module: CommandModule = await import(url);
  module.define(command);
}

/** Runs the command that the arguments name, and sets the exit status. */
export async function runProgram(spec: ProgramSpec, args: string[]): Promise<void> {
  try {
    const name = firstOperand(args);
    const subject = name === "help" ? firstOperand(args.filter((arg) => arg !== name)) : name;
    const program = await buildProgram(spec, (each) => each === subject);
    if (!Object.hasOwn(spec.commands, subject ?? "")) await declare(program, spec.root);
    await program.helpCommand(true).parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const json = /(^| )(-o ?|--output[ =])json( |$)/.test(args.join(" "));
    Deno.exitCode = await fail(
      error instanceof CommanderError ? misuse(error) : error,
      json ? "json" : "text",
    );
  }
}

/** The first argument that is neither a shared flag nor the value of one. */
export function firstOperand(args: string[]): string | undefined {
  const valued = Object.values<SharedFlag>(SHARED_FLAGS)
    .flatMap(({ usage }) => usage.includes("<") ? usage.split(" <")[0].split(", ") : []);
  return args.find((arg, index) => !arg.startsWith("-") && !valued.includes(args[index - 1]));
}

function misuse({ code, message }: CommanderError): A2ashError {
  const [problem, suggestion] = message.replace(/^error: /, "").split("\n");
  const text = code === "commander.help" ? "name one of the commands above" : problem;
  const hint = suggestion?.replace(/^\(D(.*)\)$/, "d$1") ?? "add --help to see the usage";
  // A mistyped flag may have a credential after its equals sign.
  const safe = text.replace(/(?<=^unknown option '[^=]*)=.*'/, "'");
  return new A2ashError("usage", safe[0].toUpperCase() + safe.slice(1), { hint });
}
