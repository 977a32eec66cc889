/** Decides which tool call each report is about. */
import { jsonEquals } from "../../protocol/json.ts";
import type { JsonObject } from "../../protocol/types.ts";
import type { ApprovalMarker, ToolMarker } from "./convention.ts";
import type { ToolStep } from "./step.ts";

/** The name of a call whose result came with an unknown id and no name. */
export const UNNAMED_TOOL = "(unnamed tool)";
/** The words with which frameworks report, as its result, that a denied call did not run. */
const REFUSAL = /\b(rejected|denied|declined|refused|not approved)\b/i;

/**
 * Gathers the reports on a turn's tool calls into one step for each call. An id does not settle
 * that: some agents send none, and some number their calls afresh for each request to the model.
 */
export class ToolCalls {
  /** The requests that this turn's message denied, until their calls are reported. */
  readonly denials: ApprovalMarker[] = [];
  readonly #earlier: () => ToolCalls | undefined;
  /** For each id, the calls that have not ended, and the latest call. */
  readonly #byId = new Map<string | undefined, ToolStep[]>();
  readonly #denied = new WeakSet<ToolStep>();
  /** The calls that were announced again after their result, as a repeat or as a new call. */
  readonly #announcedAgain = new WeakSet<ToolStep>();
  readonly #startTimes = new WeakMap<ToolStep, number>();

  /** `earlier` gives the calls of the task's previous turn, where an approved call began. */
  constructor(earlier: () => ToolCalls | undefined) {
    this.#earlier = earlier;
  }

  /** Takes a report, and returns the step that it begins or changes, if it tells anything new. */
  add(
    report: ToolMarker,
    { author, live }: { author?: string; live?: boolean },
  ): { step: ToolStep; isNew: boolean } | undefined {
    const { id, name, args, result, done } = report;
    const known = this.#find(report);
    const isNews = done && result !== undefined && !jsonEquals(known?.result, result);
    if (known?.done && !isNews) {
      if (!done && known.args) this.#announcedAgain.add(known);
      known.args ??= args;
      return undefined;
    }
    if (known && !this.#announcedAgain.has(known)) {
      return { step: this.#update(known, report), isNew: false };
    }

    const earlier = id ? this.#earlier() : undefined;
    const begun = known ?? (earlier && earlier.#find(report));
    // A task's history may repeat a result from its previous turn.
    if (begun?.done && done && jsonEquals(begun.result, result)) return undefined;
    author ??= begun?.author;
    const step: ToolStep = {
      kind: "tool",
      id,
      name: name ?? begun?.name ?? UNNAMED_TOOL,
      args: begun?.args,
      done: false,
      ...author && { author },
    };
    this.#byId.set(id, [...this.#byId.get(id)?.filter((call) => !call.done) ?? [], step]);
    if (live && !done) this.#startTimes.set(step, performance.now());
    if (this.#takeDenial(step)) this.#denied.add(step);
    return { step: this.#update(step, report), isNew: true };
  }

  /** Forgets a call, to free its memory. */
  forget(step: ToolStep): void {
    const rest = this.#byId.get(step.id)?.filter((call) => call !== step) ?? [];
    if (rest.length > 0) this.#byId.set(step.id, rest);
    else this.#byId.delete(step.id);
  }

  #find({ id, name, args, done }: ToolMarker): ToolStep | undefined {
    const fits = (call: ToolStep): boolean =>
      (name ?? call.name) === call.name && !contradicts(call.args, args);
    const sameId = id ? this.#byId.get(id)?.filter(fits) ?? [] : [];
    if (sameId.length > 0 || !done) return sameId.find((call) => !call.done) ?? sameId.at(-1);
    // Where the call or its result has no id, the result is that of the oldest call of its tool.
    for (const calls of id ? [this.#byId.get(undefined) ?? []] : this.#byId.values()) {
      const open = calls.find((call) => !call.done && fits(call));
      if (open) return open;
    }
  }

  #update(step: ToolStep, { args, result, done, denied }: ToolMarker): ToolStep {
    step.args = args ?? step.args;
    // An agent may run a tool although it was denied, and then its result is no refusal.
    denied ||= this.#denied.has(step) &&
      (result === undefined || REFUSAL.test(JSON.stringify(result)));
    if (!done && !denied) return step;
    Object.assign(step, { done: true, result });
    if (denied) step.denied = true;
    else delete step.denied;
    const started = this.#startTimes.get(step);
    if (started !== undefined) step.duration = performance.now() - started;
    return step;
  }

  /** Whether a call is one that the user has just denied. Each denial matches one call. */
  #takeDenial({ id, name }: ToolStep): boolean {
    const index = this.denials.findIndex((it) => it.callId ? it.callId === id : it.name === name);
    return index >= 0 && this.denials.splice(index, 1).length > 0;
  }
}

/** Whether later arguments differ from earlier ones, other than by adding to them. */
function contradicts(earlier: JsonObject = {}, later: JsonObject = {}): boolean {
  return Object.keys(earlier).some((key) => key in later && !jsonEquals(earlier[key], later[key]));
}
