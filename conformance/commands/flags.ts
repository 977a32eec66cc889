/** The flags that `test` and `conformance` share, and the options that they stand for. */

import {
  credential,
  grouped,
  list,
  oneOf,
  param,
  refuse,
  toggle,
  type Values,
  wholeNumber,
} from "../../lib/args/params.ts";
import { type Settings, WEBHOOK_FLAGS } from "../../lib/args/shared_flags.ts";
import { parseJson } from "../../lib/protocol/json.ts";
import { parseDuration } from "../../lib/protocol/units.ts";
import type { RunOptions, Selection } from "../options.ts";
import type { Level } from "../results.ts";
import { bindingsIn } from "../../lib/settings/route_options.ts";

function words(text: string): string[] {
  return text.split(",").map((word) => word.trim());
}

function levels(text: string): Level[] {
  return words(text).map(oneOf(["must", "should", "may"]));
}

/** `NAME=VALUE` gives text, and `NAME:=JSON` any other type. */
function variable(text: string): [string, unknown] {
  const [, name, typed, value] = /^([\w.-]+)(:?)=(.*)$/s.exec(text) ?? refuse(text, "NAME=VALUE");
  return [name, typed ? parseJson(value) ?? refuse(text, "JSON after :=") : value];
}

function report(text: string): [format: string, path: string] {
  const [, format, path] = /^(\w+)=(.+)$/s.exec(text) ?? refuse(text, "it like junit=results.xml");
  return [format, path];
}

function shard(text: string): Selection["shard"] {
  const [index, count] = /^\d+\/\d+$/.test(text) ? text.split("/").map(Number) : [];
  return index >= 1 && index <= count ? { index, count } : refuse(text, "I/N, with I from 1 to N");
}

function atLeastOne(text: string): number {
  return wholeNumber(text) || refuse(text, "at least 1");
}

/** The flags of `test` and `conformance`. */
export const RUN_FLAGS = {
  ...grouped("Choosing tests", {
    filter: list(param("--filter <text>", "only tests with this in their id or name, or /regex/")),
    tag: list(param("--tag <tag>", "only tests with this tag", words)),
    level: list(param("--level <level>", "only must, should or may tests", levels)),
    shard: param("--shard <i/n>", "split the tests into n parts and run one, as in 2/4", shard),
    list: toggle("--list", "list the tests and run nothing"),
  }),
  ...grouped("Running", {
    var: list(
      param("--var <name=value>", "a value for {{name}}; write name:=json for JSON", variable),
    ),
    jobs: param("-j, --jobs <n>", "how many tests or trials run at once", atLeastOne),
    failFast: toggle("--fail-fast", "stop at the first failure"),
    waitFor: param("--wait-for <duration>", "wait this long for the agent to start", parseDuration),
    prompt: param("--prompt <text>", "the message that the built-in suite and fixtures send"),
    readOnly: toggle("--read-only", "send nothing that could start work"),
    behaviors: param(
      "--behaviors <file>",
      "what requires_behaviors may name (default: the card's skill ids)",
    ),
  }),
  ...grouped("Results", {
    strict: toggle("--strict", "also fail on a failed SHOULD or MAY, or a finding"),
    baseline: param("--baseline <file>", "a file of known failures, which do not fail the run"),
    updateBaseline: toggle("--update-baseline", "write this run's outcomes to the baseline"),
    report: list(param("--report <format=path>", "write junit, acts, markdown or html", report)),
  }),
  ...grouped("Push and authorisation tests", {
    ...WEBHOOK_FLAGS,
    otherBearer: credential("--other-bearer <token>", "a second caller's token"),
    otherApiKey: credential("--other-api-key <key>", "a second caller's key"),
    limitedBearer: credential("--limited-bearer <token>", "a valid token with no rights"),
  }),
};

/** The flag of `test` and `diff` that the built-in suite lacks, since it limits its messages. */
export const TRIALS_FLAG = grouped("Running", {
  trials: param(
    "--trials <n>",
    "run every test n times, --jobs at once, and report rates and percentiles",
    atLeastOne,
  ),
});

/** What was given for the flags. */
export type RunFlags = Values<typeof RUN_FLAGS>;

/**
 * The run options that the flags stand for, except those that come from a file, such as the
 * baseline.
 */
export function optionsOf(flags: RunFlags, { transport }: Settings): RunOptions {
  const { filter, shard, jobs, failFast, strict, prompt, readOnly, webhookUrl, webhookBind } =
    flags;
  const { otherBearer: bearer, otherApiKey: apiKey, limitedBearer } = flags;
  return {
    ...{ filter, shard, jobs, failFast, strict, prompt, readOnly, webhookUrl, webhookBind },
    tags: flags.tag?.flat(),
    levels: flags.level?.flat(),
    variables: Object.fromEntries(flags.var ?? []),
    transports: transport?.includes("all") ? "all" : bindingsIn(transport),
    other: bearer || apiKey ? { bearer, apiKey } : undefined,
    limited: limitedBearer ? { bearer: limitedBearer } : undefined,
  };
}
