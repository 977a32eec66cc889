/** The entries of `assertions`, and `assertion` steps: checks on what earlier steps recorded. */

import { formatPath, type Path } from "../../lib/protocol/json.ts";
import type { Location } from "../loader/source.ts";
import type { NamedAssertion } from "../loader/expectation_schema.ts";
import {
  attempt,
  cannotEvaluate,
  check,
  fail,
  holds,
  shorten,
  show,
  skip,
  StepEnd,
} from "../assertions/check.ts";
import { hasWildcard, parsePath, select, type Selection } from "../assertions/paths.ts";
import { isFreeForm } from "../assertions/protocol_fields.ts";
import { expandMessage, referenceIn } from "../assertions/variables.ts";
import type { StepContext } from "./context.ts";
import { checkEvents } from "./events.ts";
import { originOf } from "./origins.ts";

/** Checks an entry of `assertions`, or an `assertion` step. */
export function checkNamed(written: NamedAssertion, context: StepContext, place: Location): void {
  const { message, about, ...checks } = written;
  const named = context.expand(checks, place);
  // Inside `{{step.data}}`, a field called `status` is the agent's own and not the protocol's.
  const [, ...reference] = parsePath(referenceIn(written.source) ?? "") ?? [];
  const end = attempt(() => checkSource(named, isFreeForm(reference) ? reference : [], place));
  if (!end) return;
  if (named.or_skip) skip(named.or_skip, named.race, named.hint);
  context.putLast(originOf(about ?? written.source, context.scope));
  if (message === undefined) throw end;
  const words = shorten(expandMessage(message, context.scope), 600);
  throw new StepEnd("fail", { ...end.failure, message: words });
}

function checkSource(named: NamedAssertion, sourcePath: Path, place: Location): void {
  const { value, path } = subjectOf(named, sourcePath, place.at("path"));
  check(value, named.match, place.at("match"), path);
  if (named.stream) {
    if (!Array.isArray(value)) fail(place.at("stream"), `got no events: ${show(value, 200)}`);
    checkEvents(value, named.stream, place.at("stream"));
  }
  for (const name of ["any", "all", "none"] as const) {
    const quantifier = named[name];
    if (!quantifier) continue;
    const [pathAt, matchAt] = [place.at(name, "path"), place.at(name, "match")];
    const { found, gaps, deadEnd } = select(value, pathOf(quantifier.path, pathAt), path);
    if (name === "none") {
      if (deadEnd) cannotEvaluate(pathAt, describeDeadEnd(deadEnd), { actual: show(value) });
      const negated = { $not: quantifier.match };
      const hit = found.find((each) => !holds(each.value, negated, matchAt, each.path));
      if (!hit) continue;
      const more = { expected: "no match", actual: show(hit.value) };
      fail(matchAt, `got ${show(hit.value, 200)}`, more);
    }
    if (found.length === 0) fail(pathAt, "got nothing at this path", { actual: show(value) });
    if (name === "all") {
      for (const each of found) check(each.value, quantifier.match, matchAt, each.path);
      for (const gap of gaps) check(undefined, quantifier.match, matchAt, gap);
    } else if (!found.some((each) => holds(each.value, quantifier.match, matchAt, each.path))) {
      const values = found.map((each) => each.value);
      const more = { expected: show(quantifier.match), actual: show(values) };
      fail(matchAt, `got only ${show(values, 200)}`, more);
    }
  }
}

/** The value that `path` selects in the source, and the path that a failure should name. */
function subjectOf(
  named: NamedAssertion,
  sourcePath: Path,
  place: Location,
): { value: unknown; path: Path } {
  const path = pathOf(named.path ?? "", place);
  const { found, deadEnd } = select(named.source, path, sourcePath);
  if (deadEnd?.wrongType) fail(place, describeDeadEnd(deadEnd), { actual: show(named.source) });
  if (deadEnd) return { value: undefined, path: deadEnd.path };
  if (!hasWildcard(path)) return { value: found[0]?.value, path: [...sourcePath, ...path] };
  // `[*]` builds a new list, which has no place of its own in the source.
  const listPath = [...sourcePath, ...path].filter((key) => isFreeForm([key]));
  return { value: found.map(({ value }) => value), path: listPath };
}

/** The loader has checked a path's syntax, but not what a `{{reference}}` in it expands to. */
function pathOf(text: unknown, place: Location): Path {
  return parsePath(String(text)) ?? cannotEvaluate(place, `${show(text, 200)} is not a path`);
}

function describeDeadEnd({ path, wrongType }: NonNullable<Selection["deadEnd"]>): string {
  if (!wrongType) return `there is nothing at ${formatPath(path)}`;
  const wanted = typeof path.at(-1) === "number" ? "a list" : "an object";
  return `${formatPath(path.slice(0, -1))} is not ${wanted}`;
}
