/** One exchange as HTML, for the trace and the report alike. */
import type { Exchange, Finding, WireEvent } from "../../protocol/exchange.ts";
import { formatDuration, formatSize } from "../../protocol/units.ts";
import { eventCount, eventGist, trailersOf } from "../exchange_summary.ts";
import { indentJson } from "../indent_json.ts";
import { type Content, type Markup, markup } from "../markup.ts";
import { count } from "../text.ts";

/** How much of one body a page holds. */
const MAX_BODY = 2 ** 18;
/** How many events are listed from each end of a long stream. */
const EVENTS_AT_AN_END = 20;

/** A body, cut to what a page holds. */
export function bodyText(text: string): string {
  if (text.length <= MAX_BODY) return text;
  const size = formatSize(text.length);
  return `${text.slice(0, MAX_BODY)}… [cut from ${size}; --har keeps more]`;
}

/** Text as a block, laid out if it is JSON. */
export function codeBlock(text: string | undefined): Content {
  return text && markup`<pre class="code">${indentJson(bodyText(text))}</pre>`;
}

/** Names and values in two columns. Those with no value are left out. */
export function factList(facts: [name: string, value: Content][], kind = "facts"): Content {
  const given = facts.filter(([, value]) => value !== undefined && value !== false);
  const items = given.map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>`);
  return items.length > 0 && markup`<dl class="${kind}">${items}</dl>`;
}

/** The findings, request and response of an exchange, and its events unless they are elsewhere. */
export function exchangePanel(exchange: Exchange, { listEvents = true } = {}): Markup {
  const { request, response, failure, findings, droppedEvents } = exchange;
  const events = eventCount(exchange) > 0 &&
    markup`<p class="muted">${count(eventCount(exchange), "event")}${
      droppedEvents > 0 && `, of which the log dropped the first ${droppedEvents}`
    }</p>`;
  const trailers = trailersOf(exchange);
  const head = response
    ? markup`<b class="${response.status < 400 ? "good" : "bad"}">${response.status}</b>
      <span class="muted">after ${formatDuration(response.at)}</span>`
    : markup`<span class="muted">None came</span>`;
  return markup`<div class="exchange">
    ${findings.map(findingNote)}
    <div class="sides">
      <section>
        <h4>Request</h4>
        <p class="start"><b>${request.method}</b> ${request.url}</p>
        ${headerList(request.headers)}${codeBlock(request.body)}
      </section>
      <section>
        <h4>Response</h4>
        <p class="start">${head}</p>
        ${headerList(response?.headers)}${codeBlock(response?.body)}
        ${events}${listEvents && eventList(exchange)}
        ${trailers && markup`<h4>Trailers</h4>${headerList(trailers)}`}
        ${failure && markup`<p class="note bad">${failure}</p>`}
      </section>
    </div>
  </div>`;
}

function headerList(headers: Record<string, string> = {}): Content {
  return factList(Object.entries(headers), "headers");
}

function findingNote({ level, message, rule, path, spec, fix, count }: Finding): Markup {
  return markup`<div class="note ${level === "error" ? "bad" : "warn"}">
    <p><b>${level}</b> ${message}</p>
    <p class="muted"><code>${rule}</code> at <code>${path}</code> · ${spec}${
    count > 1 && ` · ${count} times`
  }</p>
    <p class="muted">Fix: ${fix}</p>
  </div>`;
}

function eventList(exchange: Exchange): Content {
  const { events } = exchange;
  const item = (event: WireEvent): Markup => {
    const { text, failed } = eventGist(event, exchange);
    return markup`<details class="event"><summary>
      <span class="muted">+${formatDuration(event.at)}</span>
      <span class="${failed && "bad"}">${event.name && `${event.name}: `}${text}</span>
    </summary>${codeBlock(event.text)}</details>`;
  };
  const left = events.length - 2 * EVENTS_AT_AN_END;
  if (left <= 0) return events.map(item);
  return [
    events.slice(0, EVENTS_AT_AN_END).map(item),
    markup`<p class="muted">${count(left, "event")} left out here; --trace shows them</p>`,
    events.slice(-EVENTS_AT_AN_END).map(item),
  ];
}
