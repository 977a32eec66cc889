import { EventEmitter, on } from "node:events";
import type { ChildProgram } from "../../programs/child_program.ts";
import { percentDecoded } from "../../protocol/percent.ts";
import { A2ashError } from "../../protocol/error.ts";
import type { WireRequest } from "../../protocol/exchange.ts";
import type { OperationName } from "../../protocol/operations.ts";
import { decodeMessage, encodeMessage, rpcAt } from "../grpc/messages.ts";
import type { Codec } from "../grpc/protobuf.ts";
import { statusFrame } from "../grpc/status.ts";
import type { Incoming, RawFrame, SendContext, Transport } from "../transport.ts";
import { tooLarge } from "../../net/read_body.ts";
import { failureError, LARGE_REPLY_HINT } from "./failure.ts";
import { fetchLibrary, startProcess } from "./launch.ts";
import type { Order, Outcome, Setup, SlimCall } from "./messages.ts";
import type { SlimOptions } from "./options.ts";
import { setupOf } from "./setup.ts";
import type { TlsOptions } from "../../net/tls_options.ts";

/** A node cuts off whoever sends a larger message. */
const MAX_REQUEST = 4_000_000;
/** The operations whose result may have no field set, and so be zero bytes of protobuf. */
const MAY_BE_EMPTY: OperationName[] = ["delete_push_config", "list_push_configs", "list_tasks"];
/** Metadata keeps its case on SLIM, and `slima2a` reads these keys only as A2A spells them. */
const SPELLINGS: Partial<Record<string, string[]>> = {
  "a2a-version": ["A2A-Version"],
  "a2a-extensions": ["A2A-Extensions"],
  "x-a2a-extensions": ["X-A2A-Extensions", "A2A-Extensions"],
};

/** Carries SLIM RPC: gRPC's methods and protobuf, sent through a messaging node. */
export class SlimTransport implements Transport {
  readonly #setup: Setup;
  readonly #note: (text: string) => void;
  /** Emits each outcome under the id of its call, and `error` if the process ends. */
  readonly #outcomes = new EventEmitter().setMaxListeners(0).on("error", () => {});
  readonly #closed = new AbortController();
  #fetched?: Promise<void>;
  #process?: ChildProgram;
  #lastId = 0;

  /**
   * `note` is told if the native library has to be downloaded.
   *
   * @throws {A2ashError} If an option is wrong, or SLIM cannot run on this platform.
   */
  constructor(options: SlimOptions, tls: TlsOptions, note: (text: string) => void) {
    this.#setup = setupOf(options, tls);
    this.#note = note;
  }

  prepare(): Promise<void> {
    return this.#fetched ??= fetchLibrary(this.#setup.library, this.#note, this.#closed.signal)
      .catch((error) => {
        this.#fetched = undefined;
        throw error;
      });
  }

  async send({ url, headers, body }: WireRequest, context: SendContext): Promise<Incoming> {
    const { pathname } = new URL(url);
    const { operation, requests, responses } = rpcAt(pathname);
    const [, org, group, name, service, method] = pathname.split("/").map(percentDecoded);
    const request = encodeMessage(body ?? "{}", requests);
    if (request.length > MAX_REQUEST) {
      throw new A2ashError("limit", "Cannot send more than 4 MB at once over SLIM", {
        hint: "send a large file by its URL",
      });
    }
    const call: SlimCall = {
      ...{ agent: [org, group, name], service, method, streams: context.streams },
      body: request.toBase64(),
      metadata: metadataOf(headers),
      mayBeEmpty: MAY_BE_EMPTY.includes(operation),
    };
    const hangUp = new AbortController();
    const signal = AbortSignal.any([context.signal, hangUp.signal]);
    const frames = this.#call(call, responses, { ...context, signal });
    const first: RawFrame[] = (await frames.next()).value ?? [];
    // SLIM has no head of a response. The status stands for "answered", as it does on gRPC.
    const head = { status: 200, headers: {} };
    context.onHead(head.status, head.headers);
    if (!call.streams || first[0]?.name === "error") {
      await frames.return(undefined);
      return { ...head, body: first[0] };
    }
    async function* events(): AsyncGenerator<RawFrame[]> {
      if (first.length > 0) yield first;
      yield* frames;
    }
    return { ...head, events: events(), close: () => hangUp.abort() };
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#process?.stop(1000);
  }

  async *#call(call: SlimCall, codec: Codec, context: SendContext): AsyncGenerator<RawFrame[]> {
    const { signal, maxSize } = context;
    const id = ++this.#lastId;
    const outcomes = on(this.#outcomes, String(id), { signal }) as AsyncIterable<[Outcome]>;
    const child = this.#process ??= this.#start();
    const order = (order: Order): void => child.send(JSON.stringify(order));
    const drop = (): void => order({ id });
    order({ id, call });
    signal.addEventListener("abort", drop);
    try {
      for await (const [outcome] of outcomes) {
        if ("failure" in outcome) throw failureError(outcome.failure, call.agent, this.#setup);
        if ("status" in outcome) {
          const { code, message } = outcome.status;
          if (code !== 0) yield [statusFrame(code, message)];
          return;
        }
        const bytes = Uint8Array.fromBase64(outcome.data);
        if (bytes.length > maxSize) throw tooLarge(maxSize);
        yield [decodeMessage(bytes, codec)];
      }
    } finally {
      signal.removeEventListener("abort", drop);
      drop();
      const { reason } = signal;
      const timedOut = reason instanceof A2ashError && reason.code === "timeout";
      if (timedOut) reason.hint = `allow more time with --timeout; but ${LARGE_REPLY_HINT}`;
    }
  }

  #start(): ChildProgram {
    const child = startProcess(this.#setup, (id, it) => this.#outcomes.emit(String(id), it));
    child.ended.then((how) => {
      this.#process = undefined;
      const message = `Cannot go on with the call: the process that speaks SLIM ${how}`;
      this.#outcomes.emit("error", new A2ashError("unreachable", message));
    });
    return child;
  }
}

function metadataOf(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers)
      .flatMap(([name, value]) => (SPELLINGS[name] ?? [name]).map((key) => [key, value])),
  );
}
