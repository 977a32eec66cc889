import { Console } from "node:console";
import { EventStream } from "../lib/client/event_stream.ts";
import type { ListenOptions } from "../lib/client/webhook_receiver.ts";
import { spinner, stderr, stdout } from "../lib/terminal/channels.ts";
import { isTaskList } from "./display/lists.ts";
import { isLive, show, showStream } from "./display/print_value.ts";
import { Evaluator, type EvaluatorOptions, type Source } from "./language/evaluator.ts";
import { loadParser } from "./language/parser.ts";
import { createScope, loadClient, loadFile, type Scope } from "./scope.ts";
import { guardUnawaited } from "./language/missing_await.ts";
import type { Workspace } from "./workspace/workspace.ts";

/** How a {@linkcode Shell} runs code. */
export interface ShellOptions extends EvaluatorOptions, Pick<ListenOptions, "onDelivery"> {
  /** Names to put in scope in place of the globals. */
  globals?: object;
}

/** Runs code in a workspace's scope, and prints its value. */
export class Shell {
  readonly workspace: Workspace;
  readonly scope: Scope;
  readonly evaluator: Evaluator;
  /** The code that is running, or that ran last. */
  source?: Source;
  readonly #options: ShellOptions;
  #needsClient = false;

  constructor(workspace: Workspace, options: ShellOptions) {
    this.workspace = workspace;
    this.scope = Object.assign(createScope(workspace, options), options.globals);
    this.evaluator = new Evaluator(this.scope, options);
    this.#options = options;
    workspace.session.cleanup.use(this.evaluator.variables);
    guardUnawaited(Promise.prototype, EventStream.prototype);
    guardConsole();
    // A stack trace must be deep enough to reach the user's line, below the library's frames.
    Error.stackTraceLimit = 50;
  }

  /** Runs code and gives its final value, which is printed unless the code is a file. */
  async run(source: Source): Promise<unknown> {
    const { format } = this.workspace.session;
    const { interrupts } = this.#options;
    const signal = interrupts?.signal;
    this.source = source;
    this.#needsClient ||= (await loadParser()).mentions(source.text, "client");
    if (this.#needsClient) await loadClient(this.workspace.agent);
    if (source.text.includes("file")) await loadFile();
    signal?.throwIfAborted();

    using waiting = new DisposableStack();
    if (interrupts) waiting.use(spinner(() => this.#activity()));
    const { value: pending } = await this.evaluator.evaluate(source) ?? {};
    const live = !source.path && isLive(pending, format);
    if (live) waiting.dispose();
    const settle = async (): Promise<unknown> => await pending;
    const value = await (live ? showStream(pending) : interrupts?.race(settle) ?? settle());
    waiting.dispose();
    if (value === undefined || source.path) return value;
    this.scope._ = value;
    // A task that has been listed can be named by the start of its id.
    if (isTaskList(value)) {
      value.toReversed().forEach((task) => this.workspace.conversation.note(task));
    }
    if (!live) await show(value, format, interrupts !== undefined);
    return value;
  }

  #activity(): string {
    const open = this.workspace.agent.traffic.findLast(({ duration }) => duration === undefined);
    return `${open ? "waiting for the agent" : "running"} · Ctrl-C stops`;
  }
}

/** Takes over the errors that nothing catches, which would end the process with a stack trace. */
export function onStrayError(handle: (error: unknown) => void): void {
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    handle(event.reason);
  });
  addEventListener("error", (event) => {
    event.preventDefault();
    handle(event.error);
  });
}

/**
 * Sends `console` output through the channels, which mask credentials, escape control characters
 * and keep the prompt intact.
 */
function guardConsole(): void {
  const sink = (channel: typeof stdout): NodeJS.WritableStream =>
    ({ write: (text: string) => channel.text(text) }) as unknown as NodeJS.WritableStream;
  const inspectOptions = { depth: 6, maxArrayLength: null, maxStringLength: null };
  const options = { ignoreErrors: false, colorMode: false, inspectOptions };
  Object.assign(console, new Console({ stdout: sink(stdout), stderr: sink(stderr), ...options }));
}
