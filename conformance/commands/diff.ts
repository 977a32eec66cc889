import type { Command } from "../../lib/args/command.ts";
import { param, toggle, type Values } from "../../lib/args/params.ts";
import { type SettingName, SHARED_FLAGS, SLIM_FLAGS } from "../../lib/args/shared_flags.ts";
import type { Agent } from "../../lib/client/agent.ts";
import type { FoundCard } from "../../lib/client/discovery/fetch_card.ts";
import { findCard } from "../../lib/commands/runtime/find_card.ts";
import { type CommandSession, sessionCommand } from "../../lib/commands/runtime/session.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { members } from "../../lib/protocol/json.ts";
import type { Resolved } from "../../lib/settings/resolve_agent.ts";
import { stdout } from "../../lib/terminal/channels.ts";
import { printData } from "../../lib/terminal/print_data.ts";
import { count } from "../../lib/view/text.ts";
import { addressChanges } from "../diff/address_changes.ts";
import { cardChanges } from "../diff/card_changes.ts";
import { compareRuns, judgeComparison } from "../diff/compare.ts";
import { legacyUrlChanges, withLegacyInterfaces } from "../diff/legacy_interfaces.ts";
import type { ComparedAgent, Comparison, TestComparison } from "../diff/types.ts";
import { comparisonMarkdown, comparisonView } from "../diff/views.ts";
import type { Test } from "../loader/types.ts";
import type { RunResult } from "../results.ts";
import { optionsOf, RUN_FLAGS, type RunFlags, TRIALS_FLAG } from "./flags.ts";

const { filter, tag, var: variable, jobs, strict, prompt, webhookUrl, webhookBind } = RUN_FLAGS;
const PARAMS = {
  old: param("<old>", "the old agent: a host, URL, card file or saved name"),
  new: param("<new>", "the new agent"),
  paths: param("[scenarios...]", "scenario files or folders to run on both"),
  markdown: toggle("--markdown", "print the comparison as Markdown"),
  ...{ filter, tag, var: variable, jobs, strict, prompt, webhookUrl, webhookBind },
  ...TRIALS_FLAG,
};

/** One of the two agents, with its card. */
interface Side extends Resolved {
  source: string;
  found: FoundCard;
}

/** `diff`. */
export const command: Command = sessionCommand({
  params: PARAMS,
  sharedFlags: (Object.keys(SHARED_FLAGS) as SettingName[])
    .filter((name) => !["agentCard", "endpoint", ...Object.keys(SLIM_FLAGS)].includes(name)),
  examples: [
    "diff old-card.json new-card.json",
    "diff agent.example.com staging.example.com flows/ --markdown",
  ],
  run: diff,
});

async function diff(session: CommandSession, values: Values<typeof PARAMS>): Promise<number> {
  const { old: oldName, new: newName, paths, markdown, ...flags } = values;
  if (markdown && session.sources.output?.startsWith("--")) {
    throw new A2ashError("usage", "Cannot use both --markdown and --output");
  }
  if (session.sources.agentCard?.startsWith("--")) {
    const hint = "name both agents as arguments: a2ash diff OLD NEW";
    throw new A2ashError("usage", "Cannot use -a with diff", { hint });
  }
  if (paths.length === 0 && (flags.trials || flags.filter?.length || flags.tag?.length)) {
    throw new A2ashError("usage", "Cannot use --trials, --filter or --tag with no scenarios", {
      hint: "name them after the two agents",
    });
  }
  session.warnings = false;
  const { tests: scenarios, leftOut } = paths.length > 0
    ? await (await runner()).loadAndPrint(paths)
    : {};
  if (leftOut) session.note(`left out ${count(leftOut, "test")} for another version of A2A`);
  const [old, next] = [await findSide(session, oldName), await findSide(session, newName)];
  checkComparable(old, next);

  const deployments = old.found.url?.origin !== next.found.url?.origin;
  const [before, after] = [old, next].map(({ found }) => withLegacyInterfaces(found));
  const card = [
    ...addressChanges(before, after),
    ...await legacyUrlChanges(old.found, next.found, () => findLegacyCard(next)),
    ...cardChanges(before.card, after.card, deployments),
  ];
  let tests: TestComparison[] | undefined;
  try {
    if (scenarios) tests = await runOnBoth(session, [old, next], scenarios, flags);
  } catch (error) {
    session.signal.throwIfAborted();
    // A new credential or a lost interface is often the very reason that the tests cannot run.
    if (!(error instanceof A2ashError) || !card.some(({ breaking }) => breaking)) throw error;
    session.note(`the scenarios were not compared. ${error.message}`);
  }
  const comparison = session.secrets.maskData<Comparison>({
    ...judgeComparison(card, tests),
    old: describe(session, old),
    new: describe(session, next),
    card,
    tests: tests ?? [],
  });
  if (markdown) stdout.line(comparisonMarkdown(comparison));
  else if (session.format === "text") stdout.line(comparisonView(comparison, stdout.width));
  else await printData(comparison, session.format);
  return comparison.verdict === "compatible" ? 0 : 1;
}

async function findSide(session: CommandSession, source: string): Promise<Side> {
  if (!source.trim()) throw new A2ashError("usage", "Cannot compare an agent whose name is empty");
  if (/^[^:]*\.ya?ml$/i.test(source)) {
    throw new A2ashError("usage", `Cannot compare with "${source}": a card is a JSON file`, {
      hint: "name two agents, and then the scenarios",
    });
  }
  const resolved = await session.resolve(source);
  const found = await findCard(resolved);
  // A card file is read only once, since it may be a pipe, as in <(git show main:card.json).
  const target = found.exchange ? resolved.target : members(found.json);
  return { ...resolved, target, source, found };
}

function findLegacyCard(side: Side): Promise<FoundCard> {
  return findCard({ ...side, options: { ...side.options, version: "0.3" } });
}

/** Refuses a comparison that would find nothing, whatever the new agent is like. */
function checkComparable(old: Side, next: Side): void {
  if (old.options.endpoint && next.options.endpoint) {
    throw new A2ashError("usage", "Cannot compare with --endpoint: both would be the same agent", {
      hint: "to reach a host that a card names wrongly, use --map-origin",
    });
  }
  if (old.found.card.supportedInterfaces.length === 0) {
    const source = old.options.session!.secrets.maskUrl(old.source);
    throw new A2ashError("usage", `Cannot compare with "${source}": it names no A2A endpoint`, {
      hint: "a2ash card validate shows what is wrong with it",
    });
  }
}

/** Comparing two cards needs none of the runner, which is slow to load. */
function runner(): Promise<typeof import("./print_run.ts")> {
  return import(import.meta.resolve("./print_run.ts"));
}

async function runOnBoth(
  session: CommandSession,
  [old, next]: [Side, Side],
  tests: Test[],
  { trials, ...flags }: Partial<RunFlags> & { trials?: number },
): Promise<TestComparison[]> {
  const oldAgent = await session.open(old.target, old.options);
  const newAgent = await session.open(next.target, next.options);
  if (old.source !== next.source) checkDistinct(oldAgent, newAgent);
  const { signal, settings } = session;
  const given = { ...optionsOf(flags as RunFlags, settings), trials, signal, keepsAnswers: true };
  async function runOn(agent: Agent): Promise<RunResult> {
    const run = await (await runner()).runQuietly(agent, tests, given);
    signal.throwIfAborted();
    return run;
  }
  // One run follows the other, so that they do not slow each other or compete for a port.
  const [before, after] = [await runOn(oldAgent), await runOn(newAgent)];
  if (after.counts.total === 0) session.note(after.reason);
  return compareRuns(before, after);
}

/** A card that was copied to a new deployment often still has the old one's address. */
function checkDistinct(old: Agent, next: Agent): void {
  const { url, tenant } = next.endpoint;
  if (!old.endpoints.some((it) => it.url === url && it.tenant === tenant)) return;
  const problem = `both cards lead to ${next.session.secrets.maskUrl(url)}`;
  throw new A2ashError("usage", `Cannot run the scenarios on two agents: ${problem}`, {
    hint: "correct the address on the new card, or leave out the scenarios to compare the cards",
  });
}

function describe({ secrets }: CommandSession, { source, found: { card } }: Side): ComparedAgent {
  return { source: secrets.maskUrl(source), name: card.name, version: card.version };
}
