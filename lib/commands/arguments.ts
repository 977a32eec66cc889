/** Finds the command among the arguments, and puts them in a2ash's own spelling. */
import type { Command, Option } from "../deps/commander.ts";
import { A2ashError } from "../protocol/error.ts";
import { COMMAND_ALIASES, FLAG_ALIASES } from "./aliases.ts";
import { SHARED_FLAGS, type SharedFlag } from "./shared_flags.ts";

const VALUED = Object.values<SharedFlag>(SHARED_FLAGS)
  .flatMap(({ usage }) => usage.includes("<") ? usage.split(" <")[0].split(", ") : []);

/** The places of the arguments that are neither flags nor the values of shared flags. */
function operandPlaces(args: string[]): number[] {
  const places: number[] = [];
  for (let place = 0; place < args.length && args[place] !== "--"; place++) {
    if (!args[place].startsWith("-")) places.push(place);
    else if (VALUED.includes(FLAG_ALIASES[args[place]] ?? args[place])) place++;
  }
  return places;
}

/** The words that name the command, and any that follow them. */
export function operands(args: string[]): string[] {
  return operandPlaces(args).map((place) => args[place]);
}

/** The deepest command that the arguments name. */
export function commandOf(program: Command, args: string[]): Command {
  let command = program;
  for (const word of operands(args)) {
    const child = command.commands.find((each) => each.name() === word);
    if (!child) break;
    command = child;
  }
  return command;
}

/** The flags that a command takes, its own first. */
export function optionsOf(command: Command): Option[] {
  return [...command.options, ...command.parent ? optionsOf(command.parent) : []];
}

/** The flag of a command that an argument names, if any. */
export function optionOf(command: Command, flag: string): Option | undefined {
  return optionsOf(command).find(({ short, long }) => flag === short || flag === long);
}

/** The arguments with the command in a2ash's spelling. */
export async function respellCommand(args: string[]): Promise<string[]> {
  const places = operandPlaces(args);
  const [first, second] = places.map((place) => args[place]);
  // What replaces the words goes first, so that a flag of the user's own still wins.
  const replacing = (count: number, ...words: string[]): string[] => [
    ...words,
    ...args.filter((_, place) => !places.slice(0, count).includes(place)),
  ];
  if (first === "help") return [...await respellCommand(replacing(1)), "--help"];
  for (const words of [[first, second], [first]]) {
    if (!Object.hasOwn(COMMAND_ALIASES, words.join(" "))) continue;
    return replacing(words.length, ...COMMAND_ALIASES[words.join(" ")].split(" "));
  }
  if (first !== "auth" || !second) return args;
  const { suggest }: typeof import("../view/suggest.ts") = await import(
    import.meta.resolve("../view/suggest.ts")
  );
  const isToken = !suggest(second, ["verify", "login", "logout", "help"]);
  return isToken ? replacing(2, "auth", "verify", `--bearer=${second}`) : args;
}

/**
 * The arguments with their flags in a2ash's spelling. Values are left as they are.
 *
 * @throws {A2ashError} If a switch is given a value.
 */
export function respellFlags(program: Command, args: string[]): string[] {
  const command = commandOf(program, args);
  const [respelt, rest] = [[] as string[], [...args]];
  while (rest.length > 0 && rest[0] !== "--") {
    const arg = rest.shift()!;
    const [, flag = "", attached] = /^(--[^=]+|-\w(?==|$))(.*)/s.exec(arg) ?? [];
    const option = optionOf(command, flag) ?? optionOf(command, FLAG_ALIASES[flag] ?? "");
    if (option?.isBoolean() && attached) {
      throw new A2ashError("usage", `Cannot give ${flag} a value: write it alone, or leave it out`);
    }
    // Joined to its flag, a value such as "-a list" cannot be taken for a shared flag.
    const value = option?.required && !attached && rest.length > 0 ? `=${rest.shift()}` : attached;
    if (option?.long) respelt.push(option.long + value);
    // The error for an unknown flag must not quote its value, which may be a credential.
    else respelt.push(...attached ? [flag, attached.slice(1)] : [arg]);
  }
  return [...respelt, ...rest];
}
