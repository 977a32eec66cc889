/** What the server tells the page. Both sides import these types. */
import type { RunOverview, TestRow } from "../../conformance/reports/browser/data.ts";
import type { SignatureReport } from "../../lib/client/discovery/signature.ts";
import type { CardVerdict } from "../../lib/client/discovery/validate_card.ts";
import type { Endpoint } from "../../lib/protocol/endpoint.ts";
import type { ErrorCode } from "../../lib/protocol/error.ts";
import type { Finding } from "../../lib/protocol/exchange.ts";
import type { State } from "../../lib/protocol/states.ts";
import type { AgentCard, Binding, Version } from "../../lib/protocol/types.ts";
import type { TapAddress } from "../../lib/server/tap/options.ts";
import type { ExchangeRow } from "../../lib/view/browser/traffic/data.ts";

/** The live state, by topic. A topic maps keys to values of its type. */
export interface Topics {
  features: Features;
  agents: AgentView;
  turns: TurnView;
  notifications: NotificationView;
  taps: TapView;
  /** The session's exchanges, and those of an open HAR file, by id. */
  traffic: ExchangeRow;
  fileRows: ExchangeRow;
  trafficState: TrafficState;
  /** The latest runs, by the agent's id and the kind of run. */
  testRuns: TestRunView;
  /** The tests that have ended, by the run's id and the test's. `place` is the suite's order. */
  testRows: TestRow & { place: number };
}

/** A topic, a key, and the key's new value; with no value, the key is gone. */
export type Change = [topic: keyof Topics, key: string, value?: unknown];

/** What this server allows. The page hides the rest. */
export interface Features {
  /** The name of a hosted session. Another name means that the earlier session has ended. */
  session?: string;
  /** The demo agent, saved agents and stored logins. */
  localAgents: boolean;
  /** Credentials that name one of the server's environment variables. */
  variables: boolean;
  /** Opening a port, as a login with an authorization code does. */
  ports: boolean;
  /** The SLIM binding, which loads native code and opens its own connections. */
  slim: boolean;
  /** Where agents reach the webhook receiver. Without it, the receiver is off. */
  webhookUrl?: string;
  /** The largest request that the page may make, in bytes. */
  maxUpload: number;
}

/** Something that went wrong. It is the body of every error response. */
export interface Problem {
  message: string;
  hint?: string;
  code?: ErrorCode;
  /** The number of the exchange that shows it. */
  exchange?: number;
}

/** How to reach an agent, apart from its address and the credentials. */
export interface ConnectionSettings {
  transport?: Binding;
  version?: Version;
  endpoint?: string;
  tenant?: string;
  extensions?: string[];
  trustHosts?: string[];
  mapOrigin?: Record<string, string>;
  insecure?: boolean;
}

/** One agent in the list. */
export interface AgentView {
  id: string;
  name: string;
  /** What the user typed to reach it. */
  address: string;
  description: string;
  status: "connecting" | "ready" | "failed";
  /** What went wrong with the last message, if the agent was not reached or refused the caller. */
  trouble?: "unreachable" | "unauthorized";
  /** Why connecting failed. */
  problem?: Problem;
  /** Grows with each connection, so that what was read from the agent is read again. */
  revision: number;
  settings: ConnectionSettings;
  /** The interface in use, and those that the card offers. */
  endpoint?: Endpoint;
  endpoints: Endpoint[];
  hasCard: boolean;
  hasExtendedCard: boolean;
  /** How many faults the card has. */
  faults: Record<Finding["level"], number>;
  canStream: boolean;
  canPush: boolean;
  /** Messages to try, from the card's skills. */
  examples: string[];
  /** What the card asks of a caller, such as `a bearer token`. */
  wants: string[];
  offersLogin: boolean;
  /** The credentials in use, without their values. */
  credentials: { key: string; label: string; source?: string }[];
  login?: LoginView;
  diagnosis?: { running: boolean; steps: DiagnosisStep[] };
  /** The context that the next message continues. */
  contextId?: string;
  /** The task that the next message answers. */
  waitingTaskId?: string;
}

/** An OAuth login that is under way or has failed. */
export interface LoginView {
  /** The page to log in at, and the code to enter there. */
  url?: string;
  code?: string;
  problem?: Problem;
}

/** One step of reaching an agent, as `a2ash connect` shows it. */
export interface DiagnosisStep {
  step: string;
  status: "ok" | "warning" | "failed" | "skipped";
  detail: string;
  duration: number;
  problem?: Problem;
}

/** A card, with the verdict on it. */
export interface CardView extends CardVerdict {
  signature: SignatureReport;
  text: string;
  /** Its 1.0 form, unless the text is not JSON. */
  card?: AgentCard;
  /** What it asks of a caller, in a sentence. */
  security?: string;
  isExtended?: boolean;
  exchange?: number;
}

/** A piece of content. Text that was cut has `whole`, where all of it can be had. */
export type PartView =
  | { kind: "text" | "data"; text: string; whole?: { href: string; size: number } }
  | FileView
  | LinkView;

/** A file that the server holds. */
export interface FileView {
  kind: "file";
  name: string;
  mediaType: string;
  href: string;
  size: number;
}

/** A file that is only named by its URL. */
export interface LinkView {
  kind: "link";
  name: string;
  mediaType: string;
  url: string;
}

/** A thought, a tool call or a progress note. */
export interface StepView {
  kind: "thought" | "tool" | "progress";
  author?: string;
  /** The text, or the tool's name. */
  text: string;
  /** A tool's arguments and result, as JSON. */
  args?: string;
  result?: string;
  denied?: boolean;
  duration?: number;
}

/** A message and its answer. A turn that only follows a task has no message. */
export interface TurnView {
  id: string;
  agent: string;
  /** The interface that carried it. */
  via: string;
  startedAt: number;
  sent?: PartView[];
  /** `stopped` means that the user stopped waiting; the task may still run. */
  status: "running" | "done" | "stopped" | "failed";
  streamed: boolean;
  /** Whether no later turn is about the same task, or for a direct reply, the same agent. */
  latest: boolean;
  state?: State;
  /** Whether the task has moved on since the answer that is shown. */
  outdated?: boolean;
  taskId?: string;
  contextId?: string;
  answer: PartView[];
  /** What the status message says, if that is not part of the answer. */
  note?: string;
  /** The latest steps, and how many there are in all. */
  steps: StepView[];
  stepCount: number;
  /** The tool calls that wait for the user's approval. */
  approvals: { id: string; name?: string; args?: string; question?: string }[];
  tokens?: number;
  duration?: number;
  exchanges: number[];
  findings: (Finding & { exchange?: number })[];
  /** Whether one of the findings is a fault that no earlier turn has shown. */
  hasNewFault?: boolean;
  problem?: Problem;
}

/** A push notification that has arrived. */
export interface NotificationView {
  agent: string;
  taskId?: string;
  at: number;
  summary: string;
  exchange: number;
  faults: Record<Finding["level"], number>;
}

/** A tap that is running. */
export interface TapView extends TapAddress {
  id: string;
  /** What it had to change, or could not do. */
  notes: string[];
}

/** A row of the list of tasks. */
export interface TaskRow {
  id: string;
  state: State;
  contextId?: string;
  updated?: string;
  /** The start of what was asked, or else of its status message. */
  gist: string;
}

/** A page of the list of tasks. */
export interface TaskPage {
  tasks: TaskRow[];
  nextPageToken: string;
  total: number;
  /** Why the agent could not list its tasks, if these are the ones that were seen here. */
  unlisted?: string;
}

/** One task in full. */
export interface TaskView extends TaskRow {
  status: PartView[];
  artifacts: { name: string; parts: PartView[] }[];
  history: { fromUser: boolean; parts: PartView[] }[];
  /** How many artifacts and messages were too many to list. */
  omitted: number;
  /** The task in its 1.0 form. */
  json: PartView;
  exchange?: number;
}

/** What the traffic pane says besides its rows. */
export interface TrafficState {
  /** How many exchanges the log has dropped since the list was cleared. */
  dropped: number;
  /** The open HAR file, and the name under which the routes know its exchanges. */
  file?: { name: string; set: string };
}

/** A run of tests. */
export interface TestRunView {
  id: string;
  status: "running" | "stopping" | "ended";
  /** How many tests have ended, counting each once on each binding. */
  done: number;
  total: number;
  overview?: RunOverview;
  /** Why it could not go ahead. */
  problem?: Problem;
}
