/** One line for a call that a tap or a mock has seen. */
import type { Exchange } from "../protocol/exchange.ts";
import { formatDuration } from "../protocol/units.ts";
import { callName, outcomeGist, requestGist } from "./exchange_summary.ts";
import { clip, oneLine, paint } from "./text.ts";

/** `#3 → FX worker  SendMessage convert 100 USD  ← completed · 90 EUR  12 ms`, or the first half. */
export function callLine(exchange: Exchange): string {
  const { id, agent = "", operation, response, duration, findings } = exchange;
  const asked = operation === "other" ? "" : requestGist(exchange).text;
  const head = `${paint("dim", `#${id} →`)} ${paint("bold", clip(oneLine(agent), 40))}  ` +
    `${paint("cyan", callName(exchange))}${asked && ` ${asked}`}`;
  if (duration === undefined) return `${head}  ${paint("dim", "…")}`;
  const { text, failed } = outcomeGist(exchange);
  const status = response && (response.status !== 200 || !text) && `HTTP ${response.status}`;
  const outcome = [status, text].filter(Boolean).join(" · ");
  const faults = [...Map.groupBy(findings, ({ by = "agent" }) => by)].map(([by, some]) =>
    `  ${paint("yellow", `${by}: ${[...new Set(some.map(({ rule }) => rule))].join(", ")}`)}`
  );
  return `${head}  ${paint("dim", "←")} ${failed ? paint("red", outcome) : outcome}  ` +
    paint("dim", formatDuration(duration)) + faults.join("");
}
