/** `{{name}}` references and what they stand for. */

import type { SessionContext } from "../../lib/client/session/context.ts";
import { isObject, members, type Path } from "../../lib/protocol/json.ts";
import { cut } from "../../lib/protocol/secrets.ts";
import { formatSize } from "../../lib/protocol/units.ts";
import { weightOf } from "../../lib/protocol/weight.ts";
import { hintFor } from "../loader/mistake.ts";
import type { Location } from "../loader/source.ts";
import { metered } from "../../lib/protocol/metered.ts";
import { child, parsePath, valueAt } from "./paths.ts";
import { StepEnd } from "./check.ts";

const NAME = String.raw`\{\{\s*([\p{L}\w$][\p{L}\w$.*[\]\-]*)\s*\}\}`;
/** A reference, or the escape `\{{`. */
const REFERENCES = new RegExp(String.raw`\\\{\{|${NAME}`, "gu");
const ONLY_REFERENCE = new RegExp(`^${NAME}$`, "u");

/** `{{$idLike.a.b}}` is a new id of the same form as `{{a.b}}`. */
const ID_LIKE = "$idLike.";

/** How deep variables may refer to other variables, and how large one may become. */
const [MAX_CHAIN, MAX_EXPANSION] = [32, 16 * 2 ** 20];

/** Named values. A `Map` will do. */
export interface Names {
  has(name: string): boolean;
  get(name: string): unknown;
  keys(): Iterable<string>;
}

/** The names that a test can refer to. Where two hold the same name, the earlier counts. */
export type Scope = readonly Names[];

/** The names `env.NAME`, which are read only if the session may read variables. */
export function environmentOf(session: SessionContext): Names {
  const has = (name: string): boolean => /^env\../.test(name);
  return {
    has,
    get: (name) => has(name) ? session.readVariable(name.slice("env.".length)) : undefined,
    keys: () => [],
  };
}

/** Whether a value is text with a reference in it. */
export function hasReference(value: unknown): boolean {
  return typeof value === "string" && value.matchAll(REFERENCES).some(([, name]) => name);
}

/** The name in a text that is one reference and nothing else. */
export function referenceIn(value: unknown): string | undefined {
  return typeof value === "string" ? ONLY_REFERENCE.exec(value)?.[1] : undefined;
}

/** Escapes text for a scenario file, so that any `{{` in it is not read as a reference. */
export function escapeReferences(text: string): string {
  return text.replaceAll("{{", "\\{{");
}

function lookUp(name: string, scope: Scope): unknown {
  const [head, ...rest] = parsePath(name) ?? [];
  for (const names of scope) {
    // A name may itself have dots in it, as `--var a.b=1` and `env.NAME` do.
    const value = names.has(name) ? names.get(name) : valueAt(names.get(String(head)), rest);
    if (value !== undefined) return value;
  }
  if (name === "$uuid") return crypto.randomUUID();
  const id = name.startsWith(ID_LIKE) ? lookUp(name.slice(ID_LIKE.length), scope) : undefined;
  return typeof id === "string" ? idLike(id) : undefined;
}

/** An id of the same form as another, which nothing is likely to have. */
function idLike(id: string): string {
  const random = (below: number): number => Math.floor(Math.random() * below);
  const end = id.slice(-12);
  // A short id may be a counter, in which other digits could name someone else's task.
  if (id.length < 20 || !/\d/.test(end)) return `${id}${1e8 + random(9e8)}`;
  return id.slice(0, -12) + end.replace(/\d/g, (digit) => `${(+digit + 1 + random(9)) % 10}`);
}

/** Text for a failure, with its references replaced. One that names nothing reads "nothing". */
export function expandMessage(text: string, scope: Scope): string {
  const filled = fillIn(text, (name) => {
    const value = lookUp(name, scope) ?? "nothing";
    return cut(typeof value === "string" ? value : JSON.stringify(value), 200);
  });
  return String(filled);
}

/**
 * The values that the references in a text name. `{{a.b}}` gives the value of `a.b`, then of `a`.
 */
export function referredTo(text: string, scope: Scope): unknown[] {
  return [...text.matchAll(REFERENCES)].flatMap(([, name = ""]) =>
    [...name.matchAll(/[.[]|$/g)].reverse().map(({ index }) => lookUp(name.slice(0, index), scope))
  );
}

function hintAbout(name: string, scope: Scope): string | undefined {
  if (name.startsWith("env.")) return `set the environment variable ${name.slice("env.".length)}`;
  const [head, member] = name.split(".");
  const owner = scope.find((names) => names.has(head))?.get(head);
  if (owner === undefined) return hintFor(head, scope.flatMap((names) => [...names.keys()]));
  if (member && child(owner, member) === undefined) {
    return hintFor(member, Object.keys(members(owner)));
  }
}

/** A reference that cannot be resolved. `expand` reports it at the place where it was used. */
function unresolved(message: string, hint?: string): never {
  throw new StepEnd("error", { message, hint });
}

function resolve(name: string, scope: Scope): unknown {
  const found = lookUp(name, scope);
  if (found !== undefined) return found;
  unresolved(`Cannot resolve {{${name}}}`, hintAbout(name, scope));
}

/** A copy of a value with each of its strings replaced. Keys are left as they are. */
function mapStrings(
  value: unknown,
  replace: (text: string, path: Path) => unknown,
  path: Path = [],
): unknown {
  if (typeof value === "string") return replace(value, path);
  if (Array.isArray(value)) return value.map((each, i) => mapStrings(each, replace, [...path, i]));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, mapStrings(each, replace, [...path, key])]),
  );
}

function fillIn(text: string, valueOf: (name: string) => unknown): unknown {
  if (!text.includes("{{")) return text;
  const only = referenceIn(text);
  if (only) return valueOf(only);
  return text.replace(REFERENCES, (_, name?: string) => {
    const found = name ? valueOf(name) : "{{";
    return typeof found === "string" ? found : JSON.stringify(found);
  });
}

/**
 * Replaces the references in every string of a value. A string that is only a reference keeps the
 * type of what it names. What is put in is not expanded again, so an agent's text stays text.
 *
 * @throws {StepEnd} If a reference names nothing, or all that is put in is larger than `maxSize`.
 */
export function expand<T>(value: T, scope: Scope, place: Location, maxSize?: number): T {
  let size = 0;
  function valueOf(name: string): unknown {
    const found = resolve(name, scope);
    if (maxSize === undefined || (size += weightOf(found, maxSize)) <= maxSize) return found;
    unresolved(`Cannot resolve {{${name}}}: the step expands to over ${formatSize(maxSize)}`);
  }
  return mapStrings(value, (text, path) => {
    try {
      return text.includes("{{") ? metered(() => fillIn(text, valueOf)) : text;
    } catch (error) {
      if (!(error instanceof StepEnd)) throw error;
      throw new StepEnd("error", { ...error.failure, position: place.at(...path).position() });
    }
  }) as T;
}

/**
 * The `variables` of a file, for one run of a test. They may refer to each other and to anything
 * else in the scope, and are expanded when they are used.
 */
export function fileVariables(written: ReadonlyMap<string, unknown>, scope: () => Scope): Names {
  /** A variable with `{{$uuid}}` in it keeps its first value, so that steps can share an id. */
  const fixed = new Map<string, unknown>();
  /** The variables that are being expanded, outermost first. */
  const chain: string[] = [];
  let size = 0;

  function get(name: string): unknown {
    if (fixed.has(name) || !written.has(name)) return fixed.get(name);
    if (chain.includes(name) || chain.length === MAX_CHAIN) {
      const fault = chain.includes(name) ? "refers to itself" : `is over ${MAX_CHAIN} deep`;
      unresolved(`Cannot resolve a variable that ${fault}: ${[...chain, name].join(" → ")}`);
    }
    if (chain.length === 0) size = 0;
    let random = false;
    function valueOf(reference: string): unknown {
      random ||= reference === "$uuid";
      const value = resolve(reference, scope());
      // Each reference costs something, so that a great many empty ones are refused quickly too.
      if ((size += JSON.stringify(value).length + 100) <= MAX_EXPANSION) return value;
      unresolved(`Cannot resolve {{${chain[0]}}}: it expands to over ${formatSize(MAX_EXPANSION)}`);
    }
    chain.push(name);
    try {
      const value = mapStrings(written.get(name), (text) => fillIn(text, valueOf));
      if (random) fixed.set(name, value);
      return value;
    } finally {
      chain.pop();
    }
  }
  return { has: (name) => written.has(name), get, keys: () => written.keys() };
}
