/** `{{name}}` references and what they stand for. */

import type { SessionContext } from "../../lib/client/session/context.ts";
import { isObject, members } from "../../lib/protocol/json.ts";
import { hintFor } from "../loader/mistake.ts";
import type { Location } from "../loader/source.ts";
import { child, parsePath, valueAt } from "./paths.ts";
import { StepEnd } from "./check.ts";

const NAME = String.raw`\{\{\s*([\w$][\w$.*[\]-]*)\s*\}\}`;
const REFERENCES = new RegExp(String.raw`\\\{\{|${NAME}`, "g");
const ONLY_REFERENCE = new RegExp(`^${NAME}$`);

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

/** Text that expands to itself, for whoever writes scenario files. */
export function escapeReferences(text: string): string {
  return text.replaceAll("{{", "\\{{");
}

function lookUp(name: string, scope: Scope): unknown {
  const [head, ...rest] = parsePath(name) ?? [];
  for (const names of scope) {
    const value = names.has(name) ? names.get(name) : valueAt(names.get(String(head)), rest);
    if (value !== undefined && (names.has(name) || names.has(String(head)))) return value;
  }
  if (name === "$uuid") return crypto.randomUUID();
}

/** What the references in a text name, each followed by the values that hold it, innermost first. */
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

/**
 * Replaces the references in every string of a value. A string that is only a reference keeps the
 * type of what it names, and what is put in is never expanded again.
 *
 * @throws {StepEnd} If a reference names nothing.
 */
export function expand<T>(value: T, scope: Scope, place: Location): T {
  if (Array.isArray(value)) return value.map((each, i) => expand(each, scope, place.at(i))) as T;
  if (isObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, each]) => [key, expand(each, scope, place.at(key))]),
    ) as T;
  }
  if (typeof value !== "string" || !value.includes("{{")) return value;

  function resolve(name: string): unknown {
    const found = lookUp(name, scope);
    if (found !== undefined) return found;
    const message = `Cannot resolve {{${name}}}`;
    const hint = hintAbout(name, scope);
    throw new StepEnd("error", { message, hint, position: place.position() });
  }
  const only = referenceIn(value);
  if (only) return resolve(only) as T;
  return value.replace(REFERENCES, (_, name?: string) => {
    const found = name ? resolve(name) : "{{";
    return typeof found === "string" ? found : JSON.stringify(found);
  }) as T;
}

/** A document's variable, with the environment variables in it filled in where they are set. */
export function withEnvironment(value: unknown, environment: Names): unknown {
  if (typeof value !== "string") return value;
  return value.replace(
    REFERENCES,
    (all, name?: string) => name?.startsWith("env.") ? String(environment.get(name) ?? all) : all,
  );
}
