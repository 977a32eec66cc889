/** Applies the table of conventions to the parts of an event. Nothing here keeps any state. */
import type { Artifact, JsonObject, Message, Part, Task } from "../../protocol/types.ts";
import { type Convention, type Facts, type Marker, type Place, textOf } from "./convention.ts";
import { CONVENTIONS } from "./conventions.ts";

/** A part that is not part of the answer, as its framework's convention reads it. */
export interface MarkedPart {
  markers: Marker[];
  convention: Convention;
  author?: string;
}

const NO_METADATA: JsonObject = Object.freeze({});

/** The place of a message's or an artifact's parts, given the metadata of the event around it. */
export function placeOf(
  holder: Message | Artifact | undefined,
  eventMetadata?: JsonObject,
  taskMetadata?: JsonObject,
): Place {
  const artifact = holder && "artifactId" in holder ? holder : undefined;
  return { metadata: merged(eventMetadata, holder?.metadata), artifact, taskMetadata };
}

function merged(outer: JsonObject | undefined, inner: JsonObject | undefined): JsonObject {
  return outer && inner && outer !== NO_METADATA
    ? { ...outer, ...inner }
    : inner ?? outer ?? NO_METADATA;
}

const MARKER_KEYS = new Set(CONVENTIONS.flatMap(({ keys = [] }) => keys));

/** Whether some metadata has a key that may make text a step. */
export function hasMarkerKey(metadata: JsonObject | undefined): boolean {
  for (const key in metadata) if (MARKER_KEYS.has(key)) return true;
  return false;
}

const MARKER_IDS = CONVENTIONS.flatMap(({ artifactIds }) => artifactIds ?? []);

function hasMarkerId(artifact: Artifact | undefined): boolean {
  return artifact !== undefined && MARKER_IDS.some((ids) => ids.test(artifact.artifactId));
}

/**
 * Whether a message or an artifact is one text part with no marker. Nearly every event of a long
 * stream is, and this check is far cheaper than asking each convention.
 */
export function isPlainText(
  { parts, metadata }: Message | Artifact,
  eventMetadata?: JsonObject,
): boolean {
  return parts.length === 1 && parts[0].text !== undefined && !hasMarkerKey(parts[0].metadata) &&
    !hasMarkerKey(metadata) && !hasMarkerKey(eventMetadata);
}

/** What a part is marked as, or `undefined` if it is part of the answer. */
export function readPart(part: Part, around: Place): MarkedPart | undefined {
  const place = part.metadata
    ? { ...around, metadata: merged(around.metadata, part.metadata) }
    : around;

  const hasMetadata = place.metadata !== NO_METADATA || place.taskMetadata !== undefined;
  if (!hasMetadata && part.data === undefined && !hasMarkerId(place.artifact)) return undefined;
  for (const convention of CONVENTIONS) {
    const markers = convention.readPart?.(part, place);
    if (markers) return { markers, convention, author: authorOf(place) };
  }
}

/** Calls `take` with what each convention finds in the metadata at a place. */
export function readMetadata(
  place: Place,
  take: (facts: Facts, convention: Convention) => void,
): void {
  if (place.metadata === NO_METADATA && !place.artifact?.name) return;
  for (const convention of CONVENTIONS) {
    const facts = convention.readMetadata?.(place);
    if (facts) take(facts, convention);
  }
}

const AUTHOR_KEYS = CONVENTIONS.flatMap(({ authorKey }) => authorKey ?? []);

/** The agent or sub-agent that the metadata at a place names. */
export function authorOf({ metadata }: Place): string | undefined {
  if (metadata === NO_METADATA) return undefined;
  for (const key of AUTHOR_KEYS) if (metadata[key]) return textOf(metadata[key]);
}

/**
 * A message or an artifact with only the parts that belong to the answer. It is the same object if
 * no part is marked, and `undefined` if all are.
 */
export function withoutMarked<T extends Message | Artifact>(
  holder: T,
  place: Place,
): T | undefined {
  const parts = holder.parts.filter((part) => !readPart(part, place));
  if (parts.length === holder.parts.length) return holder;
  return parts.length > 0 ? { ...holder, parts } : undefined;
}

/**
 * A task with only the parts that belong to the answer. It is the same object if none is marked.
 */
export function taskWithoutMarked(task: Task): Task {
  let changed = false;
  function keep<T extends Message | Artifact>(holder: T): T[] {
    if ("role" in holder && holder.role === "ROLE_USER") return [holder];
    const kept = withoutMarked(holder, placeOf(holder, undefined, task.metadata));
    changed ||= kept !== holder;
    return kept ? [kept] : [];
  }
  const artifacts = task.artifacts?.flatMap(keep);
  const history = task.history?.flatMap(keep);
  const [message] = task.status.message ? keep(task.status.message) : [];
  return changed ? { ...task, artifacts, history, status: { ...task.status, message } } : task;
}
