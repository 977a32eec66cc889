/**
 * Logs an exchange and runs the checks on it. Whoever moves the bytes tells an observer of each
 * stage: the client, the webhook receiver or the tap.
 */
import { type Call, Inspection } from "../checks/response.ts";
import { type Report, reportTo } from "../checks/rules.ts";
import type { Exchange, Finding, Frame } from "../protocol/exchange.ts";
import { unwrap } from "./requests.ts";
import type { TrafficLog } from "./traffic/log.ts";
import type { Incoming, RawFrame } from "./transport.ts";

type Start = Parameters<TrafficLog["begin"]>[0];
type Outcome = Parameters<TrafficLog["end"]>[1];

/** What the checks on the answer to an A2A call need. */
export interface Checking {
  call: Call;
  /** Tasks that a malformed message began, and that the agent is not blamed for. It gains more. */
  excused: Set<unknown>;
}

/** Whether a response sends the client to another URL. */
export function isRedirect({ status, headers }: Pick<Incoming, "status" | "headers">): boolean {
  return [301, 302, 303, 307, 308].includes(status) && "location" in headers;
}

/** Observes one exchange. */
export class Observer {
  /** Its record in the traffic log. */
  readonly exchange: Exchange;
  /** Adds a finding to the exchange. */
  readonly report: Report;
  readonly #log: TrafficLog;
  #checks?: Inspection;
  /** How many events have come. */
  #eventCount = 0;
  #isInEvent = false;
  #status = 0;
  #headers: Record<string, string> = {};

  /** Logs the request. Without `checking`, the answer is logged and not checked. */
  constructor(log: TrafficLog, start: Start, checking?: Checking) {
    this.#log = log;
    this.exchange = log.begin(start);
    this.report = reportTo(
      (finding) => this.find(finding),
      start.version ?? "1.0",
      start.binding,
    );
    this.#checks = checking && new Inspection(checking.call, this.report, checking.excused);
  }

  /** Adds a finding, with the event that is being checked and, in another's call, whose fault it is. */
  find(finding: Finding): void {
    if (this.#isInEvent) finding.event = this.#eventCount;
    if (this.exchange.via) finding.by ??= "agent";
    this.#log.find(this.exchange, finding);
  }

  /** Takes the head of the response. */
  head(status: number, headers: Record<string, string>): void {
    [this.#status, this.#headers] = [status, headers];
    if (isRedirect({ status, headers })) this.#checks = undefined;
    this.#log.respond(this.exchange, status, headers);
  }

  /** Takes the body of a response that is no stream, which ends the exchange. */
  body(raw: RawFrame, trailers?: Record<string, string>): Frame {
    this.#checks?.head(this.#status, this.#headers, false);
    const frame = this.#read(raw);
    this.end({ body: frame.text, trailers });
    return frame;
  }

  /** Learns that the response is a stream. */
  streamOpened(): void {
    this.#checks?.head(this.#status, this.#headers, true);
  }

  /** Takes the next events of the stream. */
  events(raws: RawFrame[]): Frame[] {
    this.#log.stream(this.exchange, raws);
    this.#isInEvent = true;
    const frames = raws.map((raw) => {
      this.#eventCount++;
      return this.#read(raw);
    });
    this.#isInEvent = false;
    return frames;
  }

  /** Learns that the agent has closed the stream, as opposed to the caller or the network. */
  streamClosed(): void {
    this.#checks?.closed();
  }

  /** Ends the exchange, unless it has ended. */
  end(outcome?: Outcome): void {
    this.#log.end(this.exchange, outcome);
  }

  #read(raw: RawFrame): Frame {
    const frame = unwrap(raw, this.exchange.binding, this.#status);
    this.#checks?.frame(frame);
    return frame;
  }
}
