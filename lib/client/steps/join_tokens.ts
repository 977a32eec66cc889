/** Makes a task's history readable when the agent sent each token as a status message. */
import type { Message } from "../../protocol/types.ts";
import { beginsWith } from "../tasks/join_pieces.ts";
import { authorOf, placeOf, readPart } from "./markers.ts";
import type { TextStep } from "./step.ts";
import { TextSteps } from "./text_steps.ts";

/** Messages in a row that each hold one piece of text, of one kind and by one author. */
interface Run {
  kind?: string;
  author?: string;
  messages: Message[];
}

/**
 * A history with one message for each text that came in tokens. That message is left out if the
 * whole text is in another, or in one of `later`.
 */
export function joinTokens(history: Message[], later: Message[]): Message[] {
  const runs: Run[] = [];
  for (const message of history) {
    const [kind, author, last] = [kindOf(message), authorOf(placeOf(message)), runs.at(-1)];
    if (kind && last?.kind === kind && last.author === author) last.messages.push(message);
    else runs.push({ kind, author, messages: [message] });
  }
  const tokenRuns = new Set(runs.filter(isTokens));
  const whole = new Set(
    runs.flatMap((run) => tokenRuns.has(run) ? [] : run.messages).concat(later)
      .flatMap(({ role, parts }) => role === "ROLE_USER" ? [] : parts)
      .map(({ text }) => text?.trim()),
  );
  return runs.flatMap((run) =>
    tokenRuns.has(run) ? joined(run).filter((it) => !whole.has(textOf(it).trim())) : run.messages
  );
}

/** What a message of one piece of text is marked as. Any other message has no kind. */
function kindOf(message: Message): string | undefined {
  const { role, parts } = message;
  if (role === "ROLE_USER" || parts.length !== 1 || parts[0].text === undefined) return undefined;
  const markers = readPart(parts[0], placeOf(message))?.markers;
  if (!markers) return "unmarked";
  return markers.length === 1 && "text" in markers[0] ? markers[0].kind : undefined;
}

/** Tokens show by a space at an end, or by repeating the text so far. Whole notes do neither. */
function isTokens({ messages }: Run): boolean {
  const texts = messages.map(textOf);
  return texts.slice(1).some((text, i) =>
    text.startsWith(" ") || texts[i].endsWith(" ") || beginsWith(text, texts[i])
  );
}

function joined({ kind, messages }: Run): Message[] {
  const texts = new TextSteps(kind === "thought" ? kind : "progress");
  const firstMessages = new Map<TextStep, Message>();
  let latest: TextStep | undefined;
  for (const message of messages) {
    latest = texts.add({ text: textOf(message) }, latest) ?? latest;
    if (latest && !firstMessages.has(latest)) firstMessages.set(latest, message);
  }
  return [...firstMessages].map(([{ text }, first]) => ({
    ...first,
    parts: [{ ...first.parts[0], text }],
  }));
}

function textOf({ parts }: Message): string {
  return parts[0]?.text ?? "";
}
