/** Checks on a list of events, from a stream, a recording or a webhook. */

import { isObject, jsonEquals, members } from "../../lib/protocol/json.ts";
import { phaseOf } from "../../lib/protocol/states.ts";
import type { TaskState } from "../../lib/protocol/types.ts";
import { count } from "../../lib/view/text.ts";
import type { Location } from "../loader/source.ts";
import type { ExpectStream, StreamChecks } from "../loader/expectation_schema.ts";
import { valueAt } from "../assertions/paths.ts";
import { check, fail, holds, show } from "../assertions/check.ts";

/** The key of each kind of event on the wire, and the snake_case name that ACTS also allows. */
const KINDS = Object.entries({
  task: "task",
  message: "message",
  statusUpdate: "status_update",
  artifactUpdate: "artifact_update",
});

/**
 * An event as assertions see it. They may name its kind in either spelling (`statusUpdate`,
 * `status_update`), or name the fields of its payload directly (`status`).
 */
export function eventView(event: unknown): unknown {
  if (!isObject(event)) return event;
  const [kind, alias] = KINDS.find(([kind]) => isObject(event[kind])) ?? [];
  return kind ? { ...members(event[kind]), ...event, [alias!]: event[kind] } : event;
}

/** The state that an event or a task reports, with or without a JSON-RPC envelope around it. */
export function stateIn(event: unknown): TaskState | undefined {
  return valueAt(eventView(members(event).result ?? event), ["status", "state"]) as TaskState;
}

/** The id of the task that an event or a task is about. */
export function taskIdIn(event: unknown): string | undefined {
  const { id, taskId = id } = members(eventView(members(event).result ?? event));
  return typeof taskId === "string" ? taskId : undefined;
}

/** The events in a few words each, such as `task SUBMITTED, artifactUpdate`. */
function outline(events: readonly unknown[]): string {
  const words = events.slice(0, 12).map((event) => {
    const kind = Object.keys(members(members(event).result ?? event)).join("+");
    return `${kind} ${String(stateIn(event) ?? "").replace("TASK_STATE_", "")}`.trim();
  });
  return events.length > words.length ? `${words.join(", ")}, …` : words.join(", ");
}

function describeEvents(events: readonly unknown[]): string {
  if (events.length === 0) return "no events";
  return `${count(events.length, "event")}: ${outline(events)}`;
}

/** Whether the checks ask for an event that has not arrived yet. */
export function awaitsMore(
  events: readonly unknown[],
  checks: StreamChecks,
  place: Location,
): boolean {
  return events.length < (checks.min_count ?? 0) ||
    (checks.events ?? []).some(({ description: _, index, match, ...assertion }, position) =>
      index === undefined && match === "any_position"
        ? !events.some((event) => holds(eventView(event), assertion, place.at("events", position)))
        : events.length <= (index ?? position)
    );
}

/** Whether the checks say that there may be no events. Most checks would pass on none. */
function allowsNoEvents({ min_count, max_count }: StreamChecks): boolean {
  return min_count === 0 || max_count === 0;
}

/** Checks events as `expect_stream` does. */
export function checkEvents(
  events: readonly unknown[],
  checks: StreamChecks,
  place: Location,
): void {
  const { min_count: min = 0, max_count: max = Infinity } = checks;

  function refuse(
    at: Location,
    expected: string,
    message = `got ${describeEvents(events)}`,
  ): never {
    fail(at, message, { expected, actual: show(events), path: "$.events" });
  }
  function checkOne(index: number, assertion: unknown, at: Location): void {
    if (index < 0 || index >= events.length) refuse(at, show(assertion));
    check(eventView(events[index]), assertion, at, ["events", index]);
  }

  if (events.length < min) refuse(place.at("min_count"), `at least ${min} events`);
  if (events.length === 0 && !allowsNoEvents(checks)) refuse(place, "at least 1 event");
  if (events.length > max) refuse(place.at("max_count"), `at most ${max} events`);
  if (checks.ordering?.length && !isMonotonic(events)) {
    refuse(place.at("ordering"), "no return to SUBMITTED, and no change once ended");
  }
  checks.events?.forEach(({ description: _, index, match, ...assertion }, position) => {
    const at = place.at("events", position);
    if (index !== undefined || match !== "any_position") checkOne(index ?? position, assertion, at);
    else if (!events.some((event) => holds(eventView(event), assertion, at))) {
      refuse(at, show(assertion), `no event matches; got ${describeEvents(events)}`);
    }
  });
  if (checks.each_event !== undefined) {
    const indexes = events.length > 0 ? events.keys() : [0];
    for (const index of indexes) checkOne(index, checks.each_event, place.at("each_event"));
  }
  if (checks.final_event !== undefined) {
    checkOne(events.length - 1, checks.final_event, place.at("final_event"));
  }
}

function isMonotonic(events: readonly unknown[]): boolean {
  const states = events.map(stateIn).filter((state) => state !== undefined);
  return states.slice(1).every((state, index) =>
    state === states[index] ||
    (state !== "TASK_STATE_SUBMITTED" && phaseOf(states[index]) !== "ended")
  );
}

/**
 * Checks that several streams of one task carry the same updates. The first event of each is a
 * snapshot of the task when that stream opened, so it is not compared, and a stream that opened
 * later may lack the earliest updates.
 */
export function checkSameEvents(streams: readonly unknown[][], place: Location): void {
  const [longest, ...others] = streams.map((events) => events.slice(1))
    .sort((a, b) => b.length - a.length);
  for (const updates of others) {
    if (jsonEquals(updates, longest.slice(longest.length - updates.length))) continue;
    const message = `one stream got ${describeEvents(longest)}; another got ${
      describeEvents(updates)
    }`;
    fail(place, message, { expected: show(longest), actual: show(updates), path: "$.events" });
  }
}

/**
 * Fails if no event matches `until`, unless the stream closed and has other checks to pass. `until`
 * only says when to hang up, but alone it reads like an expectation, and so must hold like one.
 */
export function checkUntil(
  events: readonly unknown[],
  { until, grace_ms: _, timeout_ms: __, ...others }: ExpectStream,
  stalled: boolean,
  place: Location,
): void {
  if (until === undefined || (!stalled && Object.keys(others).length > 0)) return;
  const at = place.at("until");
  if (events.some((event) => holds(eventView(event), until, at))) return;
  const more = { expected: show(until), actual: show(events), path: "$.events" };
  fail(at, `no event matches; got ${describeEvents(events)}`, more);
}
