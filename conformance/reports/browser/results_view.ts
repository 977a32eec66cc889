/** A run's results: the verdict, filters, and a table of tests by binding that can grow live. */
import { type Child, counted, fill, h } from "../../../lib/view/browser/dom.ts";
import { searchPattern } from "../../../lib/view/browser/traffic/data.ts";
import type { RunOverview, Standing, TestRow } from "./data.ts";
import { unexercisedView, verdictView } from "./overview.ts";
import { legend, standingMark, STANDINGS } from "./standings.ts";
import { type DetailOptions, testDetail } from "./test_detail.ts";

/** The standings that each filter stands for, by its label. */
const FILTERS: Record<string, Standing[]> = {
  "Failed": ["failed", "tolerated"],
  "Passed": ["passed"],
  "Skipped": ["skipped", "inapplicable"],
  "Not run": ["not-run"],
};

/** The groups that come before the suites, in order. A test is in the first that takes it. */
const LEADING_GROUPS: [title: string, takes: (test: TestRow) => boolean][] = [
  ["Failures", (test) => !test.follows && has(test, "failed")],
  ["Failures that do not fail the run", (test) => !test.follows && has(test, "tolerated")],
  ["Failures with the same cause as one above", (test) => test.follows],
];

function has({ standings }: TestRow, standing: Standing): boolean {
  return Object.values(standings).includes(standing);
}

/** What the user has chosen, for a page to keep while they are away. */
export interface Choices {
  query: string;
  level: string;
  /** The labels of the filters that are switched off. */
  without: string[];
  /** The ids of the open tests. Until the user opens or closes one, the first failure is open. */
  open?: string[];
}

/** Options for {@linkcode ResultsView}. */
export interface ResultsViewOptions extends DetailOptions {
  choices?: Choices;
  onChange?(choices: Choices): void;
}

/** The view. */
export class ResultsView {
  readonly element: HTMLElement;
  readonly #options: ResultsViewOptions;
  readonly #top = h("div", "overview");
  readonly #bottom = h("div");
  readonly #legend = h("ul", { className: "legend muted", ariaLabel: "Legend" });
  readonly #head = h("div", { className: "matrix-head", ariaHidden: "true" });
  readonly #body = h("div");
  readonly #shown = h("p", { className: "shown muted", role: "status" });
  /** Each test's row as it was last drawn, which is kept so that an open one stays as it is. */
  #drawn = new Map<string, { key: string; text: string; element: HTMLDetailsElement }>();
  #groups: { heading: HTMLElement; tests: TestRow[] }[] = [];
  #choices: Choices;

  constructor(options: ResultsViewOptions) {
    this.#options = options;
    this.#choices = options.choices ?? { query: "", level: "", without: [] };
    const matrix = h("div", "matrix", this.#head, this.#body, this.#shown);
    this.element = h(
      "div",
      "results",
      this.#top,
      this.#filters(),
      this.#legend,
      matrix,
      this.#bottom,
    );
  }

  /** Shows the tests that have ended. The overview is given once the run has ended too. */
  update(tests: readonly TestRow[], overview?: RunOverview): void {
    const bindings = overview?.bindings.map(({ label }) => label) ??
      [...new Set(tests.flatMap(({ standings }) => Object.keys(standings)))];
    fill(this.#top, overview && verdictView(overview));
    fill(this.#bottom, overview && unexercisedView(overview));
    fill(this.#legend, legend(new Set(tests.flatMap(({ standings }) => Object.values(standings)))));
    fill(
      this.#head,
      h("span", "test-name", "Test"),
      bindings.map((label) => h("span", "cell", label)),
    );

    this.#drawn = new Map(tests.map((test) => {
      const key = JSON.stringify([test, bindings]);
      const before = this.#drawn.get(test.id);
      if (before?.key === key) return [test.id, before];
      return [test.id, { key, text: textOf(test), element: this.#row(test, bindings) }];
    }));
    this.#groups = [...groupsOf(tests)].map(([title, tests]) => ({
      heading: h("h3", {}, title),
      tests,
    }));
    arrange(
      this.#body,
      this.#groups.flatMap((
        { heading, tests },
      ) => [heading, ...tests.map(({ id }) => this.#drawn.get(id)!.element)]),
    );
    const first = this.#groups.at(0)?.tests[0];
    const failure = overview && first && (has(first, "failed") || has(first, "tolerated"));
    for (const id of this.#choices.open ?? (failure ? [first.id] : [])) {
      this.#drawn.get(id)?.element.toggleAttribute("open", true);
    }
    this.#filter();
  }

  #choose(change: Partial<Choices>): void {
    this.#choices = { ...this.#choices, ...change };
    this.#options.onChange?.(this.#choices);
    this.#filter();
  }

  #filters(): HTMLElement {
    const { query, level, without } = this.#choices;
    const search = h("input", {
      type: "search",
      className: "field",
      placeholder: "Search tests",
      ariaLabel: "Search tests",
      value: query,
      oninput: () => this.#choose({ query: search.value }),
    });
    const boxes = Object.keys(FILTERS).map((value) =>
      h("input", { type: "checkbox", value, checked: !without.includes(value), onchange })
    );
    const choose = this.#choose.bind(this);
    function onchange(): void {
      choose({ without: boxes.filter(({ checked }) => !checked).map(({ value }) => value) });
    }
    const levels = h(
      "select",
      { className: "field", ariaLabel: "Level", onchange: () => choose({ level: levels.value }) },
      ["", "must", "should", "may"].map((value) =>
        h("option", { value, selected: value === level }, value.toUpperCase() || "Every level")
      ),
    );
    // The controls are set from the choices, so the browser must not restore them after Back.
    for (const control of [search, ...boxes, levels]) control.autocomplete = "off";
    const chips = boxes.map((box) => h("label", "chip", box, box.value));
    return h("div", { className: "filters", role: "search" }, search, chips, levels);
  }

  #filter(): void {
    const { query, level, without } = this.#choices;
    const pattern = searchPattern(query);
    const wanted = Object.entries(FILTERS).flatMap(([label, own]) =>
      without.includes(label) ? [] : own
    );
    let shown = 0;
    for (const { heading, tests } of this.#groups) {
      const before = shown;
      for (const test of tests) {
        const { element, text } = this.#drawn.get(test.id)!;
        element.hidden = !wanted.some((standing) => has(test, standing)) ||
          (level !== "" && level !== (test.level ?? "must")) || !pattern.test(text);
        if (!element.hidden) shown++;
      }
      heading.hidden = shown === before;
    }
    this.#shown.textContent = `${shown} of ${counted(this.#drawn.size, "test")}`;
  }

  #row(test: TestRow, bindings: string[]): HTMLDetailsElement {
    const summary = h(
      "summary",
      {},
      h(
        "span",
        "test-name",
        h("span", {}, test.name),
        test.level && h("span", "level muted", test.level.toUpperCase()),
      ),
      bindings.map((label) => cell(label, test.standings[label])),
    );
    const element = h("details", "test", summary);
    element.addEventListener("toggle", () => element.append(testDetail(test, this.#options)), {
      once: true,
    });
    summary.onclick = () => {
      // The click comes before the row opens or closes.
      const willBeOpen = (row: HTMLDetailsElement): boolean => row.open !== (row === element);
      const open = [...this.#drawn].filter(([, row]) => willBeOpen(row.element));
      this.#choose({ open: open.map(([id]) => id) });
    };
    return element;
  }
}

function cell(binding: string, standing: Standing | undefined): Child {
  const title = `${binding}: ${
    standing ? STANDINGS[standing].word : "not a test for this binding"
  }`;
  const properties = { className: "cell", role: "img", title, ariaLabel: title };
  return h("span", properties, standing && standingMark(standing));
}

/** The failures first, the most serious at the top, and then the other tests under their suites. */
function groupsOf(tests: readonly TestRow[]): Map<string, TestRow[]> {
  const leadOf = (test: TestRow): number => LEADING_GROUPS.findIndex(([, takes]) => takes(test));
  const failures = tests.filter((test) => leadOf(test) >= 0)
    .sort((a, b) => leadOf(a) - leadOf(b) || b.seriousness - a.seriousness);
  return Map.groupBy(
    [...failures, ...tests.filter((test) => leadOf(test) < 0)],
    (test) => LEADING_GROUPS[leadOf(test)]?.[0] ?? test.suite,
  );
}

/** Everything in a test that a search looks at. */
function textOf({ id, name, suite, citations, requirements, outcomes }: TestRow): string {
  const details = outcomes.flatMap(({ remarks, source, facts, calls }) => [
    ...remarks,
    source ? `${source.file} ${source.text}` : "",
    ...facts.map(({ text }) => text),
    ...calls.flatMap(({ rows }) => rows.map(({ name, outcome }) => `${name} ${outcome}`)),
  ]);
  return [id, name, suite, ...citations, ...requirements, ...details].join("\n");
}

/** Like `replaceChildren`, but an element that stays is not moved, which would cost it the focus. */
function arrange(parent: HTMLElement, children: HTMLElement[]): void {
  const wanted = new Set<Element>(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}
