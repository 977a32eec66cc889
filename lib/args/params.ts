/** The flags and operands that commands take, as data. */
import { A2ashError, messageOf } from "../protocol/error.ts";

/** A flag or an operand. */
export interface Param<T = unknown> {
  /** As help shows it: `-j, --jobs <n>`, `--force`, `<key>`, `[agent]` or `[text...]`. */
  usage: string;
  help: string;
  /** Reads one value, whatever its source. */
  parse(text: string): T;
  /** Whether it may be given several times, and so is a list. */
  repeats?: true;
  /** The default value, as text. */
  fallback?: string;
  /** Whether its `A2ACLI_` environment variable is read when the param is not given. */
  variable?: true;
  /** The heading under which help lists it. */
  group?: string;
}

/** Params by name. `--task-id` is named `taskId`. Operands are filled in the order listed. */
export type Params = Record<string, Param>;

type Value<P, T> = P extends { usage: `${string}...${string}` } ? T[]
  : P extends { repeats: true } ? T[] | undefined
  : P extends { usage: `<${string}` } | { fallback: string } ? T
  : T | undefined;

/** What was given for each of some params. */
export type Values<P extends Params> = {
  -readonly [Name in keyof P]: Value<P[Name], ReturnType<P[Name]["parse"]>>;
};

/** A flag that takes a value, or an operand. Without `parse`, the value is text. */
export function param<Usage extends string, T = string>(
  usage: Usage,
  help: string,
  parse?: (text: string) => T,
): Param<NoInfer<T>> & { usage: Usage } {
  return { usage, help, parse: parse ?? ((text) => text as T) };
}

/** A flag that takes no value. */
export function toggle(usage: string, help: string): Param<boolean> {
  return { usage, help, parse: yesOrNo };
}

/** A flag that may be repeated. */
export function list<T>(base: Param<T>): Param<T> & { repeats: true } {
  return { ...base, help: `${base.help} (repeatable)`, repeats: true };
}

/** A param with a default. */
export function byDefault<T>(fallback: string, base: Param<T>): Param<T> & { fallback: string } {
  return { ...base, help: `${base.help} (default: ${fallback})`, fallback };
}

/** A flag whose `A2ACLI_` environment variable is read when the flag is not given. */
export function orVariable<T>(base: Param<T>): Param<T> {
  return { ...base, variable: true };
}

/** A flag for a credential. Its environment variable keeps the value off the command line. */
export function credential(usage: string, help: string): Param<string> {
  return orVariable(param(usage, help));
}

/** Flags that help lists under a heading of their own. */
export function grouped<P extends Params>(group: string, flags: P): P {
  const entries = Object.entries(flags).map(([name, flag]) => [name, { ...flag, group }]);
  return Object.fromEntries(entries);
}

/** Whether a param is a flag, rather than an operand. */
export function isFlag({ usage }: Param): boolean {
  return usage.startsWith("-");
}

/** Whether a flag is followed by a value. */
export function takesValue({ usage }: Param): boolean {
  return usage.includes("<");
}

/** `agentCard` as `agent-card`: the flag without its dashes, and the key in the config file. */
export function keyOf(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** `agentCard` as `A2ACLI_AGENT_CARD`. */
export function variableOf(name: string): string {
  return `A2ACLI_${keyOf(name).toUpperCase().replaceAll("-", "_")}`;
}

/**
 * Parses the texts that were given for a param. `source` is the flag, variable or file and line.
 *
 * @throws {A2ashError} If a text is not valid; the message starts with `source`.
 */
export function valueOf(
  { usage, parse, repeats }: Param,
  texts: string[],
  source: string,
): unknown {
  try {
    if (repeats || usage.includes("...")) return texts.map((text) => parse(text));
    if (texts.length !== 1) throw new Error("Cannot use a list: give one value");
    return parse(texts[0]);
  } catch (cause) {
    const hint = cause instanceof A2ashError ? cause.hint : undefined;
    throw new A2ashError("usage", `${source}: ${messageOf(cause)}`, { hint, cause });
  }
}

/** Refuses a text, saying what is wanted instead. */
export function refuse(text: string, wanted: string): never {
  throw new A2ashError("usage", `Cannot read "${text}": write ${wanted}`);
}

/** Reads one of some words, whatever its letter case and its dashes. */
export function oneOf<const Word extends string>(words: readonly Word[]): (text: string) => Word {
  const bare = (word: string): string => word.trim().toLowerCase().replaceAll("-", "");
  return (text) =>
    words.find((word) => bare(word) === bare(text)) ??
      refuse(text, `${words.slice(0, -1).join(", ")} or ${words.at(-1)}`);
}

/** Reads a whole number, from 0. */
export function wholeNumber(text: string): number {
  return /^\d{1,9}$/.test(text) ? Number(text) : refuse(text, "a whole number");
}

/** Reads an id. An empty id is refused, since it usually comes from an unset shell variable. */
export function id(text: string): string {
  if (text.trim()) return text;
  throw new A2ashError("usage", "An id cannot be empty");
}

function yesOrNo(text: string): boolean {
  if (/^(1|true|yes|on)$/i.test(text.trim())) return true;
  return /^(0|false|no|off)$/i.test(text.trim()) ? false : refuse(text, "true or false");
}
