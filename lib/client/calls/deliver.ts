/** Gets a call through to an agent that may be busy or may bend the protocol, and decodes it. */
import { decode } from "../../protocol/model/decode.ts";
import { dialectOf } from "../../protocol/model/dialect.ts";
import { BINDINGS } from "../../protocol/endpoint.ts";
import { A2ashError } from "../../protocol/error.ts";
import type { Frame, WireError } from "../../protocol/exchange.ts";
import { excerpt, isObject } from "../../protocol/json.ts";
import { type OperationName, OPERATIONS } from "../../protocol/operations.ts";
import type { JsonObject } from "../../protocol/types.ts";
import { abortable, type Deadline } from "../../net/deadline.ts";
import type { Reply } from "../../wire/wire.ts";
import type { Connection, OpenOptions } from "./connection.ts";
import { mapOriginHint } from "../discovery/choose_endpoint.ts";
import { refusal, rootUrlHint } from "./agent_error.ts";
import { likelierReply, mayWantOtherForm } from "./other_form.ts";
import { whileBusy } from "./retry.ts";

/** The connections to HTTP+JSON agents that have refused `application/a2a+json`. */
const wantPlainJson = new WeakSet<Connection>();

/** One operation on its way. */
export interface Attempt {
  connection: Connection;
  operation: OperationName;
  params: JsonObject;
  deadline: Deadline;
}

/**
 * Sends an operation until it is answered. A message goes a second time only after an answer which
 * says that it did not run: a refused token, a refused media type, or an unknown method.
 *
 * @throws {A2ashError} If the answer is an error.
 */
export async function deliver(attempt: Attempt): Promise<Reply> {
  const { connection, operation, deadline } = attempt;
  let reply = await open(attempt);
  const renewed = reply.status === 401 &&
    await abortable(connection.credentials.renew(reply.exchange), deadline.signal);
  if (renewed) reply = await open(attempt);
  if (refusesMediaType(reply)) {
    wantPlainJson.add(connection);
    reply = await open(attempt);
  }
  if (OPERATIONS[operation].effect === "read" && reply.status >= 429) {
    reply = await whileBusy(reply, () => open(attempt), deadline);
  }
  if (reply.body?.error) reply = await tryOtherForm(attempt, reply, reply.body.error);
  if (reply.body?.error) throw refusal(connection, operation, reply, reply.body);
  connection.versionSettled = true;
  return reply;
}

/**
 * The result in a frame, in its 1.0 form.
 *
 * @throws {A2ashError} If the frame holds no result.
 */
export function resultOf<T>(operation: OperationName, reply: Reply, frame: Frame): T {
  if (frame.plain) return frame.result as T;
  // A deletion may be confirmed in any way, short of a web page.
  const confirmed = operation === "delete_push_config" && !/^\s*</.test(frame.text);
  if (confirmed) return frame.result as T;
  if (!isObject(frame.result) && !Array.isArray(frame.result)) throw nonsense(reply, frame);
  const { binding = "rest", version = "1.0" } = reply.exchange;
  return decode<T>(frame.result, OPERATIONS[operation].response, dialectOf({ binding, version }));
}

/** The error for an answer that is not what the operation gives. */
export function nonsense({ exchange, status, headers, secrets }: Reply, frame?: Frame): A2ashError {
  const got = `${status}, ${headers["content-type"] ?? "no content type"}`;
  const what = frame
    ? excerpt(
      secrets.maskData(frame.result ?? frame.json ?? frame.text),
      isObject(frame.result) ? 1000 : 200,
    )
    : "a stream";
  const message = `Cannot read the answer from ${exchange.request.url} as A2A: ${got}, ${what}`;
  const hint = frame
    ? "see the whole exchange with --debug, or name another address with --endpoint"
    : "this route may serve only streams: try --stream, or name another with --endpoint";
  return new A2ashError("protocol", message, { exchange, hint });
}

/** Whether a 415 is about the request's own media type. A2A once used it for a part's type too. */
function refusesMediaType({ status, body, exchange }: Reply): boolean {
  return status === 415 && !body?.error?.name &&
    exchange.request.headers["content-type"] === "application/a2a+json";
}

async function open(attempt: Attempt, options?: Partial<OpenOptions>): Promise<Reply> {
  const { connection, operation, params, deadline } = attempt;
  try {
    const headers = wantPlainJson.has(connection)
      ? { "content-type": "application/json" }
      : undefined;
    const reply = await connection.open(operation, params, { deadline, headers, ...options });
    return OPERATIONS[operation].streams ? await refusedInStream(reply) : reply;
  } catch (error) {
    const [there, here] = [
      new URL(connection.endpoint.url).origin,
      connection.site.found?.url?.origin,
    ];
    // Only an HTTP URL has an origin, and can be mapped to another.
    const misdirected = here && there !== "null" && here !== there && !connection.versionSettled;
    if (misdirected && error instanceof A2ashError && error.code === "unreachable") {
      error.hint = `${error.hint ?? "the card names this address"}; ${mapOriginHint(there, here)}`;
    }
    const otherUrl = rootUrlHint(connection);
    if (otherUrl && error instanceof A2ashError && error.code === "unreachable") {
      error.hint = error.hint ? `${error.hint}; ${otherUrl}` : otherUrl;
    }
    throw error;
  }
}

/**
 * Turns a stream whose first event is an error into a plain error reply, so that it can be retried.
 */
async function refusedInStream(reply: Reply): Promise<Reply> {
  if (reply.body) return reply;
  const frames = (reply.frames as AsyncIterable<Frame[]>)[Symbol.asyncIterator]();
  const first = await frames.next();
  const opening: Frame[] = first.value ?? [];
  if (opening[0]?.error && opening[0].result === undefined) {
    await frames.return?.();
    return { ...reply, body: opening[0] };
  }
  async function* all(): AsyncGenerator<Frame[]> {
    if (!first.done) yield opening;
    yield* { [Symbol.asyncIterator]: () => frames };
  }
  return { ...reply, frames: all() };
}

/**
 * Retries in the other HTTP+JSON form or the other version, if the error suggests that it may work.
 */
async function tryOtherForm(attempt: Attempt, reply: Reply, error: WireError): Promise<Reply> {
  const { connection, operation } = attempt;
  const { endpoint } = connection;
  if (BINDINGS[endpoint.binding].routes) {
    if (!mayWantOtherForm(endpoint, operation, reply)) return reply;
    return likelierReply(reply, await open(attempt, { variant: true }));
  }

  const [declared, version] = reply.exchange.version === "1.0"
    ? ["1.0", "0.3"] as const
    : ["0.3", "1.0"] as const;
  const doubtful = error.name === "MethodNotFoundError" && !connection.versionSettled;
  if (!doubtful || !OPERATIONS[operation][version]) return reply;
  const other = await open(attempt, { version });
  const name = other.body?.error?.name;
  if (name === "MethodNotFoundError" || name === "VersionNotSupportedError") {
    // Neither version's send is known. The 0.3 error is given, since its hint suggests an older
    // agent.
    return name === error.name && version === "0.3" && OPERATIONS[operation].effect === "send"
      ? other
      : reply;
  }
  endpoint.version = version;
  if (connection.site.found) {
    const message =
      `The card says A2A ${declared}, but the agent knows only the methods of ${version}`;
    connection.site.wire.reporter(other.exchange, "1.0")("card-wrong-version", "$", message);
  }
  return other;
}
