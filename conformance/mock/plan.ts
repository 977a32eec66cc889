/** Turns a reply of a mock into what the agent server does. */

import { file } from "../../lib/client/file_part.ts";
import type { Part } from "../../lib/protocol/types.ts";
import type { Fault, Plan, State, Step } from "../../lib/server/agent/skill.ts";
import { besideScenario } from "../loader/files.ts";
import type { Location } from "../loader/source.ts";
import { type Action, actionsOf } from "./check_script.ts";
import type { RuleText, StepText } from "./schema.ts";

const STATES: Partial<Record<Action["key"], State>> = {
  progress: "WORKING",
  ask: "INPUT_REQUIRED",
  ask_auth: "AUTH_REQUIRED",
  fail: "FAILED",
  reject: "REJECTED",
  done: "COMPLETED",
};

function partsOf(content: StepText["say"] = [], place: Location): Part[] {
  return content.map((written) => {
    const { file: path, text, ...part } = typeof written === "string" ? { text: written } : written;
    if (path) return { ...file(besideScenario(path, place), part), ...part };
    // A `{{reference}}` in a scenario may have expanded to a number or a map.
    if (text === undefined) return part;
    return { ...part, text: typeof text === "string" ? text : JSON.stringify(text) };
  });
}

function faultOf({ key, step: { error, http } }: Action): Fault | undefined {
  if (key === "cut" || key === "hang") return { kind: key };
  if (key === "error") {
    return { kind: key, ...typeof error === "string" ? { name: error } : error! };
  }
  if (key === "http") return { kind: key, ...typeof http === "number" ? { status: http } : http! };
}

/** What a reply does. `delay` is how long to wait before an answer that makes no task. */
export function planOf(rule: RuleText, place: Location): { plan: Plan; delay: number } {
  const actions = actionsOf(rule);
  const first = actions.find(({ key }) => key !== "wait");
  const fault = first && faultOf(first);
  if (fault || first?.key === "direct") {
    const delay = actions.reduce(
      (sum, { key, step }) => sum + (key === "wait" ? step.wait! : 0),
      0,
    );
    return { delay, plan: fault ? { fault } : { reply: partsOf(first!.step.direct, place) } };
  }

  // Each reply has its own artifacts, so that a later turn does not replace those of an earlier one.
  const ids = new Map<string | undefined, string>();
  const chunks = actions.filter(({ key }) => key === "say");
  const lastChunks = new Map(chunks.map((action) => [action.step.artifact, action]));
  const steps = actions.flatMap((action): Step[] => {
    const { key, step } = action;
    if (key === "wait") return [{ pauseMs: step.wait! }];
    if (key === "cut") return [{ cut: true }];
    const state = STATES[key];
    if (state) return [{ state, say: partsOf(step[key] as StepText["say"], place) }];
    if (key !== "say") return [];
    const name = step.artifact;
    const append = ids.has(name);
    if (!append) ids.set(name, crypto.randomUUID());
    const [artifact, lastChunk] = [{ artifactId: ids.get(name)!, name }, lastChunks.get(name)];
    return [{ parts: partsOf(step.say, place), artifact, append, lastChunk: lastChunk === action }];
  });
  const { key: last } = actions.at(-1)!;
  const hasEnding = last === "hang" || (last !== "progress" && last in STATES);
  return { delay: 0, plan: { steps: hasEnding ? steps : [...steps, { state: "COMPLETED" }] } };
}
