import type { Input, Step } from "../agent/skill.ts";
import { deliver, deliverInChunks, type DemoSkill, moveTo } from "./demo_skill.ts";

function untilDone({ text }: Input): Step[] {
  return text.trim().toLowerCase() === "done"
    ? deliver({ text: "The conversation is over." })
    : [moveTo("INPUT_REQUIRED", 'Say more, or "done" to finish.')];
}

function finish(): Step[] {
  return deliver({ text: "Finished." });
}

const BEHAVIOURS: Record<string, Pick<DemoSkill, "description" | "start" | "resume">> = {
  "tck-complete-task": {
    description: "Completes with a status message.",
    start: () => [
      { parts: [{ text: "Finished." }], append: false, lastChunk: true },
      moveTo("COMPLETED", "The task is complete."),
    ],
  },
  "tck-message-response": {
    description: "Answers with a direct message.",
    start: "A direct reply.",
  },
  "tck-task-failure": {
    description: "Fails with a status message.",
    start: () => [moveTo("FAILED", "The task failed, as asked.")],
  },
  "tck-auth-required": {
    description: "Waits for authorisation; any reply grants it.",
    start: () => [moveTo("AUTH_REQUIRED", "Reply to authorise this task.")],
    resume: finish,
  },
  "tck-input-required": {
    description: "Waits for input; any reply completes it.",
    start: () => [moveTo("INPUT_REQUIRED", "Reply to finish this task.")],
    resume: finish,
  },
  "tck-reject-task": {
    description: "Rejects the task.",
    start: () => [moveTo("REJECTED", "The task is rejected, as asked.")],
  },
  "tck-multi-turn": {
    description: 'Asks for more input until told "done".',
    start: untilDone,
    resume: untilDone,
  },
  "tck-cancel": { description: "Works until it is cancelled.", start: () => [] },
  "tck-long-running": {
    description: "Works for a second, then completes with an artifact.",
    start: () => [{ pauseMs: 1000 }, ...finish()],
  },
  "tck-stream-basic": { description: "Streams one artifact.", start: finish },
  "tck-stream-chunked": {
    description: "Streams one artifact in three chunks.",
    start: () => deliverInChunks(["One, ", "two, ", "three."], 10),
  },
  "tck-artifact-text": { description: "Returns a text artifact.", start: finish },
  "tck-artifact-data": {
    description: "Returns a data artifact.",
    start: () => deliver({ data: { finished: true } }),
  },
  "tck-artifact-file": {
    description: "Returns a file's bytes.",
    start: () =>
      deliver({ raw: btoa("Finished.\n"), filename: "result.txt", mediaType: "text/plain" }),
  },
  "tck-artifact-file-url": {
    description: "Returns a file's URL.",
    start: () =>
      deliver({
        url: "https://files.invalid/result.txt",
        filename: "result.txt",
        mediaType: "text/plain",
      }),
  },
};

/** The scripted behaviours that ACTS tests ask for by the first word of a message. */
export const TCK_SKILLS: DemoSkill[] = Object.entries(BEHAVIOURS).map(([id, behaviour]) => ({
  id,
  name: id,
  tags: ["tck"],
  examples: [id],
  trigger: new RegExp(`^${id}(\\s|$)`),
  // ACTS expects a status in every notification.
  pushesWholeTask: true,
  ...behaviour,
}));
