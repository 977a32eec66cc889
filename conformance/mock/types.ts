/** The library's types for mocks and taps. */
import type { SessionContext } from "../../lib/client/session/context.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import type { JsonObject, Message, Part } from "../../lib/protocol/types.ts";
import type { TapAddress } from "../../lib/server/tap/options.ts";

/** A message that a mock has received. `when` and the `received` step match against this. */
export interface ReceivedMessage {
  /** The text parts, joined by line breaks. */
  text: string;
  /** The value of its data part; an array of the values if it has several. */
  data?: unknown;
  /** Its file parts, each with its `size` if it came as bytes. */
  files: (Part & { size?: number })[];
  /** The metadata of the request, over that of the message. */
  metadata: JsonObject;
  /** The headers, by their names in lower case, with nothing masked. */
  headers: Record<string, string>;
  /** The task that it continues. */
  taskId?: string;
  /** The conversation that it belongs to. */
  contextId?: string;
  /** The whole message, in its 1.0 form. */
  message: Message;
}

/** Text, a part, or a list of those. A part's `file` is the path of a file to send. */
export type MockContent =
  | string
  | (Part & { file?: string })
  | (string | Part & { file?: string })[];

/** Something that a mock does. Several keys in one step take effect in the order listed here. */
export interface MockStep {
  /** Pauses for a duration, such as `2s`. */
  wait?: string;
  /** Reports progress, as the status message of the working task. */
  progress?: MockContent;
  /** Answers. Each `say` is a chunk of the task's artifact. */
  say?: MockContent;
  /** The name of the artifact that `say` adds to, for a task that has several. */
  artifact?: string;
  /** Closes the caller's connection. A task that has begun carries on. */
  cut?: true;
  /** Asks for input. */
  ask?: MockContent;
  /** Asks for authorisation. */
  ask_auth?: MockContent;
  /** Fails the task. */
  fail?: MockContent;
  /** Rejects the task. */
  reject?: MockContent;
  /** Completes the task with a status message. */
  done?: MockContent;
  /** Does nothing more: the call gets no answer, or the task never ends. */
  hang?: true;
  /** Answers with a message, and makes no task. */
  direct?: MockContent;
  /** Answers with an A2A error, such as `InternalError`. */
  error?: string | { name: string; message?: string };
  /** Answers with an HTTP status, as a gateway would. */
  http?: number | { status: number; headers?: Record<string, string>; body?: string };
}

/** One reply of a mock: when it applies, and one step or several. */
export interface MockRule extends MockStep {
  /** An assertion on the message, or a function that tells whether the reply fits. */
  when?: JsonObject | ((message: ReceivedMessage) => boolean | Promise<boolean>);
  /** How often it may be used. By default there is no limit. */
  times?: number;
  /** Several steps, in place of one. */
  steps?: MockStep[];
  /** The replies to the answer, if this one asks. By default they are those of this one's list. */
  replies?: MockReply[];
}

/** A reply in code. It gives the text to say, a rule, or `undefined` to let the next reply try. */
export type MockFunction = (
  message: ReceivedMessage,
) => string | MockRule | undefined | Promise<string | MockRule | undefined>;

/** A reply of a mock. */
export type MockReply = MockRule | MockFunction;

/** What a mock file holds. */
export interface MockScript {
  /** The name on its card. */
  name?: string;
  /** The description on its card. */
  description?: string;
  /** A card, or the path of one. Its addresses are replaced, and it may be just a part of a card. */
  card?: string | JsonObject;
  /** The bindings to serve. By default, JSON-RPC and HTTP+JSON. */
  transports?: ("jsonrpc" | "rest" | "grpc")[];
  /** The versions to serve. By default, both. */
  versions?: ("1.0" | "0.3")[];
  /** The first of these that fits a message answers it. */
  replies: MockReply[];
}

/** A message that a mock could not answer. */
export interface UnansweredMessage {
  /** The message. */
  message: ReceivedMessage;
  /** What went wrong, in a sentence. */
  problem: string;
  /** The reply that came nearest to fitting, or that is at fault. */
  nearest?: {
    /** Where it is written: `file:line`, or its place among the replies in code. */
    where: string;
    /** Why it does not fit. */
    reason: string;
    /** Whether the reply itself is wrong: its `when` cannot be evaluated, or its function threw. */
    isAtFault: boolean;
  };
}

/** Options for `startMock`. */
export interface MockOptions {
  /** The port, for every binding; 0, the default, picks a free one. */
  port?: number;
  /** The address to listen on. Defaults to 127.0.0.1. */
  hostname?: string;
  /** The bindings to serve, whatever the script says. */
  transports?: MockScript["transports"];
  /** The name of the agent to play, for a HAR file that holds calls to several. */
  agent?: string;
  /** Told of each message that no reply fits. */
  onUnanswered?(unanswered: UnansweredMessage): void;
  /** Told once of each kind of request that was turned away for its `Host` or `Origin`. */
  onNote?(text: string): void;
  /**
   * The session whose traffic log to join, such as `agent.session`.
   *
   * @internal
   */
  session?: SessionContext;
}

/** A running mock. */
export interface Mock extends AsyncDisposable {
  /** The name on its card. */
  name: string;
  /** Its address, such as `http://127.0.0.1:9100`. */
  url: string;
  /** The messages that it has received, oldest first. It keeps the latest 10,000. */
  received: ReceivedMessage[];
  /** Those that no reply fitted. */
  unanswered: UnansweredMessage[];
  /** The traffic log, which has every call to it. */
  readonly traffic: Exchange[];
  /** Stops the mock, its tasks and its connections. */
  close(): Promise<void>;
}

/** A running tap. */
export interface Tap extends AsyncDisposable {
  /** The address to give to callers, in place of the first agent's. */
  url: string;
  /** The address of each agent. */
  agents: TapAddress[];
  /** What the tap had to change, or could not do. */
  notes: string[];
  /** The traffic log, which has every call that has passed. */
  readonly traffic: Exchange[];
  /**
   * Writes a mock file that answers as an agent has so far. `agent` is its name; by default it is
   * the first. It resolves to the number of messages saved.
   */
  save(path: string, agent?: string): Promise<number>;
  /** Stops the tap, and drops its connections. */
  close(): Promise<void>;
}
