import { answerOf, artifactText, beginsWith, messageText } from "../client/tasks/answer.ts";
import type { EventStream } from "../client/event_stream.ts";
import type { Result } from "../client/result.ts";
import { phaseOf } from "../protocol/states.ts";
import type { Artifact, StreamResponse, TaskArtifactUpdateEvent } from "../protocol/types.ts";
import { attachmentLines } from "../view/result.ts";
import { oneLine, paint } from "../view/text.ts";
import { spinner, stderr, stdout } from "./channels.ts";

/** Prints an answer's text on stdout as it grows, each piece once. */
class AnswerPrinter {
  /** What has been printed of each artifact. */
  readonly #printed = new Map<string | symbol, string>();
  #latest?: string;
  #midLine = false;
  #pending = "";
  /** The latest chunks, which add to one artifact. Joining them first spares a string for each. */
  #run?: Artifact;

  /** Takes a chunk, or a whole artifact that replaces what was there. */
  take({ artifact, append }: TaskArtifactUpdateEvent): void {
    const { artifactId, parts } = artifact;
    if (!append || artifactId !== this.#run?.artifactId) this.#endRun();
    if (!append) return this.#update(artifact);
    this.#run ??= { artifactId, parts: [] };
    for (const part of parts) this.#run.parts.push(part);
  }

  /** Takes a task's artifacts, which may repeat the chunks under any id, or lag behind them. */
  catchUp(artifacts: Artifact[]): void {
    this.#endRun();
    const news = artifacts.filter((artifact) => {
      const printed = artifact.artifactId && this.#printed.get(artifact.artifactId);
      return !(printed && beginsWith(printed, artifactText(artifact)));
    });
    if (news.length === 0) return;
    const texts = [...this.#printed.values()];
    const seen = new Set([...texts, texts.join("")].map((text) => text.trim()));
    for (const artifact of news) {
      if (!seen.has(artifactText(artifact).trim())) this.#update(artifact);
    }
  }

  /** Prints whatever of a result has not been printed, and ends the line. */
  finish(result: Result | undefined, words = result?.answer.words ?? ""): void {
    this.catchUp(result?.answer.artifacts ?? []);
    for (const text of [words, ...result ? attachmentLines(result) : []]) this.#add(text);
    if (this.#midLine) this.#pending += "\n";
    stdout.text(this.#pending);
  }

  /** Prints what has been taken, short of what the next chunk could make into a credential. */
  flush(): void {
    this.#endRun();
    const text = stdout.secrets.mask(this.#pending);
    const end = text.length - stdout.secrets.unfinished(text);
    stdout.text(text.slice(0, end));
    this.#pending = text.slice(end);
  }

  #endRun(): void {
    if (this.#run) this.#update(this.#run, true);
    this.#run = undefined;
  }

  #update(artifact: Artifact, append = false): void {
    const { artifactId: id } = artifact;
    const text = artifactText(artifact);
    const old = id || append ? this.#printed.get(id) ?? "" : "";
    if (text === "" || (!append && text.trim() === old.trim())) return;
    if (!id && !append) this.#printed.set(Symbol(), this.#printed.get(id) ?? "");
    this.#printed.set(id, append ? old + text : text);
    if (append) return this.#add(text, id);
    if (old && beginsWith(text, old)) return this.#add(text.slice(old.length), id);
    this.#latest = undefined;
    this.#add(text, id);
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
  const guard = noteGuard();
  let progress = "";
  let origin: Result | undefined;
  using _ = spinner(() => progress || "waiting for the agent");
  try {
    for await (const batch of stream.batches()) {
      for (const { task, artifactUpdate } of batch) {
        if (artifactUpdate) printer.take(artifactUpdate);
        if (task) {
          printer.catchUp(answerOf({ task }, (origin ??= stream.current)?.before).artifacts);
        }
      }
      const notes = batch.map(progressOf).filter(Boolean).map(guard);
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
    const running = phaseOf(result?.task?.status.state) === "running" && !result?.message;
    printer.finish(result, running ? "" : undefined);
  }
}

/** Masks a series of notes, over which an agent that streams them as tokens may spread a credential. */
function noteGuard(): (note: string) => string {
  let unfinished = "";
  return (note) => {
    const joined = unfinished + note;
    const text = stdout.secrets.mask(joined);
    const open = stdout.secrets.unfinished(text);
    const shown = text === joined ? note : text;
    unfinished = text.slice(text.length - open);
    // Any word may end in a credential's first few letters, which give nothing away.
    return open > 3 ? `${shown.slice(0, -open)}…` : shown;
  };
}

function progressOf({ statusUpdate }: StreamResponse): string {
  const status = statusUpdate?.status;
  return status && phaseOf(status.state) === "running" ? messageText(status.message) : "";
}
