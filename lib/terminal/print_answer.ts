import { artifactText } from "../client/tasks/answer.ts";
import { type ArtifactKey, ArtifactKeys } from "../client/tasks/artifact_keys.ts";
import { beginsWith } from "../client/tasks/join_pieces.ts";
import type { EventStream } from "../client/event_stream.ts";
import type { Result } from "../client/result.ts";
import { phaseOf } from "../protocol/states.ts";
import type { Artifact, TaskArtifactUpdateEvent } from "../protocol/types.ts";
import { attachmentLines } from "../view/result.ts";
import { ArtifactOrder } from "./artifact_order.ts";
import { spinner, stderr, stdout } from "./channels.ts";
import { printSteps, StepPrinter } from "./print_steps.ts";

/** The first half of a character such as an emoji, at the end of a text. */
const HALF_CHARACTER = /^[\ud800-\udbff]$/;

/** Prints an answer's text on stdout as it grows, each piece once. */
class AnswerPrinter {
  /** The text that has been taken of each artifact. */
  readonly #taken = new Map<ArtifactKey, string>();
  readonly #keys = new ArtifactKeys((key) => this.#taken.get(key) ?? "");
  /** Each artifact's text in the latest snapshot that had it. */
  readonly #listed = new Map<ArtifactKey, string>();
  /** Half characters that wait for their artifact's next chunk. */
  readonly #halves = new Map<ArtifactKey, string>();
  readonly #order = new ArtifactOrder((text, key) => this.#add(text, key), () => this.flush());
  #latest?: ArtifactKey;
  /** How much of an artifact's text came before the latest step. */
  #beforeStep?: { key: ArtifactKey; length: number };
  #midLine = false;
  #pending = "";
  /** The latest chunks, which add to one artifact. They are printed together, which is faster. */
  #run?: { key: ArtifactKey; text: string };

  /** Takes a chunk, or a whole artifact that replaces what was there. */
  take(update: TaskArtifactUpdateEvent): void {
    const [key, text] = [this.#keys.ofChunk(update), artifactText(update.artifact)];
    if (!update.append || key !== this.#run?.key) this.#endRun();
    if (update.append) (this.#run ??= { key, text: "" }).text += text;
    else this.#replace(key, text);
    if (!update.lastChunk) return;
    this.#endRun();
    this.#order.finish(key);
  }

  /** Takes a task's artifacts, which may repeat the chunks under any id, or lag behind them. */
  catchUp(artifacts: Artifact[], running: boolean): void {
    this.#endRun();
    for (const { artifact, key, formerKeys } of this.#keys.ofSnapshot(artifacts, running)) {
      const text = artifactText(artifact);
      // Comparing an unchanged artifact with all its chunks again and again would be quadratic.
      if (running && this.#listed.get(key) === text) continue;
      this.#listed.set(key, text);
      if (formerKeys.length > 0) {
        this.#taken.set(key, text);
        this.#order.release();
        if (formerKeys.includes(this.#latest!)) this.#latest = key;
      } else if (!beginsWith(this.#taken.get(key) ?? "", text)) this.#replace(key, text);
    }
  }

  /** Prints whatever of a result has not been printed, and ends the line. */
  finish(result: Result | undefined, words = result?.answer.words ?? ""): void {
    this.catchUp(result?.answer.artifacts ?? [], false);
    this.#order.release();
    for (const text of [words, ...result ? attachmentLines(result) : []]) this.#add(text);
    if (this.#midLine) this.#pending += "\n";
    stdout.text(this.#pending);
  }

  /** Prints what has been taken, except an end that may be the start of a credential or of CRLF. */
  flush(): void {
    this.#endRun();
    const text = stdout.secrets.mask(this.#pending);
    const end = text.length - (text.endsWith("\r") ? 1 : stdout.secrets.unfinished(text));
    stdout.text(text.slice(0, end));
    this.#pending = text.slice(end);
  }

  /** Prints what must come before a step. Only on a terminal do the two share one order. */
  beforeStep(): void {
    this.#endRun();
    const key = this.#latest;
    if (key !== undefined) this.#beforeStep = { key, length: this.#taken.get(key)?.length ?? 0 };
    if (stdout.isTerminal) this.#order.release();
    this.flush();
    // On a terminal that they share, the step ends the answer's line.
    if (stdout.isTerminal && stderr.isTerminal && this.#pending === "") this.#midLine = false;
  }

  #endRun(): void {
    if (!this.#run) return;
    const { key, text } = this.#run;
    this.#taken.set(key, (this.#taken.get(key) ?? "") + text);
    this.#continue(key, text);
    this.#run = undefined;
  }

  /** Prints what a new version of an artifact adds or, if it differs, the whole of it. */
  #replace(key: ArtifactKey, text: string): void {
    const old = this.#taken.get(key) ?? "";
    if (text === "" || (old !== "" && text.trim() === old.trim())) return;
    this.#taken.set(key, text);
    // An agent may end by replacing all that the model said with what it said after its last tool.
    const step = this.#beforeStep;
    if (step?.key === key && text.trim() === old.slice(step.length).trim()) return;
    if (old && beginsWith(text, old)) return this.#continue(key, text.slice(old.length));
    if (old) {
      // The new version goes on a line of its own, after all of the old one.
      this.#order.release();
      this.#latest = undefined;
      this.#halves.delete(key);
    }
    this.#continue(key, text);
  }

  #continue(key: ArtifactKey, more: string): void {
    const text = (this.#halves.get(key) ?? "") + more;
    const half = HALF_CHARACTER.test(text.slice(-1)) ? text.slice(-1) : "";
    if (half) this.#halves.set(key, half);
    else this.#halves.delete(key);
    if (text !== half) this.#order.add(half ? text.slice(0, -1) : text, key);
  }

  #add(text: string, key?: ArtifactKey): void {
    if (text === "") return;
    const continues = key !== undefined && key === this.#latest;
    this.#pending += this.#midLine && !continues ? `\n${text}` : text;
    this.#latest = key;
    this.#midLine = !text.endsWith("\n");
  }
}

/** Prints a result's steps on stderr, and its answer on stdout: the text, then data and files. */
export function printAnswer(result: Result): void {
  printSteps(result);
  new AnswerPrinter().finish(result);
}

/**
 * Prints a stream's answer on stdout as it arrives, and its steps on stderr. If the stream fails,
 * what came before has been printed.
 */
export async function printStream(stream: EventStream): Promise<Result> {
  const answer = new AnswerPrinter();
  using steps = new StepPrinter(() => answer.beforeStep());
  stream.onStep((step) => steps.take(step));
  stream.onAnswer(({ task, artifactUpdate }) => {
    if (artifactUpdate) {
      steps.beforeAnswer(artifactText(artifactUpdate.artifact));
      answer.take(artifactUpdate);
    } else if (task?.artifacts) {
      steps.beforeAnswer(task.artifacts.map(artifactText).join("\n"));
      answer.catchUp(task.artifacts, phaseOf(task.status.state) === "running");
    }
  });
  using _ = spinner(() => steps.activity || "waiting for the agent");
  try {
    for await (const _ of stream.batches()) answer.flush();
    return await stream;
  } finally {
    const result = stream.current;
    // The last progress note of a task that is still running is no part of its answer.
    const running = phaseOf(result?.task?.status.state) === "running" && !result?.message;
    steps.finish(
      (running ? result?.answer.artifacts.map(artifactText).join("") : result?.text) ?? "",
    );
    answer.finish(result, running ? "" : undefined);
  }
}
