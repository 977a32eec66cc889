/** The traffic log as terminal text. */
import type { Exchange, WireEvent } from "../../protocol/exchange.ts";
import { formatDuration, formatSize } from "../../protocol/units.ts";
import { TRAFFIC_CAP, type TrafficLog, type TrafficNotice } from "../../wire/traffic/log.ts";
import { callName, outcomeGist, requestGist, stepLabels, trailersOf } from "./exchange_summary.ts";
import { indentJson } from "../indent_json.ts";
import { findingView } from "../problem.ts";
import { table } from "../table.ts";
import { clip, count, oneLine, paint, plain } from "../text.ts";

/** A terminal at least this wide has room for the longest call names. */
const WIDE = 110;

/** What a view needs of a traffic log. */
export type Traffic =
  & Pick<TrafficLog, "exchanges" | "dropped">
  & Partial<Pick<TrafficLog, "secrets" | "capacity">>;

/** The exchanges for a file or a page, masked again for credentials that became known later. */
export function maskedExchanges({ exchanges, secrets }: Traffic): Exchange[] {
  return secrets?.maskData(exchanges) ?? exchanges;
}

/** What the log has dropped, as a sentence, if it has dropped anything. */
export function droppedNote(
  { exchanges, dropped, capacity = TRAFFIC_CAP }: Traffic,
): string | undefined {
  const events = exchanges.reduce((sum, { droppedEvents }) => sum + droppedEvents, 0);
  const lost = [
    dropped && count(dropped, "earlier exchange"),
    events && count(events, "earlier event"),
  ].filter(Boolean).join(" and ");
  if (lost) return `The log keeps the latest ${formatSize(capacity)} and has dropped ${lost}.`;
}

/** The exchanges, one a row, fitted to a width. */
export function trafficTable(traffic: Traffic, { width = Infinity } = {}): string {
  if (traffic.exchanges.length === 0) return paint("dim", "No traffic yet.");
  const rows = traffic.exchanges.map((exchange) => {
    const { id, binding = "http", response, duration, findings } = exchange;
    const { text: outcome, failed } = outcomeGist(exchange);
    const text = exchange.operation === "push" && !failed ? requestGist(exchange).text : outcome;
    const found = findings.length > 0 && paint("yellow", count(findings.length, "finding"));
    return [
      String(id),
      clip(callName(exchange), width < WIDE ? 20 : 40) +
      (exchange.via ? ` ↳ ${clip(oneLine(exchange.agent ?? ""), 20)}` : ""),
      binding,
      String(response?.status ?? "-"),
      duration === undefined ? "-" : formatDuration(duration),
      [found, text && failed ? paint("red", text) : text].filter(Boolean).join(" · "),
    ];
  });
  const note = droppedNote(traffic);
  return table(rows, { head: ["#", "CALL", "VIA", "HTTP", "TIME", "RESULT"], width }) +
    (note ? `\n${paint("yellow", note)}` : "");
}

/** One exchange in full, with its findings. */
export function exchangeView(exchange: Exchange): string {
  const { id, binding, version, duration, response, events, droppedEvents, findings } = exchange;
  const facts = [
    binding,
    version && `A2A ${version}`,
    duration === undefined ? "still open" : formatDuration(duration),
  ];
  const labelLines = (event: Omit<WireEvent, "at">): string[] =>
    stepLabels(event, exchange).map((label) => paint("dim", `*   ${label}`));
  const dropped = `[the log dropped ${count(droppedEvents, "earlier event")}]`;
  return [
    paint("bold", `#${id} ${callName(exchange)}`) +
    paint("dim", ["", ...facts.filter(Boolean)].join(" · ")),
    ...requestLines(exchange, indentJson),
    ...headLines(exchange),
    ...droppedEvents > 0 ? [paint("yellow", dropped)] : [],
    ...events.flatMap((event) => [...eventLines(event), ...labelLines(event)]),
    ...marked("<", indentJson(response?.body ?? "")),
    ...response?.body ? labelLines({ text: response.body }) : [],
    ...endLines(exchange),
    ...findings.map((finding) => {
      const times = finding.count > 1 ? `, ${finding.count} times` : "";
      return `${findingView(finding)}\n${
        paint("dim", `     at: ${oneLine(finding.path)}${times}`)
      }`;
    }),
  ].join("\n");
}

/**
 * One step of an exchange, for `--debug`. Each line has the exchange's id, since exchanges overlap.
 */
export function noticeView(notice: TrafficNotice): string {
  const prefix = paint("dim", `#${notice.exchange.id} `);
  return noticeLines(notice).map((line) => prefix + line).join("\n");
}

function noticeLines(notice: TrafficNotice): string[] {
  const { exchange } = notice;
  switch (notice.type) {
    case "request":
      return requestLines(exchange, (body) => body);
    case "response":
      return headLines(exchange);
    case "events":
      return notice.events.flatMap(eventLines);
    case "finding":
      return marked("!", oneLine(`${notice.finding.rule} at ${notice.finding.path}`));
    case "end":
      return [
        ...marked("<", exchange.response?.body),
        ...endLines(exchange),
        paint("dim", `* ended after ${formatDuration(exchange.duration!)}`),
      ];
  }
}

function requestLines({ request }: Exchange, layOut: (body: string) => string): string[] {
  return [
    `${paint("dim", ">")} ${paint("cyan", oneLine(`${request.method} ${request.url}`))}`,
    ...headerLines(">", request.headers),
    ...marked(">", layOut(request.body ?? "")),
  ];
}

function headLines({ response }: Exchange): string[] {
  if (!response) return [];
  const { status, at, headers } = response;
  const code = paint(status < 400 ? "green" : "red", String(status));
  return [
    `${paint("dim", "<")} ${code} ${paint("dim", `after ${formatDuration(at)}`)}`,
    ...headerLines("<", headers),
  ];
}

function eventLines({ at, name, text }: WireEvent): string[] {
  return marked(`< +${formatDuration(at)}`, name ? `event: ${name}\n${text}` : text);
}

function endLines(exchange: Exchange): string[] {
  const { failure } = exchange;
  return [
    ...headerLines("< trailer", trailersOf(exchange) ?? {}),
    ...failure ? [paint("red", `* ${oneLine(failure)}`)] : [],
  ];
}

function headerLines(mark: string, headers: Record<string, string>): string[] {
  return Object.entries(headers)
    .map(([name, value]) => `${paint("dim", `${mark} ${oneLine(name)}:`)} ${oneLine(value)}`);
}

/** Puts a mark such as `<` before every line, so that an agent cannot fake a2ash's own output. */
function marked(mark: string, text = ""): string[] {
  if (text === "") return [];
  const margin = paint("dim", mark);
  return plain(text).trimEnd().split(/\r?\n/).map((line) => `${margin} ${line}`);
}
