/** One exchange in full: its request, its response or events, and findings at their places. */
import type { Finding } from "../../../protocol/exchange.ts";
import { formatDuration } from "../../../protocol/units.ts";
import { codeBlock, findingCounts, findingNote, focusFinding, toneOf } from "../code_block.ts";
import { type Child, dotted, fill, h, icon, segments } from "../dom.ts";
import type { ExchangeDetail, ExchangeRow, ExchangeSource, Pattern, Side } from "./data.ts";
import { EventList } from "./event_list.ts";

/** What to bring into view when an exchange is shown. */
export interface Focus {
  side?: Side;
  /** The number of an event. */
  event?: number;
  /** Lines that match are highlighted. */
  highlight?: Pattern;
}

/** Options for {@linkcode ExchangePanel}. */
export interface ExchangePanelOptions {
  /** Makes the buttons for an exchange, such as "Resend". */
  actions?(row: ExchangeRow): Child;
  /** Leaves out the title, for where a row above the panel already names the call. */
  untitled?: boolean;
}

/** The HTTP status in the colour of the outcome, since JSON-RPC and gRPC send errors with 200. */
export function statusBadge({ status, failed, duration }: ExchangeRow): HTMLElement {
  const open = duration === undefined;
  const tone = failed ? "bad" : open || !status || status >= 300 ? "muted" : "good";
  const title = failed && status && status < 400 ? `HTTP ${status}, but the call failed` : "";
  const text = status ? String(status) : open ? "…" : "none";
  return h("span", { className: `status ${tone}`, title }, failed && icon("close"), text);
}

/** How many findings an exchange has, if it has any. */
export function findingBadge({ errors, warnings }: ExchangeRow): Child {
  const title = findingCounts(errors, warnings);
  const properties = { className: `badge ${errors ? "bad" : "warn"}`, title, role: "img" };
  return title !== "" &&
    h("span", { ...properties, ariaLabel: title }, icon("warning"), String(errors + warnings));
}

/** The test that made a call, and how many more share its answer. */
export function testLabel({ tests = [] }: ExchangeRow): string | undefined {
  return tests.length > 1 ? `${tests[0]} +${tests.length - 1}` : tests[0];
}

/** The panel. It shows one exchange at a time, and keeps its chosen side from one to the next. */
export class ExchangePanel {
  readonly element = h("div", "exchange");
  readonly #source: ExchangeSource;
  readonly #options: ExchangePanelOptions;
  readonly #head = h("div", "exchange-head");
  readonly #actions = h("div", "actions");
  readonly #findings = h("div", "finding-list");
  readonly #sides = { request: h("section", "request"), response: h("section", "response") };
  readonly #responseHead = h("div", "part");
  readonly #responseEnd = h("div", "part");
  readonly #tabs = segments<Side>(
    "Side",
    { request: "Request", response: "Response" },
    (side) => this.#turnTo(this.#chosenSide = side),
  );
  #shown?: ExchangeDetail;
  #events?: EventList;
  #highlight?: Pattern;
  #chosenSide: Side = "response";
  #headersOpen = false;
  /** Counts fetches, so that a slow one cannot replace a later one. */
  #fetches = 0;

  constructor(source: ExchangeSource, options: ExchangePanelOptions = {}) {
    [this.#source, this.#options] = [source, options];
  }

  /** Shows an exchange. Without a focus, the one already shown is brought up to date in place. */
  async show(id: number, focus?: Focus): Promise<void> {
    const fetch = ++this.#fetches;
    const detail = await this.#source.detail(id).catch((error: Error) => error);
    if (fetch !== this.#fetches) return;
    if (detail instanceof Error) {
      this.#shown = undefined;
      return void fill(this.element, h("p", "note bad", detail.message));
    }
    const isNew = this.#shown?.row.id !== id ||
      (focus !== undefined && focus.highlight?.source !== this.#highlight?.source);
    const before = isNew ? undefined : this.#shown;
    this.#shown = detail;
    if (isNew) this.#begin(detail, focus?.highlight);
    this.#update(detail, before);
    if (focus || isNew) this.#bringIntoView(detail, focus ?? {});
  }

  #begin({ row }: ExchangeDetail, highlight: Pattern | undefined): void {
    [this.#highlight, this.#events] = [highlight, undefined];
    fill(this.#actions, this.#options.actions?.(row));
    fill(this.#sides.response, this.#responseHead, this.#responseEnd);
    fill(
      this.element,
      !this.#options.untitled && this.#head,
      this.#findings,
      h("div", "exchange-bar", this.#tabs.element, this.#actions),
      h("div", "sides", this.#sides.request, this.#sides.response),
    );
  }

  /** Draws only what has changed, so that a live stream does not undo the user's selection. */
  #update(detail: ExchangeDetail, before: ExchangeDetail | undefined): void {
    const { row } = detail;
    const changed = (part: (of: ExchangeDetail) => unknown): boolean =>
      !before || JSON.stringify(part(before)) !== JSON.stringify(part(detail));
    fill(
      this.#head,
      h("h2", {}, row.name, " ", statusBadge(row)),
      h("p", "muted", subtitleOf(row)),
    );
    if (changed(({ findings }) => findings.length)) {
      fill(this.#findings, detail.findings.map((finding) => this.#findingItem(finding, detail)));
      this.#drawRequest(detail);
    }
    if (changed(({ row, findings }) => [row.status, row.duration, findings.length])) {
      this.#drawResponse(detail);
    }
    if (row.eventCount > 0 && !this.#events) {
      this.#events = new EventList(this.#source, detail);
      this.#responseHead.after(this.#events.element);
    }
    this.#events?.update(detail);
  }

  #drawRequest(detail: ExchangeDetail): void {
    const { method, url, headers, body } = detail.request;
    fill(
      this.#sides.request,
      h("h3", {}, "Request"),
      h("p", "start-line", h("b", {}, method), " ", url),
      this.#headers("Headers", headers),
      this.#body(body, "request", detail),
    );
  }

  #drawResponse(detail: ExchangeDetail): void {
    const { row, response, failure } = detail;
    const waiting = row.duration === undefined ? "Waiting for the response" : "No response came";
    fill(
      this.#responseHead,
      h("h3", {}, "Response"),
      response
        ? h(
          "p",
          "start-line",
          statusBadge(row),
          " ",
          h("span", "muted", `after ${formatDuration(response.at)}`),
        )
        : h("p", "muted", waiting),
      (failure ?? (row.failed && row.outcome)) && h("p", "note bad", failure ?? row.outcome),
      this.#headers("Headers", response?.headers),
    );
    fill(
      this.#responseEnd,
      this.#body(response?.body, "response", detail),
      this.#headers("Trailers", response?.trailers),
    );
  }

  #body(text: string | undefined, side: Side, detail: ExchangeDetail): Child {
    const findings = detail.findings.filter((finding) => placeOf(finding, detail) === side);
    const whole = this.#source.wholeBody?.bind(this.#source, detail.row.id, side);
    const cut = detail.cut.includes(side) ? { whole } : undefined;
    return text &&
      codeBlock(text, { findings, cut, name: `${side} body`, highlight: this.#highlight });
  }

  #headers(title: string, headers: Record<string, string> = {}): Child {
    const entries = Object.entries(headers);
    const matches = (name: string, value: string): boolean =>
      this.#highlight?.test(`${name}: ${value}\n${name} ${value}`) ?? false;
    const list = entries.map(([name, value]) => [
      h("dt", {}, name),
      h("dd", {}, matches(name, value) ? h("mark", {}, value) : value),
    ]);
    const open = this.#headersOpen || entries.some(([name, value]) => matches(name, value));
    const summary = h("summary", {}, title, h("span", "muted", ` (${entries.length})`));
    const details = h("details", { className: "headers", open }, summary, h("dl", {}, list));
    summary.onclick = () => void (this.#headersOpen = !details.open);
    return entries.length > 0 && details;
  }

  /** A finding with a place in a body is a link to it. Any other is shown here in full. */
  #findingItem(finding: Finding, detail: ExchangeDetail): HTMLElement {
    const place = placeOf(finding, detail);
    if (!place) return findingNote(finding);
    const onclick = (): void => {
      this.#bringIntoView(detail, place === "event" ? { event: finding.event } : { side: place });
      focusFinding(this.element, finding);
    };
    return h(
      "button",
      { type: "button", className: `finding-link ${toneOf(finding)}`, onclick },
      icon("warning"),
      h("span", {}, finding.by === "caller" && "Caller: ", finding.message),
    );
  }

  #bringIntoView(detail: ExchangeDetail, focus: Focus): void {
    const { row, findings } = detail;
    const side = focus.event ? "response" : focus.side ?? sideOfInterest(detail, focus.highlight);
    this.#turnTo(side ?? this.#chosenSide);
    const last = row.duration === undefined ? undefined : row.eventCount;
    const event = focus.event ?? findings.find(({ event }) => event)?.event ?? last;
    if (event) this.#events?.select(event, focus.highlight);
  }

  #turnTo(side: Side): void {
    this.element.dataset.side = side;
    this.#tabs.show(side);
  }
}

/** The side that has a search's match or a finding, or that holds a push notification. */
function sideOfInterest(detail: ExchangeDetail, highlight: Pattern | undefined): Side | undefined {
  const { row, request, response, findings: [finding] } = detail;
  if (highlight?.test(response?.body ?? "")) return "response";
  if (highlight?.test(`${request.url}\n${request.body ?? ""}`)) return "request";
  if (row.kind === "push") return "request";
  return finding && (placeOf(finding, detail) === "request" ? "request" : "response");
}

function subtitleOf(row: ExchangeRow): string {
  const { id, agent, binding, startedAt, duration, kind, parent, tests } = row;
  return dotted(
    `#${id}`,
    kind === "push" ? `from ${agent}` : agent,
    binding,
    new Date(startedAt).toLocaleTimeString(),
    duration === undefined ? "still open" : formatDuration(duration),
    kind === "observed" && `another program's call${parent ? `, made during #${parent}` : ""}`,
    tests && `test ${testLabel(row)}`,
  );
}

/** The body that a finding's path points into, if it is there to be shown. */
function placeOf(finding: Finding, detail: ExchangeDetail): Side | "event" | undefined {
  const { row, request, response, gap } = detail;
  if (finding.by === "caller" || row.kind === "push") return request.body ? "request" : undefined;
  const { event } = finding;
  if (event === undefined) return response?.body ? "response" : undefined;
  return gap && event > gap.after && event <= gap.after + gap.count ? undefined : "event";
}
