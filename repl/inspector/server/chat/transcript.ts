import type { Agent } from "../../../../lib/client/agent.ts";
import type { Result } from "../../../../lib/client/result.ts";
import type { Session } from "../../../../lib/client/session/session.ts";
import type { TurnProgress } from "../../../../lib/client/tasks/send.ts";
import { describeEndpoint } from "../../../../lib/protocol/endpoint.ts";
import { faultOf } from "../../../../lib/protocol/exchange.ts";
import { stateName } from "../../../../lib/protocol/states.ts";
import type { Message, Part, Task, TaskState } from "../../../../lib/protocol/types.ts";
import type { TurnView } from "../../topics.ts";
import type { Feed } from "../feed.ts";
import type { Files } from "../files.ts";
import { PartViewer } from "../part_views.ts";
import { outcomeOf } from "./turn_view.ts";

/** How many finished turns are kept. */
const MAX_TURNS = 200;

interface Entry {
  view: TurnView;
  /** The turn, until it ends. Then the view is complete, and the result is let go. */
  live?: TurnProgress;
  size: number;
}

/** The latest turns with one agent, whether they began in the page or in the REPL. */
export class Transcript {
  readonly #agentId: string;
  readonly #session: Session;
  readonly #feed: Feed;
  readonly #files: Files;
  readonly #entries = new Map<string, Entry>();
  readonly #begun = new WeakMap<TurnProgress, Entry>();
  /** What to show in place of a message, by its first part. */
  readonly #captions = new WeakMap<Part, Part[]>();

  constructor(agentId: string, uses: { session: Session; feed: Feed; files: Files }) {
    this.#agentId = agentId;
    this.#session = uses.session;
    this.#feed = uses.feed;
    this.#files = uses.files;
  }

  /** How many turns are under way. */
  get running(): number {
    return [...this.#entries.values()].filter(({ live }) => live).length;
  }

  /** The tasks that are being followed, as they now stand. */
  get liveTasks(): Task[] {
    return [...this.#entries.values()].flatMap(({ live }) => live?.current()?.task ?? []);
  }

  /** Whether a turn that is about a task is under way. */
  isRunning(taskId: string | undefined): boolean {
    return this.#entries.values().some(({ live, view }) => live && view.taskId === taskId);
  }

  /** Takes note of a turn's progress, and tells whether it has just begun or ended. */
  note(agent: Agent, turn: TurnProgress): boolean {
    const known = this.#begun.get(turn);
    const entry = known ?? this.#begin(agent, turn);
    // The turn was cleared away while it ran.
    if (!this.#entries.has(entry.view.id)) return false;
    if (!entry.view.latest) this.#identify(entry, turn.current());
    if (turn.ended) {
      const shown = this.#shownFaults();
      entry.view = this.#render(entry);
      entry.view.hasNewFault = entry.view.findings.some((it) => !shown.has(faultOf(it)));
      entry.live = undefined;
      entry.size = JSON.stringify(entry.view).length;
    }
    this.#publish(entry);
    if (turn.ended) this.#trim();
    return !known || turn.ended;
  }

  /** Shows a text in place of a message that is about to be sent. */
  caption(message: Message, text: string): void {
    this.#captions.set(message.parts[0], [{ text }]);
  }

  /** Adds a turn for a task that was read, so that it can be carried on from here. */
  show(agent: Agent, result: Result): void {
    this.note(agent, { streamed: false, ended: true, current: () => result, stop() {} });
  }

  /** Updates the state of a task that is not being followed. */
  noteState(taskId: string, state: TaskState): void {
    if (this.isRunning(taskId)) return;
    for (const entry of this.#entries.values()) {
      if (entry.view.taskId !== taskId || !entry.view.latest) continue;
      entry.view.outdated ||= entry.view.state !== stateName(state);
      entry.view.state = stateName(state);
      this.#publish(entry);
    }
  }

  /** Stops waiting for a turn. Its task goes on. */
  stop(id: string): void {
    this.#entries.get(id)?.live?.stop();
  }

  /** Stops and forgets every turn. */
  clear(): void {
    for (const entry of this.#entries.values()) this.#remove(entry);
  }

  #begin(agent: Agent, turn: TurnProgress): Entry {
    const id = crypto.randomUUID();
    const { message } = turn.request ?? {};
    const parts = message && (this.#captions.get(message.parts[0]) ?? message.parts);
    const view: TurnView = {
      id,
      agent: this.#agentId,
      via: describeEndpoint(agent.endpoint),
      startedAt: Date.now(),
      sent: message && this.#viewer(`${id}-sent`).parts(parts!),
      streamed: turn.streamed,
      status: "running",
      latest: false,
      taskId: idOf(turn.taskId),
      contextId: idOf(message?.contextId),
      answer: [],
      steps: [],
      stepCount: 0,
      approvals: [],
      exchanges: [],
      findings: [],
    };
    const entry = { view, live: turn, size: 0 };
    this.#begun.set(turn, entry);
    this.#entries.set(id, entry);
    return entry;
  }

  /** Once the agent has answered at all, the turn takes the place of its task's earlier ones. */
  #identify({ view }: Entry, result: Result | undefined): void {
    if (!result) return;
    for (const earlier of this.#entries.values()) {
      const { latest, taskId } = earlier.view;
      if (!latest || (taskId && taskId !== result.taskId)) continue;
      earlier.view.latest = false;
      this.#publish(earlier);
    }
    Object.assign(view, { latest: true, taskId: result.taskId, contextId: result.contextId });
  }

  #shownFaults(): Set<string> {
    return new Set(this.#entries.values().flatMap(({ view }) => view.findings.map(faultOf)));
  }

  #render({ view, live }: Entry): TurnView {
    return live ? { ...view, ...outcomeOf(live, this.#viewer(view.id)) } : view;
  }

  #viewer(owner: string): PartViewer {
    return new PartViewer(this.#files, this.#session.secrets, owner);
  }

  #publish(entry: Entry): void {
    this.#feed.put("turns", entry.view.id, () => this.#render(entry));
  }

  #trim(): void {
    const ended = [...this.#entries.values()].filter(({ live }) => !live);
    // A page draws them all, so they get less than the session keeps of other things.
    const maxSize = this.#session.limits.keptSize / 8;
    let size = ended.reduce((sum, entry) => sum + entry.size, 0);
    while (ended.length > 1 && (ended.length > MAX_TURNS || size > maxSize)) {
      size -= ended[0].size;
      this.#remove(ended.shift()!);
    }
  }

  #remove({ view, live }: Entry): void {
    this.#entries.delete(view.id);
    this.#feed.remove("turns", view.id);
    live?.stop();
  }
}

/** A message that was written by hand may have anything in the place of an id. */
function idOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
