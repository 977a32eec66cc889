/** A run as one offline page: the verdict, and a matrix of tests by binding. */
import { BINDINGS } from "../../lib/protocol/endpoint.ts";
import { formatDuration } from "../../lib/protocol/units.ts";
import { page, timestamp } from "../../lib/view/html/page.ts";
import { type Content, type Markup, markup } from "../../lib/view/markup.ts";
import type { BindingResult, Counts, RunResult, TestResult } from "../results.ts";
import styles from "./html.css" with { type: "text" };
import script from "./html.browser.js" with { type: "text" };
import { STANDINGS, testDetail } from "./html_detail.ts";
import { type Cells, coverageLine, rowsOf, runName, standingOf, summaryLine } from "./summary.ts";

const VERDICTS = {
  passed: { tone: "good", mark: "✓", word: "Passed" },
  failed: { tone: "bad", mark: "✕", word: "Failed" },
  inconclusive: { tone: "warn", mark: "?", word: "Inconclusive" },
} as const;

const COUNTS: [key: keyof Counts, label: string, tone: string][] = [
  ["passed", "passed", "good"],
  ["failed", "failed", "bad"],
  ["errors", "errors", "bad"],
  ["skipped", "skipped", "muted"],
  ["notRun", "not run", "warn"],
];

/** The failures lead, and the other tests follow under their suites. */
const LEADING = [
  ["failed", "Failures"],
  ["tolerated", "Failures that do not fail the run"],
] as const;

/** The run as an HTML page. */
export function htmlReport(run: RunResult): string {
  const { agent, verdict, reason, counts, bindings } = run;
  const { tone, mark, word } = VERDICTS[verdict];
  const facts = [formatDuration(run.duration), coverageLine(run)].filter(Boolean).join(" · ");
  const body = markup`<header>
      <p class="byline muted">
        <span class="brand">${runName(run)}</span><span>${timestamp(run.startedAt)}</span>
      </p>
      <h1>${agent.name} <span class="muted">${agent.version}</span></h1>
      <p class="muted"><code>${agent.url}</code></p>
      <section class="verdict ${tone}" aria-label="Verdict">
        <span class="seal" aria-hidden="true">${mark}</span>
        <div><h2>${word}</h2><p>${reason} <span class="muted">· ${facts}</span></p></div>
        <ul class="counts">${countItems(counts)}</ul>
      </section>
      <ul class="bindings">${bindings.map(bindingItem)}</ul>
    </header>
    <main>
      ${filters()}
      <div class="matrix">
        <div class="head" aria-hidden="true">
          <span>Test</span>
          ${
    bindings.map(({ binding }) => markup`<span class="cell">${BINDINGS[binding].label}</span>`)
  }
        </div>
        ${groups(run)}
        <p id="shown" class="muted" role="status"></p>
      </div>
    </main>`;
  return page({ title: `${word} · ${agent.name} · ${runName(run)}`, styles, script, body });
}

function countItems(counts: Counts): Content {
  return COUNTS.filter(([key]) => key !== "errors" || counts.errors > 0).map(([key, label, tone]) =>
    markup`<li><b class="${counts[key] > 0 ? tone : "muted"}">${counts[key]}</b> ${label}</li>`
  );
}

/** The bar is SVG because the page's policy allows no `style` attribute. */
function bindingItem({ binding, version, url, counts }: BindingResult): Markup {
  let end = 0;
  const pieces = COUNTS.map(([key, , tone]) => {
    const start = (end += counts[key]) - counts[key];
    return markup`<rect class="${tone}" x="${start}" width="${counts[key]}" height="1"/>`;
  });
  return markup`<li>
    <p><b title="${url}">${
    BINDINGS[binding].label
  }</b> <span class="muted">A2A ${version}</span></p>
    <svg viewBox="0 0 ${counts.total} 1" preserveAspectRatio="none" aria-hidden="true">${pieces}</svg>
    <p class="muted">${summaryLine(counts)}</p>
  </li>`;
}

function filters(): Markup {
  const chips = Object.entries({
    fail: "Failed",
    pass: "Passed",
    skip: "Skipped",
    "not-run": "Not run",
  })
    .map(([value, label]) =>
      markup`<label class="chip"><input type="checkbox" value="${value}" checked> ${label}</label>`
    );
  return markup`<div class="filters" role="search">
    <input id="search" type="search" placeholder="Search tests ( / )" aria-label="Search tests">
    ${chips}
    <select id="level" aria-label="Level">
      <option value="">Every level</option>
      <option value="must">MUST</option>
      <option value="should">SHOULD</option>
      <option value="may">MAY</option>
    </select>
  </div>`;
}

function groups(run: RunResult): Content {
  const leadOf = (cells: Cells): typeof LEADING[number] | undefined =>
    LEADING.find(([standing]) => cells.some(({ result }) => standingOf(result) === standing));
  const rows = rowsOf(run);
  const leading = LEADING.flatMap((lead) => rows.filter((cells) => leadOf(cells) === lead));
  const titled = Map.groupBy(
    [...leading, ...rows.filter((cells) => !leadOf(cells))],
    (cells) => leadOf(cells)?.[1] ?? cells[0].result.suite.name,
  );
  return [...titled].map(([title, own]) =>
    markup`<section class="group">
      <h3>${title}</h3>${own.map((cells) => row(run, cells, cells === leading[0]))}
    </section>`
  );
}

function row({ bindings }: RunResult, cells: Cells, open: boolean): Markup {
  const [{ result: { name, level } }] = cells;
  const outcomes = cells.map(({ result: { outcome } }) => outcome === "error" ? "fail" : outcome);
  const marks = bindings.map(({ binding }) =>
    mark(BINDINGS[binding].label, cells.find((cell) => cell.binding === binding)?.result)
  );
  const data = markup`data-level="${level}" data-outcomes="${outcomes.join(" ")}"`;
  return markup`<details class="test" ${data} ${open && "open"}>
    <summary>
      <span class="name">${name}</span><span class="level muted">${level.toUpperCase()}</span>
      ${marks}
    </summary>
    ${testDetail(cells)}
  </details>`;
}

function mark(binding: string, result: TestResult | undefined): Markup {
  const { tone = "", sign = "", word = "does not apply" } = result
    ? STANDINGS[standingOf(result)]
    : {};
  const label = `${binding}: ${word}`;
  return markup`<span class="cell" role="img" title="${label}" aria-label="${label}">${
    result && markup`<span class="mark ${tone}">${sign}</span>`
  }</span>`;
}
