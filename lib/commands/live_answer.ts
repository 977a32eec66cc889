import { artifactText, messageText } from "../client/answer.ts";
import type { EventStream } from "../client/event_stream.ts";
import type { Result } from "../client/result.ts";
import { phaseOf } from "../protocol/states.ts";
import type { StreamResponse, TaskArtifactUpdateEvent } from "../protocol/types.ts";
import { attachmentLines } from "../view/result.ts";
import { oneLine, paint } from "../view/text.ts";
import { spinner, stderr, stdout } from "./terminal.ts";

/** Prints an answer's text on stdout as it grows, each piece once. */
class AnswerPrinter {
  /** What has been printed of each artifact. */
  readonly #printed = new Map<string, string>();
  #latest?: string;
  #midLine = false;
  #pending = "";

  /** Takes a chunk, or a whole artifact that replaces what was there. */
  update({ artifact, append }: Pick<TaskArtifactUpdateEvent, "artifact" | "append">): void {
    const { artifactId: id } = artifact;
    const [text, old] = [artifactText(artifact), this.#printed.get(id) ?? ""];
    if (text === "") return;
    this.#printed.set(id, append ? old + text : text);
    if (append) return this.#add(text, id);
    if (text.startsWith(old)) return this.#add(text.slice(old.length), id);
    this.#latest = undefined;
    this.#add(text, id);
  }

  /** Takes the artifacts of a result, which may repeat what the events said. */
  catchUp(result: Result): void {
    for (const artifact of result.answer.artifacts) this.update({ artifact });
  }

  /** Prints whatever of a result has not been printed, and ends the line. */
  finish(result: Result | undefined): void {
    if (result) {
      this.catchUp(result);
      for (const text of [result.answer.words, ...attachmentLines(result)]) this.#add(text);
    }
    if (this.#midLine) this.#pending += "\n";
    this.flush();
  }

  /** Prints what has been taken, in one write. */
  flush(): void {
    stdout.text(this.#pending);
    this.#pending = "";
  }

  #add(text: string, id?: string): void {
    if (text === "") return;
    const continues = id !== undefined && id === this.#latest;
    this.#pending += this.#midLine && !continues ? `\n${text}` : text;
    this.#latest = id;
    this.#midLine = !text.endsWith("\n");
  }
}

/** Prints the answer in a result on stdout: its text, then its data and files. */
export function printAnswer(result: Result): void {
  new AnswerPrinter().finish(result);
}

/**
 * Prints a stream's answer on stdout as it arrives, and its progress on stderr. If the stream
 * fails, what came before has been printed.
 */
export async function printStream(stream: EventStream): Promise<Result> {
  const printer = new AnswerPrinter();
  let progress = "";
  using _ = spinner(() => progress || "waiting for the agent");
  try {
    for await (const batch of stream.batches()) {
      // A snapshot may hold earlier turns, and the chunks around it; the result has sorted that out.
      if (batch.some(({ task }) => task)) printer.catchUp(stream.current!);
      else {for (const { artifactUpdate } of batch) {
          if (artifactUpdate) printer.update(artifactUpdate);
        }}
      const notes = batch.map(progressOf).filter(Boolean);
      progress = notes.at(-1) ?? progress;
      if (notes.length > 0 && !stderr.isTerminal) {
        stderr.line(paint("dim", notes.map(oneLine).join("\n")));
      }
      printer.flush();
    }
    return await stream;
  } finally {
    const result = stream.current;
    // The last progress note of a task that is still running is no part of its answer.
    printer.finish(
      phaseOf(result?.task?.status.state) === "running" && !result?.message ? undefined : result,
    );
  }
}

function progressOf({ statusUpdate }: StreamResponse): string {
  const status = statusUpdate?.status;
  return status && phaseOf(status.state) === "running" ? messageText(status.message) : "";
}
