/** The flags that `test` and `conformance` share, and the options that they stand for. */

import { isSecretName, keepSecret } from "../lib/auth/secrets.ts";
import { collect, wholeNumber } from "../lib/commands/flags.ts";
import type { Settings } from "../lib/commands/shared_flags.ts";
import { type Command, InvalidArgumentError, Option } from "../lib/deps/commander.ts";
import { messageOf } from "../lib/protocol/error.ts";
import { parseJson } from "../lib/protocol/json.ts";
import { parseDuration } from "../lib/protocol/units.ts";
import type { RunOptions, Selection } from "./options.ts";
import type { Level } from "./results.ts";

const LEVELS: Level[] = ["must", "should", "may"];

/** The flags as commander gives them. */
export interface RunFlags extends
  Pick<
    RunOptions,
    "filter" | "shard" | "jobs" | "failFast" | "strict" | "prompt" | "readOnly" | "webhookUrl"
  > {
  tag?: string[];
  level?: Level[];
  var?: [string, unknown][];
  list?: boolean;
  waitFor?: number;
  baseline?: string;
  updateBaseline?: boolean;
  behaviors?: string;
  report?: [format: string, path: string][];
  webhookBind?: string;
  otherBearer?: string;
  otherApiKey?: string;
  limitedBearer?: string;
}

function refuse(advice: string): never {
  throw new InvalidArgumentError(advice);
}

function words(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((word) => word.trim())];
}

function levels(text: string, earlier: Level[] = []): Level[] {
  return words(text.toLowerCase(), earlier)
    .map((word) => LEVELS.find((level) => level === word) ?? refuse("Write must, should or may."));
}

/** `NAME=VALUE` gives text, and `NAME:=JSON` any other type. */
function variable(text: string, earlier: [string, unknown][] = []): [string, unknown][] {
  const [, name, typed, value] = /^([\w.-]+)(:?)=(.*)$/s.exec(text) ?? refuse("Write NAME=VALUE.");
  if (isSecretName(name)) keepSecret(value);
  return [...earlier, [name, typed ? parseJson(value) ?? refuse("Write JSON after :=.") : value]];
}

function report(text: string, earlier: [string, string][] = []): [string, string][] {
  const [, format, path] = /^(\w+)=(.+)$/s.exec(text) ?? refuse("Write it like junit=results.xml.");
  return [...earlier, [format, path]];
}

function shard(text: string): Selection["shard"] {
  const [index, count] = /^\d+\/\d+$/.test(text) ? text.split("/").map(Number) : [];
  return index >= 1 && index <= count ? { index, count } : refuse("Write I/N, with I from 1 to N.");
}

function duration(text: string): number {
  try {
    return parseDuration(text);
  } catch (error) {
    refuse(`${messageOf(error)}; write it like 30s.`);
  }
}

/** Declares the flags on a command. */
export function defineRunFlags(command: Command): Command {
  const credential = (usage: string, help: string, variable: string): Option =>
    new Option(usage, help).env(`A2ACLI_${variable}`);
  return command
    .option("--filter <text>", "only tests with this in their id or name, or /regex/", collect)
    .option("--tag <tag>", "only tests with this tag (repeatable)", words)
    .option("--level <level>", "only must, should or may tests (repeatable)", levels)
    .option("--shard <i/n>", "only the i-th of n shares", shard)
    .option("--list", "list the tests and run nothing")
    .option("--var <name=value>", "a value for {{name}}; name:=json for other types", variable)
    .option(
      "-j, --jobs <n>",
      "how many tests run at once",
      (text) => wholeNumber(text) || refuse("Write at least 1."),
    )
    .option("--fail-fast", "stop at the first failure")
    .option("--strict", "fail on any failed test and any passive finding")
    .option("--wait-for <duration>", "wait this long for an agent that is starting", duration)
    .option("--baseline <file>", "known outcomes, which do not fail the run")
    .option("--update-baseline", "write this run's outcomes to the baseline")
    .option("--report <format=path>", "write junit, acts, markdown or html (repeatable)", report)
    .option("--prompt <text>", "the text of the messages that fixtures and the suite send")
    .option("--read-only", "send nothing that could start work")
    .option("--behaviors <file>", "the agent's tck-* behaviours; by default, its skills")
    .option("--webhook-url <url>", "where the agent can reach the webhook receiver")
    .option("--webhook-bind <host:port>", "where the webhook receiver listens")
    .addOption(credential("--other-bearer <token>", "a second caller's token", "OTHER_BEARER"))
    .addOption(credential("--other-api-key <key>", "a second caller's key", "OTHER_API_KEY"))
    .addOption(
      credential("--limited-bearer <token>", "a valid token with no rights", "LIMITED_BEARER"),
    );
}

/** The options that need no file to be read. */
export function optionsOf(flags: RunFlags, { transport }: Settings): RunOptions {
  const { filter, shard, jobs, failFast, strict, prompt, readOnly, webhookUrl, webhookBind } =
    flags;
  const { otherBearer: bearer, otherApiKey: apiKey, limitedBearer } = flags;
  return {
    ...{ filter, shard, jobs, failFast, strict, prompt, readOnly, webhookUrl, webhookBind },
    tags: flags.tag,
    levels: flags.level,
    variables: Object.fromEntries(flags.var ?? []),
    transports: transport?.includes("all") ? "all" : transport?.filter((name) => name !== "all"),
    other: bearer || apiKey ? { bearer, apiKey } : undefined,
    limited: limitedBearer ? { bearer: limitedBearer } : undefined,
  };
}
