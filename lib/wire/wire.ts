import type { Call } from "../checks/response.ts";
import { type Report, reportTo } from "../checks/rules.ts";
import type { Network } from "../net/network.ts";
import { traitsOf } from "../protocol/endpoint.ts";
import { A2ashError, messageOf } from "../protocol/error.ts";
import {
  type Exchange,
  type Frame,
  TAP_CANNOT_REACH,
  type WireRequest,
} from "../protocol/exchange.ts";
import { OPERATIONS } from "../protocol/operations.ts";
import type { Secrets } from "../protocol/secrets.ts";
import type { Binding, Version } from "../protocol/types.ts";
import { isRedirect, Observer } from "./observer.ts";
import type { Incoming, Transport } from "./transport.ts";
import { abortable, type Deadline } from "../net/deadline.ts";
import { loadTransport } from "./load_transport.ts";
import { networkFailure } from "../net/network_errors.ts";
import { TooLarge } from "../net/read_body.ts";
import type { TrafficLog } from "./traffic/log.ts";

/** The default limit on one response or event. */
export const MAX_SIZE = 64 * 2 ** 20;
const MAX_REDIRECTS = 10;

/** How to send one request. */
export interface Dispatch {
  /** The A2A call that the request makes. For any other request, the name to log it under. */
  call: Call | "get_agent_card" | "other";
  deadline: Deadline;
  /** Adds the credentials that may go to the request's URL. It runs again after each redirect. */
  authorize?(request: WireRequest): WireRequest | Promise<WireRequest>;
  /** Replaces the wire's limit on the size of the response. */
  maxSize?: number;
}

/** An answer exactly as it came: nothing repaired, filled in or masked. */
export interface Reply {
  /** Its record in the traffic log, which gains findings as frames are read. */
  exchange: Exchange;
  /** What to mask in any message that quotes the answer. */
  secrets: Secrets;
  /** The URL that answered, after any redirects. */
  url: string;
  /** The HTTP status. For a gRPC call that failed, the HTTP equivalent of its gRPC status. */
  status: number;
  /** The headers, by their names in lower case. */
  headers: Record<string, string>;
  /** The body, unless the answer is a stream. */
  body?: Frame;
  /** The body before it was decoded. */
  bytes?: Uint8Array;
  /** The events of a stream, grouped as they arrive. For any other answer, just the body. */
  frames: AsyncIterable<Frame[]> | Iterable<Frame[]>;
  /** Hangs up, which ends `frames` quietly. Leaving a loop over them does the same. */
  close(): void;
}

/** Options for a {@linkcode Wire}. */
export interface WireOptions {
  log: TrafficLog;
  /** Opens the connections, which the wire closes. */
  network: Network;
  maxSize: number;
  /** Makes the transport for `slim:` URLs, when one is first called. */
  slim?(): Promise<Transport>;
}

/** Sends requests, logs each as an exchange, and runs the checks on what comes back. */
export class Wire {
  /** Where every exchange goes. */
  readonly log: TrafficLog;
  readonly #options: WireOptions;
  readonly #onClose: (() => void)[] = [];
  readonly #transports = new Map<string, Promise<Transport>>();
  /** The tasks that a malformed message of ours began. The agent may echo that without blame. */
  readonly #excused = new Set<unknown>();

  /** Makes a wire. It connects when it is first used. */
  constructor(options: WireOptions) {
    this.log = options.log;
    this.#options = options;
  }

  /**
   * Sends a request and follows redirects. An A2A call follows only 307 and 308, which keep its
   * body, and only within its origin.
   *
   * @throws {A2ashError} If no answer comes, or it is past a limit. An error that the agent
   * answers with is not thrown, but is in the `Reply`.
   */
  async send(request: WireRequest, dispatch: Dispatch): Promise<Reply> {
    const redirects: Reply[] = [];
    while (true) {
      // Getting a token may take longer than the call has.
      const authorizing = Promise.resolve(dispatch.authorize?.(request) ?? request);
      const authorized = await abortable(authorizing, dispatch.deadline.signal);
      const reply = await this.#exchange(authorized, dispatch);
      const target = isRedirect(reply) && URL.parse(reply.headers.location, request.url);
      const isCall = typeof dispatch.call === "object";
      const follows = target && /^https?:$/.test(target.protocol) &&
        (!isCall || (reply.status >= 307 && target.origin === new URL(request.url).origin));
      if (!follows) {
        for (const { status, exchange } of isCall ? redirects : []) {
          const text = `${exchange.request.url} answers ${status} and redirects the call`;
          this.reporter(reply.exchange)("redirect", "$", text);
        }
        return reply;
      }
      reply.close();
      if (redirects.push(reply) > MAX_REDIRECTS) {
        const text = `Cannot follow ${redirects[0].exchange.request.url}: it redirects in a loop`;
        throw new A2ashError("unreachable", text, { exchange: reply.exchange });
      }
      request = { ...request, url: target.href };
    }
  }

  /** Reports findings on an exchange, by the rules of `version`. */
  reporter(exchange: Exchange, version: Version = exchange.version ?? "1.0"): Report {
    return reportTo((finding) => this.log.find(exchange, finding), version, exchange.binding);
  }

  /** Has a transport carry every request to URLs with a scheme such as `plugin+mqtt:`. */
  addTransport(scheme: string, transport: Transport): void {
    this.#transports.set(scheme, Promise.resolve(transport));
  }

  /** Calls a function whenever the wire is closed. */
  onClose(listener: () => void): void {
    this.#onClose.push(listener);
  }

  /** Closes the connections that are kept alive, and ends the programs that were started. */
  async close(): Promise<void> {
    for (const listener of this.#onClose) listener();
    const transports = [...this.#transports.values()];
    this.#transports.clear();
    await Promise.all(transports.map((loading) => loading.then((it) => it.close(), () => {})));
  }

  #transport(url: string, binding?: Binding): Promise<Transport> {
    const scheme = url.slice(0, url.indexOf(":") + 1).toLowerCase();
    const isDirect = scheme === "http:" || scheme === "https:";
    const key = !isDirect ? scheme : traitsOf(binding).http ? "http" : "grpc";
    if (!this.#transports.has(key)) {
      const { network, slim } = this.#options;
      const loading = isDirect ? loadTransport(binding, network) : scheme === "slim:" && slim?.();
      if (!loading) throw new A2ashError("usage", `Cannot call ${url}: nothing carries ${scheme}`);
      this.#transports.set(key, loading);
    }
    return this.#transports.get(key)!;
  }

  async #exchange(request: WireRequest, dispatch: Dispatch): Promise<Reply> {
    const { log } = this;
    const { deadline, maxSize = this.#options.maxSize } = dispatch;
    const call = typeof dispatch.call === "object" ? dispatch.call : undefined;
    const { binding, version } = call ?? {};
    const transport = await this.#transport(request.url, binding);
    if (transport.prepare) await deadline.excluding(transport.prepare());
    deadline.signal.throwIfAborted();
    const operation = typeof dispatch.call === "string"
      ? dispatch.call
      : call?.operation ?? "other";
    const start = { operation, binding, version, request };
    const observer = new Observer(log, start, call && { call, excused: this.#excused });
    const { exchange, report } = observer;

    function fail(cause: unknown): unknown {
      // On a shared server the limit is the server's, which its user cannot raise.
      if (cause instanceof TooLarge && !dispatch.maxSize && deadline.ceiling) {
        deadline.abort(deadline.ceiling.error("response"));
      }
      const error = deadline.signal.aborted
        ? deadline.signal.reason
        : networkFailure(cause, exchange.request.url, exchange.response !== undefined);
      if (error instanceof A2ashError) error.exchange ??= exchange;
      observer.end({ failure: messageOf(error) });
      return error;
    }

    try {
      const incoming = await transport.send(request, {
        signal: deadline.signal,
        maxSize,
        streams: Boolean(call?.operation && OPERATIONS[call.operation].streams),
        isOnceOnly: request.method !== "GET" &&
          !(call?.operation && OPERATIONS[call.operation].effect === "read"),
        report,
        onHead: (status, headers) => observer.head(status, headers),
      });
      const { status, headers, bytes, trailers } = incoming;
      const head = { exchange, secrets: log.secrets, url: request.url, status, headers };
      if (!incoming.body) return { ...head, ...readStream(incoming, observer, deadline, fail) };
      const body = observer.body(incoming.body, trailers);
      // This answer is not the agent's, so it must not be judged as if it were.
      if (body.error && headers["proxy-status"] === TAP_CANNOT_REACH) {
        throw new A2ashError("unreachable", body.error.message.trim(), {
          hint: "check the agent behind the tap; nothing was sent to it",
        });
      }
      return {
        ...head,
        status: body.error?.status ?? status,
        body,
        bytes,
        frames: [[body]],
        close() {},
      };
    } catch (cause) {
      throw fail(cause);
    }
  }
}

/** Reads the events of a stream. `fail` ends the exchange as failed, and gives the error to throw. */
function readStream(
  incoming: Incoming,
  observer: Observer,
  deadline: Deadline,
  fail: (cause: unknown) => unknown,
): Pick<Reply, "frames" | "close"> {
  let closed = false;
  observer.streamOpened();

  function close(): void {
    closed = true;
    incoming.close?.();
    observer.end({ trailers: incoming.trailers });
  }

  async function* frames(): AsyncGenerator<Frame[]> {
    try {
      for await (const events of incoming.events!) {
        if (closed) return;
        deadline.heard(events);
        yield observer.events(events);
      }
      deadline.signal.throwIfAborted();
      if (!closed) observer.streamClosed();
    } catch (cause) {
      if (!closed) throw fail(cause);
    } finally {
      close();
    }
  }
  return { frames: frames(), close };
}
