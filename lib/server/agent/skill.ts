/** A part as the protocol prints it. */
export type PartJson = Record<string, unknown>;

/** A state that a skill can move its task to: the protocol's name, less `TASK_STATE_`. */
export type State =
  | "WORKING"
  | "COMPLETED"
  | "FAILED"
  | "CANCELED"
  | "REJECTED"
  | "INPUT_REQUIRED"
  | "AUTH_REQUIRED";

/** One thing that a skill does: change state, send a chunk of the task's artifact, or pause. */
export type Step =
  | { state: State; say?: string }
  | { parts: PartJson[]; append: boolean; lastChunk: boolean }
  | { pauseMs: number };

/** What the user sent. */
export interface Input {
  /** The text parts, joined. */
  text: string;
  /** The file and data parts. */
  attachments: PartJson[];
}

/** A skill: its entry on the card, and the steps that it takes. */
export interface Skill {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples: string[];
  /** Tested on the text of a task's first message. */
  trigger: RegExp;
  /** The steps for a new task, or the text of a direct reply that needs no task. */
  start: string | ((input: Input) => Step[]);
  /** The steps after a message to the task while it waits. */
  resume?: (input: Input) => Step[];
  /** Webhooks get its artifacts inside the task, rather than as artifact updates. */
  pushesWholeTask?: boolean;
}

/** Steps that deliver `parts` as one artifact and complete the task. */
export function deliver(...parts: PartJson[]): Step[] {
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
