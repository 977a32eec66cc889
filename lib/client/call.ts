/** Gets a call through to an agent that may be busy or may bend the protocol, and decodes it. */
import { reportTo } from "../checks/rules.ts";
import { decode } from "../protocol/decode.ts";
import { dialectOf } from "../protocol/dialect.ts";
import { A2ashError } from "../protocol/error.ts";
import type { WireError } from "../protocol/errors.ts";
import type { Frame } from "../protocol/frame.ts";
import { excerpt, isObject } from "../protocol/json.ts";
import { type OperationName, OPERATIONS } from "../protocol/operations.ts";
import type { JsonObject } from "../protocol/types.ts";
import type { Deadline } from "../wire/deadline.ts";
import type { Reply } from "../wire/wire.ts";
import type { Connection, OpenOptions } from "./connection.ts";
import { mapOriginHint } from "./interfaces.ts";
import { refusal } from "./refusal.ts";

const MAX_RETRIES = 3;

/** One operation on its way. */
export interface Attempt {
  connection: Connection;
  operation: OperationName;
  params: JsonObject;
  deadline: Deadline;
}

/**
 * Sends an operation until it is answered. A message goes a second time only after an answer which
 * says that it did not run: a refused token, or an unknown method.
 *
 * @throws {A2ashError} If the answer is an error.
 */
export async function deliver(attempt: Attempt): Promise<Reply> {
  const { connection, operation, deadline } = attempt;
  let reply = await open(attempt);
  if (reply.status === 401 && await connection.credentials.renew()) reply = await open(attempt);
  for (let retry = 0; OPERATIONS[operation].effect === "read" && retry < MAX_RETRIES; retry++) {
    const pause = retryDelay(reply, retry);
    if (pause === undefined || pause >= deadline.remaining) break;
    await deadline.sleep(pause);
    reply = await open(attempt);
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
  if (frame.plain || operation === "delete_push_config") return frame.result as T;
  if (!isObject(frame.result) && !Array.isArray(frame.result)) throw nonsense(reply, frame);
  const { binding = "rest", version = "1.0" } = reply.exchange;
  return decode<T>(frame.result, OPERATIONS[operation].response, dialectOf({ binding, version }));
}

/** The error for an answer that is not what the operation gives. */
export function nonsense({ exchange, status, headers }: Reply, frame?: Frame): A2ashError {
  const got = `${status}, ${headers["content-type"] ?? "no content type"}`;
  const what = frame ? excerpt(frame.json ?? frame.text, 200) : "a stream";
  const message = `Cannot read the answer from ${exchange.request.url} as A2A: ${got}, ${what}`;
  const hint = frame
    ? "see the whole exchange with --debug, or name another address with --endpoint"
    : "this route may serve only streams: try --stream, or name another with --endpoint";
  return new A2ashError("protocol", message, { exchange, hint });
}

async function open(attempt: Attempt, options?: Partial<OpenOptions>): Promise<Reply> {
  const { connection, operation, params, deadline } = attempt;
  try {
    return await connection.open(operation, params, { deadline, ...options });
  } catch (error) {
    const [there, here] = [
      new URL(connection.endpoint.url).origin,
      connection.site.found?.url?.origin,
    ];
    const misdirected = here && here !== there && !connection.versionSettled;
    if (misdirected && error instanceof A2ashError && error.code === "unreachable") {
      error.hint = `${error.hint ?? "the card names this address"}; ${mapOriginHint(there, here)}`;
    }
    throw error;
  }
}

function retryDelay({ status, headers }: Reply, retry: number): number | undefined {
  if (status !== 429 && status !== 503) return undefined;
  const header = headers["retry-after"] ?? "";
  const asked = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(asked) ? 100 * 2 ** retry : Math.max(0, asked);
}

/** Tries the other way to write a request, where the answer suggests that the agent wants it. */
async function tryOtherForm(attempt: Attempt, reply: Reply, error: WireError): Promise<Reply> {
  const { connection, operation } = attempt;
  const { endpoint } = connection;
  if (endpoint.binding === "rest") {
    const wrongVerb = operation === "subscribe_to_task" && !error.name &&
      [404, 405].includes(error.status);
    const wrongBody = operation === "create_push_config" && endpoint.version === "0.3";
    if (!wrongVerb && !wrongBody) return reply;
    const other = await open(attempt, { variant: true });
    return other.body?.error && !other.body.error.name ? reply : other;
  }

  const unknown = error.name === "MethodNotFoundError" && reply.exchange.version === "1.0";
  if (!unknown || connection.versionSettled || !OPERATIONS[operation]["0.3"]) return reply;
  const other = await open(attempt, { version: "0.3" });
  const name = other.body?.error?.name;
  if (name === "MethodNotFoundError" && OPERATIONS[operation].effect === "send") return other;
  if (name === "MethodNotFoundError" || name === "VersionNotSupportedError") return reply;
  endpoint.version = "0.3";
  if (connection.site.found) {
    const message = "The card says A2A 1.0, but the agent knows only the methods of 0.3";
    const report = reportTo(
      (finding) => connection.site.wire.log.find(other.exchange, finding),
      "1.0",
    );
    report("card-wrong-version", "$.supportedInterfaces", message);
  }
  return other;
}
