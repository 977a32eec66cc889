/** The steps that the comparisons of a card's parts share. */
import { jsonEquals } from "../../lib/protocol/json.ts";
import type { CardChange } from "./types.ts";

/** What to make of an entry that is new, gone or in both. */
export interface Verdicts<T> {
  added?(subject: string, entry: T): CardChange;
  removed?(subject: string): CardChange;
  kept?(subject: string, old: T, next: T): CardChange[];
}

/** Something that callers may rely on has gone. */
export function lost(subject: string): CardChange {
  return { subject, change: "is gone", breaking: true };
}

/** Something is new, and callers are free to ignore it. */
export function gained(subject: string): CardChange {
  return { subject, change: "is new", breaking: false };
}

/** Compares two maps by their keys. By default a lost entry is breaking, and a new one is not. */
export function compareKeyed<K, T>(
  old: Map<K, T>,
  next: Map<K, T>,
  subjectOf: (key: K) => string,
  { added = gained, removed = lost, kept = () => [] }: Verdicts<T> = {},
): CardChange[] {
  return [
    ...[...old].flatMap(([key, entry]) =>
      next.has(key) ? kept(subjectOf(key), entry, next.get(key)!) : removed(subjectOf(key))
    ),
    ...[...next].flatMap(([key, entry]) => old.has(key) ? [] : added(subjectOf(key), entry)),
  ];
}

/** A harmless change for each of some fields that has another value. `owner` may be empty. */
export function edits(
  owner: string,
  old: Record<string, unknown>,
  next: Record<string, unknown>,
  fields: string[],
): CardChange[] {
  return fields.filter((field) => !jsonEquals(old[field] ?? "", next[field] ?? "")).map((
    field,
  ) => ({
    subject: owner ? `${owner}: ${field}` : field,
    change: "has changed",
    breaking: false,
    old: old[field] ?? null,
    new: next[field] ?? null,
  }));
}
