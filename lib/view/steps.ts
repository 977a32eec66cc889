/** Thoughts, tool calls and approvals as text. */
import type { Decision, Marker, Place } from "../client/steps/convention.ts";
import { authorOf, placeOf, readMetadata, readPart } from "../client/steps/markers.ts";
import type { Approval, Step, ToolStep } from "../client/steps/step.ts";
import { cut } from "../protocol/secrets.ts";
import type { Artifact, JsonObject, Message, Part, StreamResponse } from "../protocol/types.ts";
import { formatDuration } from "../protocol/units.ts";
import { clip, oneLine } from "./text.ts";

/** How many columns are shown of a name, of arguments or a result, and of a thought. */
const [MAX_NAME, MAX_VALUE, MAX_THOUGHT] = [60, 160, 1000];
/** Someone who approves a call should see its arguments, so they are rarely shortened. */
const MAX_APPROVED_VALUE = 4000;

/** The lines for a step: a thought or a note, or a tool's call and then its result. */
export function stepLines(step: Step): string[] {
  if (step.kind !== "tool") return [textLine(step)];
  return [callLine(step), resultLine(step)].filter((line) => line !== undefined);
}

/** `· fx_worker thinks: The user wants a conversion`, or `· Reading the timetable`. */
export function textLine(
  { kind, text, author }: { kind: string; text: string; author?: string },
): string {
  const who = author ? shorten(author, MAX_NAME) : "";
  if (kind !== "thought") return `· ${who && `${who}: `}${oneLine(text)}`;
  return `· ${who ? `${who} thinks` : "thinking"}: ${shorten(text, MAX_THOUGHT)}`;
}

/** `→ convert {"amount": 100}`. There is none if only the result was reported. */
export function callLine({ name, args, done }: Partial<ToolStep>): string | undefined {
  return done && !args ? undefined : `→ ${toolText(name, args, MAX_VALUE)}`;
}

/** `← convert {"amount": 90}  3 ms`. There is none until the call has ended. */
export function resultLine(step: Partial<ToolStep>): string | undefined {
  const { name, result, done, denied, duration } = step;
  if (!done) return undefined;
  if (denied) return `← ${toolText(name, undefined, 0)} was denied`;
  const time = duration === undefined ? "" : `  ${formatDuration(duration)}`;
  return `← ${toolText(name, result, MAX_VALUE)}${time}`;
}

/** `Approve book_seat {"seat": "14A"}?` */
export function approvalLine({ name, args }: Approval): string {
  return `${["Approve", toolText(name, args, MAX_APPROVED_VALUE)].join(" ").trim()}?`;
}

/** `Approved book_seat`, `Denied book_seat` or `Answered book_seat with "2B"`. */
export function decisionLine({ approved, value }: Decision, requests: Approval[]): string {
  const names = shorten(requests.flatMap(({ name }) => name ?? []).join(", "), MAX_VALUE);
  const words = value === undefined
    ? [approved ? "Approved" : "Denied", names]
    : ["Answered", names, toolText("with", value, MAX_APPROVED_VALUE)];
  return words.filter(Boolean).join(" ");
}

/** A line for each step that a part is marked as, or `undefined` if it is part of the answer. */
export function partLabels(part: Part, place: Place): string[] | undefined {
  const marked = readPart(part, place);
  return marked && labelsOf(marked.markers, marked.author);
}

/** A line for each step that some metadata reports without any part. */
export function metadataLabels(place: Place): string[] {
  const labels: string[] = [];
  readMetadata(place, ({ markers = [] }) => labels.push(...labelsOf(markers, authorOf(place))));
  return labels;
}

/** A line for each step in an event, or in a whole task. */
export function eventLabels(
  { task, message, statusUpdate, artifactUpdate }: StreamResponse,
): string[] {
  function labels(holder?: Message | Artifact, metadata?: JsonObject): string[] {
    const place = placeOf(holder, metadata, task?.metadata);
    const marked = holder?.parts.flatMap((part) => partLabels(part, place) ?? []) ?? [];
    return [...marked, ...metadataLabels(place)];
  }
  if (statusUpdate) return labels(statusUpdate.status.message, statusUpdate.metadata);
  if (artifactUpdate) return labels(artifactUpdate.artifact, artifactUpdate.metadata);
  if (!task) return labels(message);
  const said = task.history?.filter(({ role }) => role !== "ROLE_USER") ?? [];
  return [...said, ...task.artifacts ?? [], task.status.message].flatMap((it) => labels(it));
}

function labelsOf(markers: Marker[], author: string | undefined): string[] {
  const asks = markers.some(({ kind }) => kind === "approval");
  const by = author ? `${shorten(author, MAX_NAME)} ` : "";
  return markers.flatMap((marker) => {
    if (marker.kind === "decided" || marker.kind === "unreported") return [];
    if (marker.kind === "approval") {
      return approvalLine(
        marker.name || marker.args ? marker : { ...marker, args: marker.question },
      );
    }
    if (marker.kind !== "tool") return textLine({ ...marker, author });
    return asks ? [] : by + (resultLine(marker) ?? callLine(marker));
  });
}

function toolText(name: string | undefined, value: unknown, width: number): string {
  const json = value === undefined ? "" : shorten(spacedJson(value, 8 * width), width);
  return [shorten(name ?? "", MAX_NAME), json].filter(Boolean).join(" ");
}

/** The start of a value's JSON on one line, with a space after each colon and comma. */
function spacedJson(value: unknown, length: number): string {
  const indented = cut(JSON.stringify(value, null, 1), length);
  return indented.replace(/(?<=[[{])\n *|\n *(?=[\]}])/g, "").replace(/\n */g, " ");
}

function shorten(text: string, width: number): string {
  return clip(oneLine(cut(text, 8 * width)), width);
}
