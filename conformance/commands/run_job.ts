/** What `test` and `conformance` do once they have their tests. */

import { printData } from "../../lib/terminal/print_data.ts";
import { keyOf, variableOf } from "../../lib/args/params.ts";
import type { CommandSession } from "../../lib/commands/runtime/session.ts";
import type { SettingName } from "../../lib/args/shared_flags.ts";
import { stderr, stdout } from "../../lib/terminal/channels.ts";
import * as v from "../../lib/deps/valibot.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { isSecretName } from "../../lib/protocol/secrets.ts";
import { checkWritable, refuseSharedPaths } from "../../lib/store/output_file.ts";
import { oneLine, paint, plain, shellWord } from "../../lib/view/text.ts";
import type { BaselineFile } from "./baseline_file.ts";
import { readChecked } from "../loader/checked_file.ts";
import { text } from "../loader/schema_parts.ts";
import { showingMistakes } from "./print_mistakes.ts";
import { type Rerun, runAndPrint } from "./print_run.ts";
import { actsReports } from "../reports/acts.ts";
import { annotations } from "../reports/annotations.ts";
import { isForVersion, variantOf } from "../explain/variant.ts";
import type { Version } from "../../lib/protocol/types.ts";
import type { RunResult } from "../results.ts";
import { optionsOf, type RunFlags } from "./flags.ts";
import type { Test } from "../loader/types.ts";
import { idleFilters, selectTests, whyNoneSelected } from "../runner/selection.ts";
import { waitFor } from "./wait_for_agent.ts";
import { isPluginUrl } from "../../lib/net/plugin_address.ts";

/** How many bytes of traffic the log keeps with `--trials`. */
const LOAD_TEST_LOG = 4 * 2 ** 20;

const behaviorsSchema = v.looseObject({
  behaviors: v.array(v.looseObject({ prefix: text }, "a map"), "a list"),
}, "a map");

/** What to run, and on which agent. */
export interface Job {
  kind: RunResult["kind"];
  tests: Test[];
  /** How many tests the loader left out. */
  leftOut?: number;
  /** The agent, if it was named by an argument rather than by `-a`. */
  agent?: string;
  /** The files and folders that were named. */
  paths?: string[];
  /** How many times to run every test. */
  trials?: number;
}

/** Runs a job as the flags say, and gives the exit status. */
export async function runCommand(
  session: CommandSession,
  job: Job,
  flags: RunFlags,
): Promise<number> {
  const { kind, tests } = job;
  const { signal, format } = session;
  const options = optionsOf(flags, session.settings);
  const selected = selectTests(tests, options);
  for (const idle of idleFilters(tests, options)) {
    session.note(`no test matches the filter "${idle}"`);
  }
  if (flags.list) {
    const why = selected.length === 0 && whyNoneSelected(tests, options);
    if (why) session.note(why);
    const version = kind === "conformance" ? session.settings.a2aVersion : undefined;
    return await list(inVersion(selected, version), session);
  }
  const { har, trace } = session.settings;
  refuseSharedPaths([har, trace, flags.baseline, ...(flags.report ?? []).map(([, path]) => path)]);
  // Nothing reads the log unless it is saved, and a failed trial keeps its own exchanges.
  if (job.trials && !har && !trace) session.log.capacity = LOAD_TEST_LOG;
  const reports = await Promise.all((flags.report ?? []).map(async ([format, path]) => {
    const { prepareReport }: typeof import("../reports/formats.ts") = await import(
      import.meta.resolve("../reports/formats.ts")
    );
    return await prepareReport(format, path);
  }));
  const baseline = await showingMistakes(readBaseline(flags, tests));
  const declared = flags.behaviors &&
    await showingMistakes(readChecked(flags.behaviors, behaviorsSchema));

  session.warnings = false;
  const agent = flags.waitFor
    ? await waitFor((signal) => session.connect(job.agent, { signal }), flags.waitFor, signal)
    : await session.connect(job.agent);
  const known = flags.updateBaseline ? "accept" : baseline?.outcomesFor(agent);
  for (const entry of baseline?.ambiguous ?? []) {
    session.note(
      `the baseline's entry "${entry}" could mean more than one test, so it excuses none; ` +
        "check the failures, and then run with --update-baseline",
    );
  }
  const channel = format === "text" ? stdout : stderr;
  const run = await runAndPrint(agent, kind, tests, {
    ...options,
    trials: job.trials,
    leftOut: job.leftOut,
    signal,
    behaviors: declared ? declared.behaviors.map(({ prefix }) => prefix) : undefined,
    baseline: known,
    channel,
    debug: session.settings.debug,
    rerun: rerunner(session, job, flags),
  });
  if (Deno.env.get("GITHUB_ACTIONS") === "true") channel.write(annotations(run));
  if (format !== "text") await printData(actsReports(run), format);
  for (const write of reports) await write(run);
  if (flags.baseline && flags.updateBaseline && run.verdict !== "inconclusive") {
    baseline!.update(run, agent);
    stderr.line(paint("dim", `The baseline is in ${plain(flags.baseline)}`));
  }
  return run.verdict === "passed" ? 0 : 1;
}

async function readBaseline(
  { baseline, updateBaseline }: RunFlags,
  tests: Test[],
): Promise<BaselineFile | undefined> {
  if (updateBaseline && !baseline) {
    throw new A2ashError("usage", "Cannot use --update-baseline without --baseline FILE");
  }
  if (!baseline) return undefined;
  if (updateBaseline) await checkWritable(baseline);
  const { BaselineFile }: typeof import("./baseline_file.ts") = await import(
    import.meta.resolve("./baseline_file.ts")
  );
  return await BaselineFile.read(baseline, tests, updateBaseline);
}

/** The tests as they read in the version that `--a2a-version` names, if it names one. */
function inVersion(tests: Test[], version: Version | undefined): Test[] {
  if (!version) return tests;
  return tests.filter((test) => isForVersion(test, { version }))
    .map((test) => variantOf(test, { version }));
}

async function list(tests: Test[], { format }: CommandSession): Promise<number> {
  if (format !== "text") {
    const entries = tests.map(({ id, name, level, tags, spec_ref, requirements, transport }) => (
      { id, name, level, tags, spec_ref, requirements, transport }
    ));
    await printData(entries, format);
  } else {
    for (const { id, name, level, spec_ref: section } of tests) {
      const columns = [level.padEnd(6), id, id !== name && name, section && `(${section})`];
      stdout.line(columns.flatMap((column) => column ? oneLine(column) : []).join("  "));
    }
  }
  if (tests.length > 0) return 0;
  stderr.line("No test is selected");
  return 1;
}

/** The credential flags that were given, each with a placeholder such as `TOKEN` for its value. */
function credentialFlags({ sources, settings }: CommandSession, flags: RunFlags): string[] {
  const own = Object.entries({
    bearer: ["TOKEN"],
    bearerCommand: ["COMMAND"],
    slimSecret: ["SECRET"],
    basic: ["USER:PASSWORD"],
    apiKey: ["KEY"],
    auth: ["VALUE"],
    svcParam: settings.svcParam?.map(([name]) => `${name}=VALUE`),
    authHeader: [settings.authHeader],
    cert: [settings.cert],
    key: [settings.key],
  }) as [SettingName, string[]][];
  const others = { otherBearer: "TOKEN", otherApiKey: "KEY", limitedBearer: "TOKEN" };
  return [
    ...own.filter(([name]) => sources[name]?.startsWith("--"))
      .flatMap(([name, words]) => words.flatMap((word) => [`--${keyOf(name)}`, word])),
    ...(Object.entries(others) as [keyof typeof others, string][])
      .filter(([name]) => flags[name] && flags[name] !== Deno.env.get(variableOf(name)))
      .flatMap(([name, word]) => [`--${keyOf(name)}`, word]),
  ];
}

function rerunner(
  session: CommandSession,
  { kind, tests, agent, paths }: Job,
  flags: RunFlags,
): Rerun {
  const byId = new Map(tests.map((test) => [test.id, test]));
  const repeatedFlags = [
    ...(flags.var ?? []).flatMap(([name, value]) => [
      "--var",
      // The command goes into reports, which must hold no credential.
      isSecretName(name)
        ? `${name}=VALUE`
        : typeof value === "string"
        ? `${name}=${value}`
        : `${name}:=${JSON.stringify(value)}`,
    ]),
    ...flags.prompt === undefined ? [] : ["--prompt", flags.prompt],
    ...flags.behaviors ? ["--behaviors", flags.behaviors] : [],
    ...flags.readOnly ? ["--read-only"] : [],
    ...flags.webhookUrl ? ["--webhook-url", session.secrets.maskUrl(flags.webhookUrl)] : [],
    ...flags.webhookBind ? ["--webhook-bind", flags.webhookBind] : [],
    ...credentialFlags(session, flags),
  ];
  return ({ binding, result }) => {
    const test = byId.get(result.id);
    if (!test) return undefined;
    // If the test has variables or fixtures, they may come from a file that includes its own.
    const standsAlone = test.library.variables.size === 0 && test.library.fixtures.size === 0;
    const subject = kind === "conformance"
      ? ["conformance", ...agent ? [agent] : []]
      : ["test", ...standsAlone ? [test.place.file] : paths!];
    // A test that compares bindings would skip if it were rerun on only one.
    const compares = test.steps.some((step) => "transport" in step && step.transport === "other");
    const given = session.commandLine(...subject);
    // Behind a plugin, the binding of a result is only the one between us and the plugin.
    const asGiven = compares || session.agents.some(({ endpoint }) => isPluginUrl(endpoint.url));
    const line = asGiven ? given : given.replace(/ --transport \S+/g, "");
    const chosen = !asGiven && (session.settings.transport || kind === "conformance");
    const words = [...chosen ? ["--transport", binding] : [], ...repeatedFlags, "--filter"];
    const filter = result.id.includes(`${test.place.file}: `) ? test.name : test.id;
    return [line, ...[...words, filter, "--debug"].map(shellWord)].join(" ");
  };
}
