/** One line for a call that a tap or a mock has seen. */
import { StepBuilder } from "../../client/steps/step_builder.ts";
import type { Exchange } from "../../protocol/exchange.ts";
import { excerpt } from "../../protocol/json.ts";
import { decode } from "../../protocol/model/decode.ts";
import { dialectOf } from "../../protocol/model/dialect.ts";
import { cut } from "../../protocol/secrets.ts";
import { stateName } from "../../protocol/states.ts";
import type { StreamResponse } from "../../protocol/types.ts";
import { formatDuration } from "../../protocol/units.ts";
import { eventCount } from "../../wire/traffic/event_pages.ts";
import { callName, type Gist, outcomeGist, readLogged, requestGist } from "./exchange_summary.ts";
import { clip, count, oneLine, paint } from "../text.ts";

/** The answer of a longer stream is not put together, since that would hold up other calls. */
const MAX_EVENTS = 5000;
const ANSWER_WIDTH = 120;

/** `#3 → FX worker  SendMessage convert 100 USD  ← completed · 90 EUR  12 ms`, or the first half. */
export function callLine(exchange: Exchange): string {
  const { id, agent = "", operation, response, duration, findings } = exchange;
  const asked = operation === "other" ? "" : requestGist(exchange).text;
  const head = `${paint("dim", `#${id} →`)} ${paint("bold", clip(oneLine(agent), 40))}  ` +
    `${paint("cyan", callName(exchange))}${asked && ` ${asked}`}`;
  if (duration === undefined) return `${head}  ${paint("dim", "…")}`;
  const { text, failed } = streamedAnswer(exchange) ?? outcomeGist(exchange);
  const status = response && (response.status !== 200 || !text) && `HTTP ${response.status}`;
  const outcome = [status, text].filter(Boolean).join(" · ");
  const faults = [...Map.groupBy(findings, ({ by = "agent" }) => by)].map(([by, some]) =>
    `  ${paint("yellow", `${by}: ${[...new Set(some.map(({ rule }) => rule))].join(", ")}`)}`
  );
  return `${head}  ${paint("dim", "←")} ${failed ? paint("red", outcome) : outcome}  ` +
    paint("dim", formatDuration(duration)) + faults.join("");
}

/** What a whole stream said. Its last event alone usually says no more than "completed". */
function streamedAnswer(exchange: Exchange): Gist | undefined {
  const { binding, version, failure, droppedEvents } = exchange;
  const length = eventCount(exchange);
  if (!binding || !version || failure || droppedEvents || !length || length > MAX_EVENTS) return;
  const builder = new StepBuilder({}, {});
  for (const event of exchange.events) {
    const { result } = readLogged(event, exchange);
    if (result === undefined) return;
    builder.add(decode<StreamResponse>(result, "StreamResponse", dialectOf({ binding, version })));
  }
  const { task } = builder;
  const { text, statusText, attachments } = builder.outcome(task).answer;
  const state = task ? stateName(task.status.state) : "message";
  const files = attachments.map(({ data, filename = "a file" }) =>
    data === undefined ? filename : excerpt(data, ANSWER_WIDTH)
  );
  const said = cut([text || statusText, ...files].filter(Boolean).join(" "), 8 * ANSWER_WIDTH);
  const facts = [oneLine(state), clip(oneLine(said), ANSWER_WIDTH), count(length, "event")];
  return {
    text: facts.filter(Boolean).join(" · "),
    failed: ["failed", "rejected"].includes(state),
  };
}
