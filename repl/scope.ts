/** The built-in names of the REPL, `eval` and `run`. dot_commands/help.ts describes each. */
import assert from "node:assert/strict";
import type { Mock, MockOptions, MockScript, Tap, TapOptions } from "../conformance/mock/mod.ts";
import { Agent, type TaskRef } from "../lib/client/agent.ts";
import type { EventStream } from "../lib/client/event_stream.ts";
import type { file } from "../lib/client/file_part.ts";
import type {
  CallOptions,
  ConnectOptions,
  GetTaskOptions,
  ListTasksOptions,
  WaitOptions,
} from "../lib/client/options.ts";
import type { Listing } from "../lib/client/calls/paging.ts";
import { data, type Input } from "../lib/client/parts.ts";
import type { ListenOptions, Receiver } from "../lib/client/webhook_receiver.ts";
import type { Result, SendOptions } from "../lib/client/result.ts";
import type { Target } from "../lib/client/discovery/locate.ts";
import type { Client } from "../lib/deps/sdk_client.ts";
import { A2ashError } from "../lib/protocol/error.ts";
import type { Exchange } from "../lib/protocol/exchange.ts";
import type { AgentCard, Message, Task } from "../lib/protocol/types.ts";
import { expandId } from "../lib/client/session/conversation.ts";
import { type Draft, draftOf, type ExchangeRef, resend } from "../lib/client/session/resend.ts";
import type { Workspace } from "./workspace/workspace.ts";

/** The built-in names. Each works alone, with no `this`. */
export interface Scope {
  agent: Agent;
  readonly card: AgentCard;
  readonly client: Client;
  readonly traffic: Exchange[];
  send(input: Input, options?: SendOptions): Promise<Result>;
  stream(input: Input, options?: SendOptions): EventStream;
  reply(input: Input, options?: SendOptions): Promise<Result>;
  approve(value?: unknown, options?: SendOptions): Promise<Result>;
  deny(options?: SendOptions): Promise<Result>;
  getTask(task?: TaskRef, options?: GetTaskOptions): Promise<Result>;
  listTasks(options?: ListTasksOptions): Listing<Task>;
  cancel(task?: TaskRef, options?: CallOptions): Promise<Result>;
  subscribe(task?: TaskRef, options?: CallOptions): EventStream;
  wait(task?: TaskRef, options?: WaitOptions): Promise<Result>;
  history(context?: TaskRef, options?: CallOptions): Promise<Message[]>;
  listen(task?: TaskRef | null, options?: ListenOptions): Promise<Receiver>;
  tap(agents: string | string[], options?: TapOptions): Promise<Tap>;
  mock(source: string | MockScript, options?: MockOptions): Promise<Mock>;
  request(exchange?: ExchangeRef): Draft;
  resend(request?: Draft | ExchangeRef, options?: CallOptions): Promise<Exchange>;
  connect(target?: Target, options?: ConnectOptions): Promise<Agent>;
  file: typeof file;
  data: typeof data;
  assert: typeof assert;
  _: unknown;
}

/** The SDK's client for each agent, made when code first mentions `client`. */
const clients = new WeakMap<Agent, Client>();

/** Loads the SDK for `client`. That is slow, so it is done only for code that mentions the name. */
export async function loadClient(agent: Agent): Promise<void> {
  if (clients.has(agent)) return;
  const { createClient }: typeof import("./sdk_client.ts") = await import(
    import.meta.resolve("./sdk_client.ts")
  );
  const client = await createClient(agent);
  if (client) clients.set(agent, client);
}

let makeFile: typeof file;

/**
 * Loads `file`. Its table of media types is large, so this is done only for code that mentions the
 * name.
 */
export async function loadFile(): Promise<void> {
  const module: typeof import("../lib/client/file_part.ts") = await import(
    import.meta.resolve("../lib/client/file_part.ts")
  );
  makeFile = module.file;
}

/**
 * Makes the scope. `onDelivery` is called with each push notification to a receiver that code
 * starts.
 */
export function createScope(workspace: Workspace, { onDelivery }: ListenOptions = {}): Scope {
  const onTask =
    <Options, T>(call: (agent: Agent, task: TaskRef, options?: Options) => T) =>
    (task?: TaskRef, options?: Options): T => call(...workspace.find(task), options);
  const withIds = (options: SendOptions = {}): SendOptions => ({
    ...options,
    taskId: options.taskId && expandId(options.taskId, workspace.taskIds),
  });

  async function decide(approved: boolean, value: unknown, options?: SendOptions): Promise<Result> {
    const after = latest(workspace);
    return await workspace.agent.send(after.decision(approved, value), { ...options, after });
  }

  return {
    get agent(): Agent {
      return workspace.agent;
    },
    set agent(agent: unknown) {
      if (!(agent instanceof Agent)) {
        throw new A2ashError("usage", "Cannot use that as the agent", {
          hint: 'write agent = await connect("localhost:9999")',
        });
      }
      workspace.agent = agent;
    },
    get card(): AgentCard {
      return workspace.agent.card;
    },
    get client(): Client {
      const client = clients.get(workspace.agent);
      if (client) return client;
      throw new A2ashError("usage", "Cannot give the SDK's client for this agent", {
        hint: "it needs a JSON-RPC or HTTP+JSON interface, and a new input after a change of agent",
      });
    },
    get traffic(): Exchange[] {
      return workspace.agent.traffic;
    },
    send: (input, options) => workspace.agent.send(input, withIds(options)),
    stream: (input, options) => workspace.agent.stream(input, withIds(options)),
    reply: (input, options) =>
      workspace.agent.send(input, { after: latest(workspace), ...withIds(options) }),
    approve: (value, options) => decide(true, value, options),
    deny: (options) => decide(false, undefined, options),
    getTask: onTask((agent, task, options) => agent.getTask(task, options)),
    listTasks: (options) => workspace.agent.listTasks(options),
    cancel: onTask((agent, task, options) => agent.cancel(task, options)),
    subscribe: onTask((agent, task, options) => agent.subscribe(task, options)),
    wait: onTask(async (agent, task, options) => {
      const result = await agent.wait(task, options);
      workspace.awaited.add(result);
      return result;
    }),
    history(context = latest(workspace), options): Promise<Message[]> {
      const known = workspace.conversation.contexts.keys();
      const [agent, subject] = workspace.find(
        typeof context === "string" ? expandId(context, known) : context,
      );
      return agent.history(subject, options);
    },
    async listen(given, options): Promise<Receiver> {
      const { listen }: typeof import("../lib/client/webhook_receiver.ts") = await import(
        import.meta.resolve("../lib/client/webhook_receiver.ts")
      );
      const bare = given === null || (given ?? workspace.conversation.latestTaskId) === undefined;
      const [agent, task] = bare ? [workspace.agent] : workspace.find(given);
      const { webhookUrl, webhookBind } = workspace.options;
      const settings = { agent, task, webhookUrl, webhookBind, onDelivery, ...options };
      return workspace.session.cleanup.use(await listen(settings));
    },
    tap: async (agents, options) => (await secondHop()).tapIn(workspace.session, agents, options),
    mock: async (source, options) => (await secondHop()).mockIn(workspace.session, source, options),
    request: (exchange) => draftOf(workspace.agent.log, exchange),
    resend: (request, options) => resend(workspace.agents, request, options),
    connect: (target, options) => workspace.connect(target, options),
    file: (source, options) => makeFile(source, options),
    data,
    assert,
    _: undefined,
  };
}

function secondHop(): Promise<typeof import("./workspace/second_hop.ts")> {
  return import(import.meta.resolve("./workspace/second_hop.ts"));
}

function latest({ conversation }: Workspace): Result {
  if (conversation.latest) return conversation.latest;
  const message = "Cannot tell which conversation is meant: there has been none yet";
  throw new A2ashError("usage", message, { hint: 'begin one with send("…")' });
}
