/**
 * Logs and checks one call that passes through a tap. It works on copies of the bytes, after they
 * have been passed on, so nothing that happens here can delay, change or break the call.
 */
import { Buffer } from "node:buffer";
import { checkCard } from "../../checks/card.ts";
import { checkRequest, declaresItsVersion, type ReadRequest } from "../../checks/request.ts";
import { messageOf } from "../../protocol/error.ts";
import type { Exchange, Frame, WireRequest } from "../../protocol/exchange.ts";
import { members } from "../../protocol/json.ts";
import { decode } from "../../protocol/model/decode.ts";
import { dialectOf } from "../../protocol/model/dialect.ts";
import { OPERATIONS } from "../../protocol/operations.ts";
import { phaseOf } from "../../protocol/states.ts";
import type { StreamResponse } from "../../protocol/types.ts";
import { Observer } from "../../wire/observer.ts";
import type { Incoming, SendContext } from "../../wire/transport.ts";
import { MAX_SIZE } from "../../wire/wire.ts";
import { cardIn } from "./readdress.ts";
import { CALL_ID_HEADER, HUNG_UP, type TapContext, type TappedAgent } from "./route.ts";

/** The most tasks that are remembered as begun by a malformed message. */
const MAX_EXCUSED = 1000;

let callsSeen = 0;

/** A request, as far as it has come. */
export interface SeenRequest {
  /** The request with the agent's own URL. */
  request: WireRequest;
  /** The URL at which the caller reached the tap. */
  calledUrl: string;
  /** The A2A call, if it is one. */
  read?: ReadRequest;
  /** What to log it as if it is no call. */
  otherwise?: "get_agent_card" | "other";
}

/** What stands in the log for a body that the tap could not read. */
export function unreadNote(cause: unknown): string {
  return `[passed on, but not recorded: ${messageOf(cause)}]`;
}

/** One call through a tap. */
export class WatchedCall {
  readonly #id = String(++callsSeen);
  readonly #tap: TapContext;
  readonly #agent: TappedAgent;
  readonly #describe: (body: Buffer | undefined) => SeenRequest;
  /** The request's body so far; absent once it is too large to keep, or has been logged. */
  #chunks?: Buffer[] = [];
  #size = 0;
  #seen?: SeenRequest;
  /** Absent for a call of the session's own. */
  #observer?: Observer;
  #failure?: string;
  #isAnswered = false;
  readonly #over = Promise.withResolvers<void>();

  /** `describe` reads the request. It is given no body if that was too large, or is incomplete. */
  constructor(
    tap: TapContext,
    agent: TappedAgent,
    describe: (body: Buffer | undefined) => SeenRequest,
  ) {
    this.#tap = tap;
    this.#agent = agent;
    this.#describe = describe;
  }

  /** The A2A call, once the request has been read. */
  get read(): ReadRequest | undefined {
    return this.#seen?.read;
  }

  /** The headers to add to the request. Only a mock's tap adds any. */
  get addedHeaders(): Record<string, string> {
    return this.#tap.onCall ? { [CALL_ID_HEADER]: this.#id } : {};
  }

  /** Takes the next bytes of the request's body. */
  requestData(chunk: Buffer): void {
    if ((this.#size += chunk.length) > MAX_SIZE) this.#chunks = undefined;
    this.#chunks?.push(chunk);
  }

  /** Logs and checks the request, unless that is done. The agent may answer before it is whole. */
  begin(isWhole: boolean): void {
    if (this.#seen) return;
    const { log, via, onCall } = this.#tap;
    const { name, known, excused } = this.#agent;
    const body = isWhole && this.#chunks ? Buffer.concat(this.#chunks) : undefined;
    const { request, read, otherwise = "other" } = this.#seen = this.#describe(body);
    this.#chunks = undefined;
    const own = this.#ownCall(this.#seen);
    if (!own) keepSecrets(this.#seen, this.#tap);
    if (read) onCall?.(read, this.#id);
    if (own) return void (own.agent = name);

    const { binding, version, operation = otherwise } = read?.call ?? {};
    if (excused.size > MAX_EXCUSED) excused.clear();
    // If the caller has mixed up the versions, the agent may answer in the shapes of either.
    const call = read && !declaresItsVersion(read)
      ? { ...read.call, operation: undefined }
      : read?.call;
    // The server behind a mock's port is internal, so the log gets the address that was called.
    const logged = via === "mock" ? { ...request, url: this.#seen.calledUrl } : request;
    const start = { operation, binding, version, request: logged, via, agent: name };
    this.#observer = new Observer(log, start, call && { call, excused });
    for (const finding of read ? checkRequest(read, known?.card) : []) {
      this.#observer.find(finding);
    }
  }

  /** Follows the agent's answer. `receive` reads it from a copy of its bytes. */
  answer(receive: (context: SendContext) => Promise<Incoming>): void {
    this.begin(false);
    this.#isAnswered = true;
    if (this.#observer) this.#tap.track(this.#follow(this.#observer, receive));
  }

  /** Learns that the call is over. `failure` says how it broke off, if it did. */
  end(failure?: string): void {
    const isScripted = failure && failure !== HUNG_UP && this.#tap.via === "mock";
    this.#failure ??= isScripted ? "The mock closed the connection" : failure;
    this.begin(false);
    this.#over.resolve();
    if (!this.#isAnswered) this.#observer?.end({ failure: this.#failure });
  }

  /** Learns that the caller has gone before the answer was complete. */
  hungUp(): void {
    this.end(HUNG_UP);
  }

  /** The exchange of the session's own client that this request is, if it is one. */
  #ownCall({ request, calledUrl, read }: SeenRequest): Exchange | undefined {
    const { ownCalls, log: { secrets } } = this.#tap;
    if (ownCalls.size === 0) return undefined;
    const url = secrets.maskUrl(calledUrl);
    // The JSON of a gRPC message does not come back from protobuf letter for letter.
    const body = read?.call.binding === "grpc" ? undefined : secrets.mask(request.body ?? "");
    const own = ownCalls.values().find(({ request: sent }) =>
      URL.parse(sent.url)?.href === url && (body === undefined || (sent.body ?? "") === body)
    );
    if (own) ownCalls.delete(own);
    return own;
  }

  async #follow(
    observer: Observer,
    receive: Parameters<WatchedCall["answer"]>[0],
  ): Promise<void> {
    const operation = this.read?.call.operation;
    let last: Frame | undefined;
    try {
      const incoming = await receive({
        // The copy ends when the call does, so there is nothing to abort.
        signal: new AbortController().signal,
        maxSize: MAX_SIZE,
        streams: Boolean(operation && OPERATIONS[operation].streams),
        report: this.read ? observer.report : () => {},
        onHead: (status, headers) => observer.head(status, headers),
      });
      if (incoming.body) return this.#body(observer, incoming);
      observer.streamOpened();
      for await (const events of incoming.events!) last = observer.events(events).at(-1);
      if (this.#failure) throw new Error(this.#failure);
      observer.streamClosed();
      observer.end({ trailers: incoming.trailers });
    } catch (error) {
      await this.#over.promise;
      if (!this.#failure) return observer.end({ body: unreadNote(error) });
      // A caller that leaves once it has its answer has done nothing worth showing.
      const isDone = this.#failure === HUNG_UP && last && this.#settlesTask(last);
      observer.end({ failure: isDone ? undefined : this.#failure });
    }
  }

  #body(observer: Observer, { body, trailers }: Incoming): void {
    const { exchange } = observer;
    const json = exchange.operation === "get_agent_card" && cardIn(body!.text);
    for (const finding of json ? checkCard(json).findings : []) {
      observer.find(finding);
    }
    observer.body(body!, trailers);
  }

  #settlesTask({ result, error }: Frame): boolean {
    if (error || !this.read) return true;
    const event = decode<StreamResponse>(result, "StreamResponse", dialectOf(this.read.call));
    const status = (event.task ?? event.statusUpdate)?.status;
    return status ? phaseOf(status.state) !== "running" : event.message !== undefined;
  }
}

/** Masks the caller's credentials wherever else they appear, as when the agent echoes one. */
function keepSecrets({ request, read }: SeenRequest, { log: { secrets } }: TapContext): void {
  const { params = {} } = read?.call ?? {};
  const { token, authentication } = members(
    members(params.configuration).taskPushNotificationConfig ?? params,
  );
  const named = [
    ...Object.entries(request.headers),
    ...new URLSearchParams(/\?.*/.exec(request.url)?.[0]),
    ...Object.entries({ token, credentials: members(authentication).credentials }),
  ];
  for (const [name, value] of named) {
    if (typeof value === "string") secrets.addOverheard(name, value);
  }
}
