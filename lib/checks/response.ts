import { decode } from "../protocol/model/decode.ts";
import { type Dialect, dialectOf } from "../protocol/model/dialect.ts";
import { BINDINGS } from "../protocol/endpoint.ts";
import type { Frame } from "../protocol/exchange.ts";
import { excerpt, isObject, jsonEquals, members, parseJson } from "../protocol/json.ts";
import { type OperationName, OPERATIONS } from "../protocol/operations.ts";
import type { Binding, JsonObject, StreamResponse, Version } from "../protocol/types.ts";
import { LifecycleCheck } from "./lifecycle.ts";
import { checkErrorResponse } from "./error_response.ts";
import { FinalFlagCheck } from "./final_flag.ts";
import { PayloadCheck } from "./payload.ts";
import type { Report } from "./rules.ts";
import { ShapeCheck } from "./shape.ts";

/** What was asked, as far as the checks need to know. */
export interface Call {
  binding: Binding;
  version: Version;
  /** Absent for a request that is no operation of A2A; only its envelope is checked. */
  operation?: OperationName;
  /** The params in their 1.0 form. */
  params: JsonObject;
  /** The JSON-RPC id, if the request had one. */
  id?: unknown;
}

/** Whether a status usually comes from a gateway or middleware, which writes its own error body. */
function isFromInfrastructure(status: number): boolean {
  return [401, 403, 405, 407, 408, 413, 429].includes(status) || status > 501;
}

/**
 * Whether a message of ours is malformed on the wire, where members that are `undefined` are gone.
 */
function isMalformed(message: unknown): boolean {
  const isValid = (value: unknown): boolean =>
    new ShapeCheck("1.0", () => {}).run(value, "Message");
  return !isValid(message) && !isValid(parseJson(JSON.stringify(message) ?? ""));
}

/** The media type of a Content-Type header, in lower case and without its parameters. */
export function mediaType(headers: Record<string, string>): string {
  return (headers["content-type"] ?? "").split(";", 1)[0].trim().toLowerCase();
}

/** Whether a media type is `application/json`, or a kind of it such as `application/a2a+json`. */
export function isJsonType(type: string): boolean {
  return /^application\/(.+\+)?json$/.test(type);
}

/** Runs every check on one response, frame by frame as it arrives. */
export class Inspection {
  readonly #call: Call;
  readonly #dialect: Dialect;
  readonly #report: Report;
  readonly #payloads: PayloadCheck;
  readonly #lifecycle?: LifecycleCheck;
  readonly #finals?: FinalFlagCheck;
  readonly #excused: Set<unknown>;
  /** Whether we sent a malformed message, which the agent may echo without blame. */
  readonly #sentMalformed: boolean;
  #status = 0;
  #type = "";
  #streaming = false;
  #typeChecked = false;
  #failed = false;

  /**
   * `excused` holds the ids of tasks that began with a malformed message of ours. Their shape is
   * not checked. If this call begins such a task, its id is added.
   */
  constructor(call: Call, report: Report, excused: Set<unknown>) {
    const { operation, params } = call;
    this.#call = call;
    this.#dialect = dialectOf(call);
    this.#report = report;
    this.#excused = excused;
    this.#payloads = new PayloadCheck(this.#dialect, report, excused);
    this.#lifecycle = operation && new LifecycleCheck(operation, params, this.#dialect, report);
    this.#finals = operation && new FinalFlagCheck(operation, this.#dialect, report);
    this.#sentMalformed = "message" in params && isMalformed(params.message);
  }

  /** Takes the status and headers. `streaming` tells whether its body is a series of events. */
  head(status: number, headers: Record<string, string>, streaming: boolean): void {
    this.#status = status;
    this.#type = mediaType(headers);
    this.#streaming = streaming;
    this.#lifecycle?.dated(headers.date);
  }

  /** Checks the body, or the next event. */
  frame(frame: Frame): void {
    const { binding, operation, version } = this.#call;
    const { envelope } = BINDINGS[binding];
    const enveloped = envelope && "jsonrpc" in members(frame.json);
    if (frame.error) {
      this.#failed = true;
      // A demand for payment is outside A2A, whatever its body.
      if (frame.error.status === 402) return;
      if (isFromInfrastructure(frame.error.status) && !enveloped) return;
      // A web framework refuses a media type before the agent sees the request.
      if (frame.error.status === 415 && !isObject(members(frame.json).error)) return;
      // Without an operation, or a JSON body, the request may never have reached the agent.
      const noRoute = this.#status === 404 && (envelope || frame.json === undefined);
      if (!enveloped && (!operation || noRoute)) return;
    } else if (operation === "delete_push_config" && !envelope) return;
    else if (!operation && !enveloped) return;

    if (frame.json !== undefined && !this.#typeChecked) this.#contentType(frame);
    if (envelope && isObject(frame.json)) this.#envelope(frame.json, frame.error !== undefined);
    if (frame.error) {
      const call = { binding, version, inStream: this.#streaming };
      checkErrorResponse(frame.error, frame.json, call, this.#report);
    } else if (frame.json === undefined) {
      this.#report("json-syntax", "$", `The answer is not JSON: ${excerpt(frame.text)}`);
    } else if (operation && operation !== "delete_push_config") this.#payload(frame, operation);
  }

  /** Checks a stream that the agent has closed. */
  closed(): void {
    if (this.#failed || this.#sentMalformed) return;
    this.#lifecycle?.closed();
    this.#finals?.closed();
  }

  #contentType(frame: Frame): void {
    const { binding, operation } = this.#call;
    this.#typeChecked = true;
    if (!BINDINGS[binding].http) return;
    if (this.#streaming || (operation && OPERATIONS[operation].streams && !frame.error)) {
      if (this.#type === "text/event-stream") return;
      const message = `The stream is ${excerpt(this.#type)}, not text/event-stream`;
      this.#report("stream-content-type", "$", message);
    } else if (!isJsonType(this.#type)) {
      this.#report("content-type", "$", `The content type is ${excerpt(this.#type)}, not JSON`);
    } else if (this.#dialect === "0.3-json" && this.#type !== "application/json") {
      const message = `The content type is ${excerpt(this.#type)}, not application/json`;
      this.#report("content-type", "$", message);
    }
  }

  #envelope({ jsonrpc, id, result, error }: JsonObject, failed: boolean): void {
    // A missing envelope is one fault, and not one for each of its members.
    if (jsonrpc === undefined && id === undefined) {
      // An error of another form altogether, such as FastAPI's, is reported as `error-shape`.
      if (failed && !isObject(error)) return;
      const fix = 'Send "jsonrpc": "2.0", the id of the request, and "result" or "error"';
      return this.#report(
        "jsonrpc-version",
        "$.jsonrpc",
        "The response has no JSON-RPC envelope",
        fix,
      );
    }
    if (jsonrpc !== "2.0") {
      this.#report("jsonrpc-version", "$.jsonrpc", `jsonrpc is ${excerpt(jsonrpc)}, not "2.0"`);
    }
    // An agent that refuses a request before it has read the id answers with null (JSON-RPC §5).
    if (this.#call.id !== undefined && !jsonEquals(id, this.#call.id) && !(id === null && error)) {
      const message = `The response id is ${excerpt(id)}, not ${excerpt(this.#call.id)}`;
      this.#report("jsonrpc-id", "$.id", message);
    }
    if ((result === undefined) === (error === undefined)) {
      const has = result === undefined ? "neither result nor error" : "both result and error";
      this.#report("jsonrpc-outcome", "$", `The response has ${has}`);
    }
  }

  #payload(frame: Frame, operation: OperationName): void {
    const { response, streams } = OPERATIONS[operation];
    if (this.#sentMalformed) {
      const { task, statusUpdate } = decode<StreamResponse>(frame.result, response, this.#dialect);
      this.#excused.add(task?.id || statusUpdate?.taskId).delete(undefined);
      return;
    }
    frame.plain = this.#payloads.run(frame.result, response);
    const result = frame.plain ? frame.result : decode(frame.result, response, this.#dialect);
    if (!streams) return this.#lifecycle?.result(result);
    this.#lifecycle?.event(result as StreamResponse);
    if (this.#dialect !== "1.0") this.#finals?.event(result as StreamResponse, frame.result);
  }
}
