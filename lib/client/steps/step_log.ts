import { jsonEquals } from "../../protocol/json.ts";
import type { ApprovalMarker, Convention, Facts, Marker, ToolMarker } from "./convention.ts";
import type { Step, ToolStep, Usage } from "./step.ts";
import { type Piece, TextSteps } from "./text_steps.ts";

/** A stream may last for ever, so past either limit the older half of the steps is dropped. */
const [MAX_STEPS, MAX_CHARACTERS] = [10_000, 2 ** 24];

/** A request for approval, with the convention that knows how to answer it. */
export interface PendingApproval {
  request: ApprovalMarker;
  convention: Convention;
}

/** Where a marker came from. */
export interface MarkerSource extends Omit<Piece, "text"> {
  convention: Convention;
  /** Whether it came in an update as it happened, so that its time means something. */
  live?: boolean;
}

/** Turns the markers of one turn into its steps, token usage and pending approvals. */
export class StepLog {
  /** The steps so far, oldest first. A step is changed in place as more of it arrives. */
  readonly steps: Step[] = [];
  /** The requests for approval that have not been decided, by id. */
  readonly approvals: Map<string, PendingApproval> = new Map();
  /** Whether the agent is known to report the tools that it calls. */
  reportsTools = false;
  /** Why some tool calls may be missing from the steps. */
  missingTools?: string;
  /** The requests that this turn's message denied. Agents report those calls like any other. */
  readonly denied: ApprovalMarker[] = [];
  /** The latest step that holds partial text. */
  draft?: { text: string };
  /** Called when a step is added, and again whenever it changes. */
  onStep?: (step: Step) => void;
  readonly #earlier: () => StepLog | undefined;
  readonly #calls = new Map<string, ToolStep>();
  readonly #startTimes = new WeakMap<ToolStep, number>();
  readonly #texts = { thought: new TextSteps("thought"), progress: new TextSteps("progress") };
  #characters = 0;
  /** The usage of the model calls that have ended, and of the latest one. */
  #pastUsage?: Usage;
  #latestUsage?: { usage: Usage; author?: string };

  /** `earlier` gives the log of the task's previous turn, where an approved call began. */
  constructor(earlier: () => StepLog | undefined = () => undefined) {
    this.#earlier = earlier;
  }

  /** The tokens that the turn has used, if the agent has said. */
  get usage(): Usage | undefined {
    return sum(this.#pastUsage, this.#latestUsage?.usage);
  }

  /** Takes what a convention found in some metadata. */
  addFacts({ markers, usage, reportsTools }: Facts, source: MarkerSource): void {
    if (usage) this.#addUsage(usage, source.author);
    this.reportsTools ||= reportsTools ?? false;
    for (const marker of markers ?? []) this.add(marker, source);
  }

  /** Takes a marker. */
  add(marker: Marker, source: MarkerSource): void {
    const { convention, author, continues } = source;
    switch (marker.kind) {
      case "tool":
        return this.#addTool(marker, source);
      case "approval":
        return void this.approvals.set(marker.id, { request: marker, convention });
      case "decided":
        return void this.approvals.delete(marker.id);
      case "unreported":
        return void (this.missingTools ??= marker.reason);
      case "draft": {
        this.addText("progress", { text: marker.text, author, continues: true });
        const latest = this.steps.at(-1);
        if (latest?.kind === "progress") this.draft = latest;
        return;
      }
      case "thought":
        return this.addText("thought", { text: marker.text, author, continues });
      case "progress":
        return this.addText("progress", { text: marker.text, author });
    }
  }

  /** Takes a piece of a thought or of a progress note. */
  addText(kind: "thought" | "progress", piece: Piece): void {
    const latest = this.steps.at(-1);
    const lengthBefore = latest?.kind === kind ? latest.text.length : 0;
    const step = piece.text === "" ? undefined : this.#texts[kind].add(piece, latest);
    if (!step) return;
    if (step !== latest) this.steps.push(step);
    this.#changed(step, step.text.length - (step === latest ? lengthBefore : 0));
  }

  #addTool({ id, name, args, result, done, denied }: ToolMarker, source: MarkerSource): void {
    this.reportsTools = true;
    let step = id ? this.#calls.get(id) : done ? this.#openCall(name) : undefined;
    // Some agents number their calls afresh for each request to the model.
    const isAnother = step?.done && args && step.args && !done && !jsonEquals(step.args, args);
    if (!step || isAnother || (name && step.name !== name)) {
      const earlier = this.#earlier();
      const begun = id && earlier ? earlier.#calls.get(id) : undefined;
      // A task's history may repeat a result from its previous turn.
      if (begun?.done && done && jsonEquals(begun.result, result)) return;
      const author = source.author ?? begun?.author;
      step = {
        kind: "tool",
        id,
        name: name ?? begun?.name ?? "(unnamed tool)",
        args: args ?? begun?.args,
        done: false,
        ...author && { author },
      };
      this.steps.push(step);
      if (id) this.#calls.set(id, step);
      if (source.live && !done) this.#startTimes.set(step, performance.now());
    } else if (step.done && (result === undefined || jsonEquals(step.result, result))) return;

    step.args = args ?? step.args;
    if (this.#takeDenied(step)) done = denied = true;
    if (done) {
      const started = this.#startTimes.get(step);
      Object.assign(step, { done, result }, denied && { denied });
      if (started !== undefined) step.duration = performance.now() - started;
      // The model is called again after a tool, so what follows is new even if it looks the same.
      this.#texts.thought.end();
      this.#texts.progress.end();
      this.#endModelCall();
    }
    this.#changed(step, JSON.stringify(done ? result : args)?.length ?? 0);
  }

  /** Whether a call is one that the user has just denied. Each denial matches one call. */
  #takeDenied({ id, name }: ToolStep): boolean {
    const index = this.denied.findIndex((it) => it.callId ? it.callId === id : it.name === name);
    return index >= 0 && this.denied.splice(index, 1).length > 0;
  }

  /** The oldest call of a tool that has no result yet, for results that carry no id. */
  #openCall(name: string | undefined): ToolStep | undefined {
    return this.steps.find((step): step is ToolStep =>
      step.kind === "tool" && !step.done && step.name === name
    );
  }

  /** Each chunk of a model's reply may carry the counts so far, so only the last of them counts. */
  #addUsage(usage: Usage, author: string | undefined): void {
    const latest = this.#latestUsage;
    if (latest && (latest.author !== author || latest.usage.input !== usage.input)) {
      this.#endModelCall();
    }
    this.#latestUsage = { usage, author };
  }

  #endModelCall(): void {
    this.#pastUsage = this.usage;
    this.#latestUsage = undefined;
  }

  #changed(step: Step, addedCharacters: number): void {
    this.onStep?.(step);
    this.#characters += addedCharacters;
    if (this.steps.length <= MAX_STEPS && this.#characters <= MAX_CHARACTERS) return;
    this.#characters /= 2;
    for (const dropped of this.steps.splice(0, Math.floor(this.steps.length / 2))) {
      if (dropped.kind !== "tool") continue;
      this.missingTools = "the turn had too many steps, and the oldest were dropped";
      this.#calls.delete(dropped.id ?? "");
    }
  }
}

function sum(a: Usage | undefined, b: Usage | undefined): Usage | undefined {
  if (!a || !b) return a ?? b;
  const add = (x?: number, y?: number): number | undefined => x === undefined ? y : x + (y ?? 0);
  return {
    input: add(a.input, b.input),
    output: add(a.output, b.output),
    total: a.total + b.total,
  };
}
