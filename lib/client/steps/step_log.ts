import type { ApprovalMarker, Convention, Facts, Marker, ToolMarker } from "./convention.ts";
import type { Step, TextStep, Usage } from "./step.ts";
import { type Piece, TextSteps } from "./text_steps.ts";
import { ToolCalls, UNNAMED_TOOL } from "./tool_calls.ts";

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
  /** Whether it reports them only in a stream. */
  toolsOnlyInStreams = false;
  /** Why some tool calls may be missing from the steps. */
  missingTools?: string;
  /** The tool calls among the steps. */
  readonly calls: ToolCalls;
  /** Text that was taken for a step on weak evidence. It is the answer if no other comes. */
  perhapsAnswer = "";
  /** Called when a step is added, and again whenever it changes. */
  onStep?: (step: Step) => void;
  readonly #texts = { thought: new TextSteps("thought"), progress: new TextSteps("progress") };
  /** The steps that hold partial text, since the last tool call. */
  readonly #drafts = new Set<TextStep>();
  #characters = 0;
  /** The usage of the model calls that have ended, and of the latest one. */
  #pastUsage?: Usage;
  #latestUsage?: { usage: Usage; author?: string };

  /** `earlier` gives the log of the task's previous turn, where an approved call began. */
  constructor(earlier: () => StepLog | undefined = () => undefined) {
    this.calls = new ToolCalls(() => earlier()?.calls);
  }

  /** The tokens that the turn has used, if the agent has said. */
  get usage(): Usage | undefined {
    return sum(this.#pastUsage, this.#latestUsage?.usage);
  }

  /** The partial text since the last tool call. */
  get draft(): string {
    return [...this.#drafts].map(({ text }) => text).join("");
  }

  /** Takes what a convention found in some metadata. */
  addFacts({ markers, usage, reportsTools }: Facts, source: MarkerSource): void {
    if (usage) this.#addUsage(usage, source.author);
    if (reportsTools) this.#noteReporting(source);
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
        if (latest?.kind === "progress") this.#drafts.add(latest);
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

  #noteReporting({ convention }: MarkerSource): void {
    this.reportsTools = true;
    this.toolsOnlyInStreams ||= convention.toolsOnlyInStreams ?? false;
  }

  #addTool(marker: ToolMarker, source: MarkerSource): void {
    this.#noteReporting(source);
    const { step, isNew } = this.calls.add(marker, source) ?? {};
    if (!step) return;
    if (isNew) {
      this.steps.push(step);
      this.#drafts.clear();
    }
    if (step.name === UNNAMED_TOOL) this.missingTools ??= "the agent did not name one of its tools";
    if (step.done) {
      // The model is called again after a tool, so what follows is new even if it looks the same.
      this.#texts.thought.end();
      this.#texts.progress.end();
      this.#endModelCall();
    }
    this.#changed(step, JSON.stringify(step.done ? step.result : step.args)?.length ?? 0);
  }

  /** Each chunk of a model's reply may carry the counts so far, so only the last of them counts. */
  #addUsage(usage: Usage, author: string | undefined): void {
    const latest = this.#latestUsage;
    // The last status of a turn may repeat the latest counts, and name no author.
    author ??= latest?.author;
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
      this.calls.forget(dropped);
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
