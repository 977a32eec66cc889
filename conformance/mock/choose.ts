/** Finds the reply that fits a message or, failing that, the one that comes nearest. */

import { messageOf } from "../../lib/protocol/error.ts";
import { excerpt, formatPath, isObject } from "../../lib/protocol/json.ts";
import { count } from "../../lib/view/text.ts";
import { evaluate } from "../assertions/matcher.ts";
import type { Mismatch } from "../assertions/mismatch.ts";
import type { Location } from "../loader/source.ts";
import { checkRule, readFromCode } from "./check_script.ts";
import { ruleSchema, type RuleText, type ScriptText } from "./schema.ts";
import type { ReceivedMessage } from "./types.ts";

/** A list of replies, with where it is written. */
export interface Replies {
  list: ScriptText["replies"];
  place: Location;
}

/** Why a message has no answer. */
export interface NoFit {
  problem: string;
  nearest?: { place: Location; reason: string; isAtFault?: boolean };
}

/** A reply that was passed over. It has no `when` if it fits but is used up. */
interface Miss {
  place: Location;
  reason(): string;
  when?: object;
}

/** How much of a text is compared in order to find the nearest reply. */
const COMPARED_LENGTH = 10_000;

/** Chooses replies, and counts how often each has been used. */
export class Chooser {
  readonly #uses = new WeakMap<RuleText, number>();

  /** The first reply that fits, with its place; or why there is none. */
  async choose(
    message: ReceivedMessage,
    { list, place: listPlace }: Replies,
  ): Promise<{ rule: RuleText; place: Location } | NoFit> {
    const misses: Miss[] = [];
    for (const [index, reply] of list.entries()) {
      const place = listPlace.at(index);
      try {
        const rule = typeof reply === "function" ? ruleFrom(await reply(message)) : reply;
        if (!rule || (typeof rule.when === "function" && !await rule.when(message))) continue;
        const found = isObject(rule.when) ? evaluate(message, rule.when) : undefined;
        const uses = this.#uses.get(rule) ?? 0;
        if (found) {
          const at = place.at("when", ...found.at);
          // To try the next reply would be to take "cannot tell" for "no".
          if (found.problem && found.problem.kind !== "value") {
            const { reason, hint } = found.problem;
            const nearest = {
              place: at,
              reason: hint ? `${reason}; ${hint}` : reason,
              isAtFault: true,
            };
            return { problem: "cannot evaluate a reply's when", nearest };
          }
          misses.push({ place: at, reason: () => describe(found), when: rule.when as object });
        } else if (uses >= (rule.times ?? Infinity)) {
          const reason = (): string => `it fits, but has been used ${count(uses, "time")} already`;
          misses.push({ place: place.at("times"), reason });
        } else {
          this.#uses.set(rule, uses + 1);
          return { rule, place };
        }
      } catch (error) {
        return {
          problem: "has a reply that failed",
          nearest: { place, reason: messageOf(error), isAtFault: true },
        };
      }
    }
    return { problem: "has no reply that fits", nearest: nearestOf(misses, message) };
  }
}

function ruleFrom(given: unknown): RuleText | undefined {
  if (given === undefined) return undefined;
  const written = typeof given === "string" ? { say: given } : given;
  const rule = readFromCode(ruleSchema, written, checkRule);
  if (rule.times === undefined) return rule;
  throw new Error('a function cannot return "times", since it makes a new reply for each message');
}

function describe({ path, expected, actual }: Mismatch): string {
  const name = formatPath(path).slice(2) || "the message";
  return `it wants ${name} to be ${excerpt(expected, 200)}, and got ${excerpt(actual, 200)}`;
}

/** A reply that is used up, or else the one whose `when` is most like the message. */
function nearestOf(misses: Miss[], message: ReceivedMessage): NoFit["nearest"] {
  const given = new Map(Object.entries(message).map(([key, value]) => [key, pairsIn(value)]));
  /** From 0 to 1: for each key of `when`, whether it holds, or else how alike the two texts are. */
  function nearness(when: object): number {
    const scores = Object.entries(when).map(([key, assertion]) => {
      if (!evaluate(message, { [key]: assertion })) return 1;
      const wanted = pairsIn(assertion);
      return wanted.intersection(given.get(key) ?? new Set()).size / (wanted.size + 1);
    });
    return scores.reduce((sum, score) => sum + score, 0) / scores.length;
  }
  const scored = misses.map((it) => ({ ...it, score: it.when ? nearness(it.when) : Infinity }));
  const best = scored.reduce((best, it) => it.score > best.score ? it : best, scored[0]);
  return best && { place: best.place, reason: best.reason() };
}

/** The pairs of neighbouring characters in the texts and numbers that a value holds. */
function pairsIn(value: unknown): Set<string> {
  const leaves = (it: unknown): string[] =>
    isObject(it) || Array.isArray(it) ? Object.values(it).flatMap(leaves) : [String(it ?? "")];
  const text = leaves(value).join(" ").slice(0, COMPARED_LENGTH).toLowerCase();
  const pairs = new Set<string>();
  for (let at = 0; at < text.length - 1; at++) pairs.add(text.slice(at, at + 2));
  return pairs;
}
