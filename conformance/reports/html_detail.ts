/** What a row of the HTML report opens to: the rule, the difference and the exchanges. */
import { BINDINGS } from "../../lib/protocol/endpoint.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import { formatDuration } from "../../lib/protocol/units.ts";
import { callName, outcomeGist } from "../../lib/view/exchange_summary.ts";
import { codeBlock, exchangePanel, factList } from "../../lib/view/html/exchange_panel.ts";
import { type Content, type Markup, markup } from "../../lib/view/markup.ts";
import { count } from "../../lib/view/text.ts";
import type { Failure } from "../results.ts";
import { alike, type Cell, type Cells, remarksOn, type Standing, standingOf } from "./summary.ts";

/** A test that polls may have made thousands of calls, of which the last tell the story. */
const MAX_EXCHANGES = 12;

/** How each standing is drawn. The signs differ, so that colour is never the only clue. */
export const STANDINGS: Readonly<Record<Standing, { tone: string; sign: string; word: string }>> = {
  "failed": { tone: "bad", sign: "✕", word: "failed" },
  "tolerated": { tone: "warn", sign: "!", word: "failed, not blocking" },
  "passed": { tone: "good", sign: "✓", word: "passed" },
  "skipped": { tone: "muted", sign: "–", word: "skipped" },
  "not-run": { tone: "warn", sign: "○", word: "not run" },
};

/** One test on all its bindings. */
export function testDetail(cells: Cells): Markup {
  const [{ result: { id, specRef, requirements, suite } }] = cells;
  const rule = [specRef, suite.name, ...requirements].filter(Boolean).join(" · ");
  const groups = alike(cells)
    .sort(([a], [b]) => Number(Boolean(b.result.failure)) - Number(Boolean(a.result.failure)));
  return markup`<div class="detail">
    <p class="muted"><code>${id}</code> · ${rule}</p>
    ${groups.map(outcome)}
  </div>`;
}

function outcome(cells: Cells): Markup {
  const [{ result }] = cells;
  const { failure, skipReason } = result;
  const { tone, word } = STANDINGS[standingOf(result)];
  const labels = cells.map(({ binding }) => BINDINGS[binding].label).join(", ");
  const time = formatDuration(Math.max(...cells.map(({ result }) => result.duration)));
  const remarks = [skipReason ?? (!result.rule && time), ...remarksOn(result)].filter(Boolean);
  return markup`<section class="outcome">
    <p>
      <span class="badge ${tone}">${result.outcome === "error" ? "error" : word}</span>
      <b>${labels}</b> <span class="muted">${remarks.join(" · ")}</span>
    </p>
    ${failure && difference(failure, tone)}
    ${cells.map(exchanges)}
  </section>`;
}

function difference(failure: Failure, tone: string): Markup {
  const { message, expected, actual, stepId, path, position, hint } = failure;
  const side = (title: string, text: string | undefined): Content =>
    text !== undefined && markup`<div><h4>${title}</h4>${codeBlock(text)}</div>`;
  const facts = factList([
    [
      "At",
      path && markup`<code>${path}</code>${stepId && markup` in step <code>${stepId}</code>`}`,
    ],
    [
      "Source",
      position && markup`<code>${position.text.trim()}</code>
        <span class="muted">${position.file}:${position.line}</span>`,
    ],
    ["Hint", hint],
  ]);
  const sides = [side("Expected", expected), side("Actual", actual)].filter(Boolean);
  return markup`<p class="note message ${tone}">${message}</p>
    ${sides.length > 0 && markup`<div class="sides difference">${sides}</div>`}${facts}`;
}

function exchanges({ binding, result: { exchanges } }: Cell): Content {
  const left = exchanges.length - MAX_EXCHANGES;
  const call = (exchange: Exchange): Markup => {
    const { text, failed } = outcomeGist(exchange);
    return markup`<details class="call">
      <summary>
        <span class="muted">${BINDINGS[binding].label}</span> <b>${callName(exchange)}</b>
        <span class="${failed ? "bad" : "muted"}">→ ${exchange.response?.status} ${text}</span>
      </summary>
      ${exchangePanel(exchange)}
    </details>`;
  };
  return exchanges.length > 0 && markup`<div class="calls">
    ${left > 0 && markup`<p class="muted">${count(left, "earlier exchange")} left out</p>`}
    ${exchanges.slice(-MAX_EXCHANGES).map(call)}
  </div>`;
}
