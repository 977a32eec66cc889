/** Turns results into the plain data that the results view shows, offline and in the inspector. */
import { BINDINGS, describeEndpoint } from "../../lib/protocol/endpoint.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import type { Binding } from "../../lib/protocol/types.ts";
import { formatDuration } from "../../lib/protocol/units.ts";
import type { TrafficSummary } from "../../lib/view/html/traffic_summary.ts";
import { safeData } from "../../lib/view/markup.ts";
import { hasFailed, type RunResult, type TestResult } from "../results.ts";
import type { OutcomeFact, RunOverview, TestOutcome, TestRow } from "./browser/data.ts";
import { citationsOf, exchangeAtFault, factsOf, isInUsersFile } from "./failure.ts";
import {
  alike,
  type Cells,
  countsExplained,
  coverageLines,
  remarksOn,
  seriousness,
  shownLevel,
  skipText,
  standingOf,
  summaryLine,
} from "./summary.ts";
import { trialsData } from "./trial_lines.ts";

/** A test that polls may have made thousands of calls, of which only the last ones matter. */
const MAX_EXCHANGES = 12;

/** The verdict, the counts and the requirements that were not exercised. */
export function overviewOf(run: RunResult): RunOverview {
  const { verdict, reason, counts, bindings, requirements } = run;
  const tests = bindings.flatMap(({ tests }) => tests);
  const only = bindings.length === 1 && bindings[0];
  return safeData({
    verdict,
    reason,
    facts: [only && describeEndpoint(only), formatDuration(run.duration), ...coverageLines(run)]
      .filter(Boolean).join(" · "),
    counts,
    explanation: countsExplained(run),
    bindings: bindings.map(({ binding, version, url, counts }) => (
      { label: BINDINGS[binding].label, version, url, counts, summary: summaryLine(counts) }
    )),
    unexercised: requirements.unexercised.map((id) => {
      const own = tests.filter(({ requirements }) => requirements.includes(id));
      const mostUseful = own.find(({ skipHint }) => skipHint) ?? own.at(0);
      return { id, ...requirements.about?.[id], why: mostUseful ? skipText(mostUseful) : "" };
    }),
  });
}

/** One test on all its bindings. */
export function testRowOf(cells: Cells, kind: RunResult["kind"], traffic: TrafficSummary): TestRow {
  const results = cells.map(({ result }) => result);
  const failed = results.filter(hasFailed).sort((a, b) => seriousness(b) - seriousness(a));
  const [worst] = [...failed, ...results];
  const { id, name, suite } = worst;
  const rank = ([{ result }]: Cells): number => hasFailed(result) ? seriousness(result) : -1;
  return safeData({
    id,
    name,
    level: shownLevel(worst, kind),
    suite: suite.name,
    citations: citationsOf(cells),
    requirements: [...new Set(results.flatMap(({ requirements }) => requirements))],
    standings: Object.fromEntries(
      cells.map(({ binding, result }) => [BINDINGS[binding].label, standingOf(result)]),
    ),
    seriousness: failed.length > 0 ? seriousness(failed[0]) : 0,
    follows: failed.length > 0 && failed.every(({ sameCauseAs }) => sameCauseAs),
    outcomes: alike(cells).sort((a, b) => rank(b) - rank(a))
      .map((group) => outcomeOf(group, kind, traffic)),
  });
}

/** The exchanges of a result that the view lists. */
export function listedExchanges({ exchanges }: TestResult): Exchange[] {
  return exchanges.slice(-MAX_EXCHANGES);
}

function outcomeOf(cells: Cells, kind: RunResult["kind"], traffic: TrafficSummary): TestOutcome {
  const [{ result }] = cells;
  const { outcome, failure, rule } = result;
  const ran = outcome !== "skip" && outcome !== "not-run" && !rule;
  const time = formatDuration(Math.max(...cells.map(({ result }) => result.duration)));
  return {
    standing: standingOf(result),
    isError: outcome === "error",
    bindings: cells.map(({ binding }) => BINDINGS[binding].label),
    remarks: [...ran ? [time] : [], ...failure && !result.trials ? [] : remarksOn(result)],
    source: failure && isInUsersFile(result, kind)
      ? failure.position ?? result.position
      : undefined,
    facts: outcomeFacts(cells, kind),
    trials: result.statistics && trialsData(result.statistics),
    calls: cells.filter(({ result }) => result.exchanges.length > 0).map(({ binding, result }) => ({
      binding: BINDINGS[binding].label,
      rows: listedExchanges(result).map((exchange) => ({ ...traffic.row(exchange), events: [] })),
      leftOut: Math.max(0, result.exchanges.length - MAX_EXCHANGES),
      atFault: exchangeAtFault(result)?.id,
    })),
  };
}

function outcomeFacts(cells: Cells, kind: RunResult["kind"]): OutcomeFact[] {
  const labels = (bindings: Binding[] = []): string | undefined =>
    bindings.map((binding) => BINDINGS[binding].label).join(", ") || undefined;
  // The view shows these in other ways: as the marked line, the calls and the links.
  const elsewhere = isInUsersFile(cells[0].result, kind)
    ? ["source", "sent", "pushed", "answer"]
    : [];
  return factsOf(cells, kind)
    .filter(({ name, only }) => !elsewhere.includes(name) && (name !== "spec" || only))
    .map((fact) => ({ ...fact, only: labels(fact.only), likewise: labels(fact.likewise) }));
}
