import { elements } from "../../lib/protocol/json.ts";
import type { Location } from "../loader/source.ts";
import type { NamedAssertion } from "../loader/step_schema.ts";
import { matches } from "../assertions/matcher.ts";
import { parsePath, reach, valueAt } from "../assertions/paths.ts";
import { attempt, check, fail, shorten, show, skip, StepEnd } from "../assertions/check.ts";
import type { StepContext } from "./context.ts";
import { checkEvents } from "./events.ts";
import { originOf } from "./origins.ts";

/** Checks an entry of `assertions`, or an `assertion` step. */
export function checkNamed(written: NamedAssertion, context: StepContext, place: Location): void {
  const named = context.expand(written, place);
  const end = attempt(() => checkSource(named, place));
  if (!end) return;
  if (named.or_skip) skip(named.or_skip, named.race);
  context.putLast(originOf(written.source, context.scope));
  if (named.message === undefined) throw end;
  throw new StepEnd("fail", { ...end.failure, message: shorten(String(named.message), 400) });
}

function checkSource(named: NamedAssertion, place: Location): void {
  const base = parsePath(named.path ?? "")!;
  const value = valueAt(named.source, base);
  // A path with `[*]` builds a new list, so a failure cannot point into the source.
  check(value, named.match, place.at("match"), named.path?.includes("[*]") ? [] : base);
  if (named.stream) checkEvents(elements(value), named.stream, place.at("stream"));
  for (const name of ["any", "all", "none"] as const) {
    if (!named[name]) continue;
    const { path, match } = named[name];
    const at = place.at(name, "match");
    const found = reach(value, parsePath(path)!);
    if (found.length === 0 && name !== "none") {
      fail(place.at(name, "path"), "got nothing at this path", { actual: show(value) });
    }
    const hit = found.find((each) => matches(each.value, match));
    if (name === "all") found.forEach((each) => check(each.value, match, at, each.path));
    else if (name === "none" && hit) {
      fail(at, `got ${show(hit.value, 200)}`, { expected: "no match", actual: show(hit.value) });
    } else if (name === "any" && !hit) {
      const values = found.map((each) => each.value);
      fail(at, `got only ${show(values, 200)}`, { expected: show(match), actual: show(values) });
    }
  }
}
