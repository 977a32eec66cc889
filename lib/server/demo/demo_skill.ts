/** How the demo agent's skills are written. */
import type { Part } from "../../protocol/types.ts";
import type { Input, State, Step } from "../agent/skill.ts";

/** A skill of the demo agent: its entry on the card, and the steps that it takes. */
export interface DemoSkill {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples: string[];
  /** The skill takes a new message whose text matches this. */
  trigger: RegExp;
  /** The steps for a new task, or the text of a direct reply that needs no task. */
  start: string | ((input: Input) => Step[]);
  /** The steps for each message that is sent to the task while it waits. */
  resume?: (input: Input) => Step[];
  /** Push the whole task to webhooks after each chunk, in place of the artifact update. */
  pushesWholeTask?: boolean;
}

/** A step that moves the task to a state, with a status message. */
export function moveTo(state: State, text: string): Step {
  return { state, say: [{ text }] };
}

/** Steps that deliver `parts` as one artifact and complete the task. */
export function deliver(...parts: Part[]): Step[] {
  return [{ parts, append: false, lastChunk: true }, { state: "COMPLETED" }];
}

/** Steps that deliver `texts` as the chunks of one artifact and complete the task. */
export function deliverInChunks(texts: string[], pauseMs: number): Step[] {
  const chunks = texts.flatMap((text, index): Step[] => [
    { pauseMs },
    { parts: [{ text }], append: index > 0, lastChunk: index === texts.length - 1 },
  ]);
  return [...chunks, { state: "COMPLETED" }];
}
