/** The traffic log as a page with a sequence diagram. */
import { BINDINGS } from "../../protocol/endpoint.ts";
import type { Exchange } from "../../protocol/exchange.ts";
import { formatDuration } from "../../protocol/units.ts";
import { callName, eventCount, eventGist, outcomeGist, requestGist } from "../exchange_summary.ts";
import { indentJson } from "../indent_json.ts";
import { type Content, Markup, markup, safeText } from "../markup.ts";
import { count } from "../text.ts";
import { droppedNote, maskedExchanges, type Traffic } from "../traffic.ts";
import { bodyText, exchangePanel } from "./exchange_panel.ts";
import { page, timestamp } from "./page.ts";
import styles from "./trace.css" with { type: "text" };
import script from "./trace.browser.js" with { type: "text" };

/** One arrow of the diagram, as trace.browser.js reads it. */
export interface Arrow {
  /** Milliseconds since the first exchange began. */
  at: number;
  /** The id of its exchange. */
  id: number;
  kind: "call" | "reply" | "event" | "push" | "receipt";
  name: string;
  text: string;
  failed?: true;
  findings?: number;
  /** An event's data. */
  body?: string;
}

/** One offline page. The browser draws only the arrows in view, however many there are. */
export function tracePage(traffic: Traffic): string {
  const exchanges = maskedExchanges(traffic);
  const start = exchanges[0]?.startedAt ?? Date.now();
  const arrows = exchanges.flatMap((exchange) => arrowsOf(exchange, exchange.startedAt - start))
    .sort((a, b) => a.at - b.at);
  const [pushes, calls] = [true, false]
    .map((wanted) => exchanges.filter(({ operation }) => (operation === "push") === wanted));
  const hosts = [...new Set(calls.map(({ request }) => URL.parse(request.url)?.host))].join(", ");
  const total = (of: (exchange: Exchange) => number): number =>
    exchanges.reduce((sum, exchange) => sum + of(exchange), 0);
  const facts = [
    count(calls.length, "call"),
    count(total(eventCount), "event"),
    count(pushes.length, "push notification"),
    count(total(({ findings }) => findings.length), "finding"),
    formatDuration(arrows.at(-1)?.at ?? 0),
    timestamp(start),
  ];
  const note = droppedNote(traffic);
  const body = markup`<header>
      <div><h1><span class="brand">a2ash</span> Trace</h1><p class="muted">${
    facts.join(" · ")
  }</p></div>
      <div class="filters">
        <input id="search" type="search" placeholder="Search ( / )" aria-label="Search">
        <label class="chip"><input id="events" type="checkbox" checked> Events</label>
        <label class="chip"><input id="problems" type="checkbox"> Problems only</label>
      </div>
      ${note && markup`<p class="note warn">${note}</p>`}
    </header>
    <main>
      <section class="diagram ${pushes.length > 0 && "pushed"}" aria-label="Sequence diagram">
        <div class="lanes">
          <span class="client">a2ash</span>
          <span class="agent" title="${hosts}">Agent</span>
          ${pushes.length > 0 && markup`<span class="webhook">Webhook</span>`}
        </div>
        <div id="arrows" role="listbox" tabindex="0" aria-label="Calls, events and pushes">
          <div id="canvas"></div>
        </div>
        <p class="foot muted"><span id="shown" role="status"></span><span>${hosts}</span></p>
      </section>
      <section id="detail" tabindex="0" aria-label="Details">
        <noscript>This page needs JavaScript.</noscript>
      </section>
    </main>
    ${exchanges.map(detailTemplate)}
    <script id="data" type="application/json">${embedded(arrows)}</script>`;
  const title = ["a2ash trace", hosts].filter(Boolean).join(" · ");
  return page({ title, styles, script: `const indentJson = ${indentJson};\n${script}`, body });
}

function arrowsOf(exchange: Exchange, at: number): Arrow[] {
  const { id, operation, response, duration, droppedEvents } = exchange;
  const push = operation === "push";
  const findings = exchange.findings.length || undefined;
  const { text, failed } = outcomeGist(exchange);
  const events = exchange.events.map((event, index): Arrow => {
    const { text, failed } = eventGist(event, exchange);
    return {
      at: at + event.at,
      id,
      kind: "event",
      name: `${event.name ?? "event"} ${droppedEvents + index + 1}`,
      text,
      failed: failed || undefined,
      body: bodyText(event.text),
    };
  });
  const ending = at + (duration ?? exchange.events.at(-1)?.at ?? response?.at ?? 0);
  return [
    {
      at,
      id,
      kind: push ? "push" : "call",
      name: push ? "push" : callName(exchange),
      text: requestGist(exchange),
      findings: push ? findings : undefined,
    },
    ...events,
    {
      at: ending,
      id,
      kind: push ? "receipt" : "reply",
      name: String(response?.status ?? "no answer"),
      text,
      failed: failed || undefined,
      findings: push ? undefined : findings,
    },
  ];
}

function detailTemplate(exchange: Exchange): Content {
  const { id, binding, version, duration } = exchange;
  const facts = [
    `#${id}`,
    binding && BINDINGS[binding].label,
    version && `A2A ${version}`,
    duration === undefined ? "still open" : formatDuration(duration),
  ];
  return markup`<template id="exchange-${id}">
    <h2>${callName(exchange)} <span class="muted">${facts.filter(Boolean).join(" · ")}</span></h2>
    ${exchangePanel(exchange, { listEvents: false })}
  </template>`;
}

/** JSON with no `<` in it, so that nothing can end the element that holds it. */
function embedded(arrows: Arrow[]): Markup {
  const json = JSON.stringify(arrows, (key, value) => {
    if (key === "at") return Math.round(value * 10) / 10;
    return typeof value === "string" ? safeText(value) : value;
  });
  return new Markup(json.replaceAll("<", "\\u003c"));
}
