/** Parses the arguments into a command, its flags and its operands. */
import { parseArgs } from "node:util";
import { A2ashError } from "../protocol/error.ts";
import { FLAG_ALIASES } from "./aliases.ts";
import type { Command, CommandLine } from "./command.ts";
import {
  grouped,
  isFlag,
  keyOf,
  type Param,
  type Params,
  takesValue,
  toggle,
  valueOf,
  type Values,
  variableOf,
} from "./params.ts";
import { SHARED_FLAGS, type SharedFlag } from "./shared_flags.ts";

/** The flags that every command takes. */
export const GLOBAL_FLAGS: Params = {
  ...Object.fromEntries(Object.entries<SharedFlag>(SHARED_FLAGS).filter(([, it]) => !it.local)),
  ...grouped("Help", {
    version: toggle("-V, --version", "print a2ash's version"),
    help: toggle("-h, --help", "show how a command is used"),
  }),
};

const END_OF_FLAGS = "--";

/**
 * Most flags may be given again to override them. For these, people who give two values mean both,
 * so dropping the first would leave an agent untested or a file unwritten.
 */
const ONLY_ONCE = ["agentCard", "endpoint", "baseline", "har", "trace"];

/** An operand, or a flag with any value. */
interface Token {
  /** Its index among the arguments. */
  place: number;
  flag?: string;
  text?: string;
}

/** Each way to write a flag, such as `-a` and `--agent-card`, with that flag and its name. */
type Spellings = Map<string, [name: string, flag: Param]>;

/** The flags that a command takes, its own first, each with its name. */
export function flagsOf({ params = {} }: Command): [name: string, flag: Param][] {
  return [...Object.entries(params), ...Object.entries(GLOBAL_FLAGS)].filter(([, it]) =>
    isFlag(it)
  );
}

/** The spellings of a command's flags, including the aliases from other tools. */
export function spellingsOf(command: Command): Spellings {
  const spellings: Spellings = new Map();
  for (const entry of flagsOf(command)) {
    const written = entry[1].usage.split(" <")[0].split(", ");
    for (const spelling of written) spellings.set(spelling, entry);
  }
  for (const [alias, meant] of Object.entries(FLAG_ALIASES)) {
    if (spellings.has(meant) && !spellings.has(alias)) spellings.set(alias, spellings.get(meant)!);
  }
  return spellings;
}

function tokenize(args: string[], spellings: Spellings): Token[] {
  const options = Object.fromEntries(
    spellings.entries().filter(([, [, flag]]) => takesValue(flag))
      .map(([spelling]) => [spelling.replace(/^-+/, ""), { type: "string" } as const]),
  );
  // "-5" and "- buy milk" are text although they begin with a dash, so parseArgs sees a stand-in.
  const disguised = args.map((arg) => /^-[\d.\s]/.test(arg) ? "text" : arg);
  const { tokens } = parseArgs({ args: disguised, options, strict: false, tokens: true });
  // Short flags do not combine: the rest of `-xyz` is the value of `-x`.
  return tokens.filter(({ index }, order) => index !== tokens[order - 1]?.index).map((token) => {
    const [place, arg] = [token.index, args[token.index]];
    if (token.kind === "option-terminator") return { place, flag: END_OF_FLAGS };
    if (token.kind === "positional") return { place, text: arg };
    const flag = token.rawName;
    if (arg !== flag) return { place, flag, text: arg.slice(flag.length).replace(/^=/, "") };
    return { place, flag, text: token.value === undefined ? undefined : args[place + 1] };
  });
}

/** The operands that may name a command, each with its index among the arguments. */
export function leadingWords(args: string[]): [place: number, word: string][] {
  const tokens = tokenize(args, spellingsOf({}));
  const end = tokens.findIndex(({ flag }) => flag === END_OF_FLAGS);
  return tokens.slice(0, end < 0 ? Infinity : end)
    .flatMap(({ place, flag }) => flag ? [] : [[place, args[place]]]);
}

/** Parses the arguments for the subcommand that they name. Mistakes are recorded, not thrown. */
export function readLine(root: Command, args: string[]): Omit<CommandLine, "parseOther"> {
  const line: Omit<CommandLine, "parseOther"> = {
    path: [],
    command: root,
    flags: [],
    operands: [],
    unknownFlags: [],
  };
  const taken = new Set<number>();
  for (const [place, word] of leadingWords(args)) {
    const { commands } = line.command;
    if (commands && Object.hasOwn(commands, word)) {
      line.command = commands[word];
      line.path.push(word);
    } else if (commands && word === "help") line.flags.push({ name: "help", text: "true" });
    else break;
    taken.add(place);
  }

  const spellings = spellingsOf(line.command);
  for (const { flag, text } of tokenize(args.filter((_, place) => !taken.has(place)), spellings)) {
    if (flag === END_OF_FLAGS) continue;
    const [name, param] = spellings.get(flag ?? "") ?? [];
    if (!flag) line.operands.push(text!);
    else if (!name || !param) line.unknownFlags.push(flag);
    else if (takesValue(param) === (text !== undefined)) {
      line.flags.push({ name, text: text ?? "true" });
    } else {
      line.flagError ??= text === undefined
        ? `Cannot use ${flag} without a value: write ${param.usage.split(", ").at(-1)}`
        : `Cannot give ${flag} a value: write it alone, or leave it out`;
    }
  }
  line.flagError ??= conflictIn(line);
  return line;
}

/** The error message for two different values where only one can be used. */
function conflictIn(
  { command, flags, operands }: Omit<CommandLine, "parseOther">,
): string | undefined {
  const position = Object.values(command.params ?? {}).filter((param) => !isFlag(param))
    .findIndex(({ usage }) => usage === "[agent]");
  const agent = position in operands ? [{ name: "agentCard", text: operands[position] }] : [];
  for (const once of ONLY_ONCE) {
    const texts = [...agent, ...flags].filter(({ name }) => name === once).map(({ text }) => text);
    if (new Set(texts).size < 2) continue;
    const what = once === "agentCard" ? "agent" : `--${once}`;
    return `Cannot use more than one ${what}: give one, or run the command once for each`;
  }
}

/** The values given for a flag: all of them if it is repeatable, and otherwise the last. */
export function textsOf({ flags }: CommandLine, name: string, flag: Param): string[] | undefined {
  const texts = flags.filter((each) => each.name === name).map(({ text }) => text);
  return texts.length === 0 ? undefined : flag.repeats ? texts : texts.slice(-1);
}

/** The operands beyond those that the command takes. */
export function extraOperands({ command: { params = {} }, operands }: CommandLine): string[] {
  const own = Object.values(params).filter((param) => !isFlag(param));
  return own.at(-1)?.usage.includes("...") ? [] : operands.slice(own.length);
}

/**
 * The value of each of the command's own params.
 *
 * @throws {A2ashError} If one is missing or wrong.
 */
export function valuesOf(line: CommandLine): Values<Params> {
  const values: Values<Params> = {};
  const operands = [...line.operands];
  for (const [name, param] of Object.entries(line.command.params ?? {})) {
    const { usage, fallback, variable } = param;
    const many = usage.includes("...");
    const given = isFlag(param)
      ? textsOf(line, name, param) ?? []
      : operands.splice(0, many ? Infinity : 1);
    if (given.length === 0 && usage.startsWith("<")) {
      throw misuse(`Cannot run ${line.path.join(" ")} without ${usage}`);
    }
    const standIn = (variable && Deno.env.get(variableOf(name))) || fallback;
    const texts = given.length === 0 && standIn !== undefined ? [standIn] : given;
    const source = isFlag(param) ? `--${keyOf(name)}` : usage;
    if (texts.length > 0 || many) values[name] = valueOf(param, texts, source);
  }
  return values;
}

/** The error for a command line that cannot be run. */
export function misuse(message: string, hint = "add --help to see the usage"): A2ashError {
  return new A2ashError("usage", message, { hint });
}
