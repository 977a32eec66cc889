/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import {
  effect,
  signal,
  useLayoutEffect,
  useRef,
  type VNode,
} from "../../../../lib/deps/preact.ts";
import { type Child, counted, h, iconButton } from "../../../../lib/view/browser/dom.ts";
import { type Filters, type Mode, TrafficView } from "../../../../lib/view/browser/traffic/view.ts";
import type { Problem } from "../../topics.ts";
import { api, problemOf } from "../api.ts";
import { saveResponse } from "../download.ts";
import { topic } from "../feed.ts";
import { persistent, shownExchange } from "../state.ts";
import { Segments } from "../widgets/controls.tsx";
import { ProblemNote } from "../widgets/problem_note.tsx";
import { ResendForm } from "./resend_form.tsx";
import { editing, exchangeActions, serverSource } from "./source.ts";

/** After the rows have been drawn, they are left alone for this many times as long as that took. */
const REST_FACTOR = 4;

const mode = persistent<Mode>("traffic-mode", "list");
const filters = persistent<Filters>("traffic-filters", { search: "", checked: [] });
/** Whether this tab shows the live traffic although a HAR file is open. */
const prefersLive = persistent("traffic-live", false);
const problem = signal<Problem>();
/** The live view outlasts the pane, so that its filters survive a visit to another tab. */
let liveView: TrafficView | undefined;

/** The session's traffic, or that of an open HAR file. */
export function TrafficPane(): VNode {
  const { file, dropped = 0 } = topic("trafficState").value.get("all") ?? {};
  const set = file && !prefersLive.value ? file.set : "live";
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => mount(host.current!, set), [set]);
  return (
    <div class="traffic-pane">
      {file && (
        <div class="traffic-file">
          <Segments
            label="Traffic to show"
            choices={{ live: "Live", file: file.name }}
            chosen={set === "live" ? "live" : "file"}
            onChoose={(it) => prefersLive.value = it === "live"}
          />
          <button type="button" class="link" onClick={() => attempt(api.traffic.file.$delete())}>
            Close the file
          </button>
        </div>
      )}
      <ProblemNote problem={problem.value}>
        <button type="button" class="link" onClick={() => problem.value = undefined}>
          Dismiss
        </button>
      </ProblemNote>
      {set === "live" && dropped > 0 && (
        <p class="note warn">
          The log is full, and has dropped {counted(dropped, "earlier exchange")}.
        </p>
      )}
      <div class="traffic-host" ref={host} />
      {editing.value && <ResendForm key={editing.value.id} {...editing.value} />}
    </div>
  );
}

/** Puts a set's view in the pane and keeps it up to date. The function returned stops that. */
function mount(host: HTMLElement, set: string): () => void {
  const isLive = set === "live";
  const view = isLive ? liveView ??= makeView(set) : makeView(set);
  const rows = topic(isLive ? "traffic" : "fileRows");
  host.replaceChildren(view.element);

  let timer: ReturnType<typeof setTimeout> | undefined;
  let restUntil = 0;
  function draw(): void {
    timer = undefined;
    const started = performance.now();
    view.setRows(rows.peek().values());
    restUntil = performance.now() + REST_FACTOR * (performance.now() - started);
  }
  const stopDrawing = effect(() => {
    void rows.value;
    timer ??= setTimeout(draw, restUntil - performance.now());
  });
  // An exchange that was remembered through a reload may have been dropped since.
  if (isLive && !rows.peek().has(String(shownExchange.peek()))) shownExchange.value = undefined;
  let isFirst = true;
  const stopSelecting = effect(() => {
    const id = shownExchange.value;
    if (isLive) {
      draw();
      view.select(id);
    } else if (!isFirst && id !== undefined) prefersLive.value = true;
    isFirst = false;
  });
  return () => {
    stopDrawing();
    stopSelecting();
    clearTimeout(timer);
  };
}

function makeView(set: string): TrafficView {
  const live = set === "live";
  return new TrafficView({
    source: serverSource(set),
    mode: mode.peek(),
    live,
    emptyHint: live
      ? "Every call to an agent appears here as it happens."
      : "The file has no entries.",
    tools: tools(set),
    actions: (row) => exchangeActions(set, row, (found) => problem.value = found),
    filters: live ? filters.peek() : undefined,
    onFiltersChange: (chosen) => live && (filters.value = chosen),
    onModeChange: (chosen) => mode.value = chosen,
    onSelect: (id) => live && (shownExchange.value = id),
  });
}

function tools(set: string): Child {
  const picker = h("input", { type: "file", accept: ".har,.json", hidden: true });
  picker.onchange = async () => {
    const [file] = picker.files!;
    if (!file) return;
    const opening = api.traffic.file.$put({ query: { name: file.name } }, { init: { body: file } });
    shownExchange.value = undefined;
    await attempt(opening.then(() => prefersLive.value = false));
    picker.value = "";
  };
  function tool(label: string, title: string, onclick: () => void): Child {
    return h("button", { type: "button", className: "button quiet", title, onclick }, label);
  }
  const save = (as: "har" | "html") => (): Promise<void> =>
    attempt(
      api.traffic[":set"].download.$get({ param: { set }, query: { as } }).then(saveResponse),
    );
  function clear(): void {
    shownExchange.value = undefined;
    void attempt(api.traffic.clear.$post());
  }
  return [
    picker,
    tool("Open HAR", "Open a HAR file", () => picker.click()),
    tool("Save HAR", "Save the traffic as a HAR file", save("har")),
    tool("Save page", "Save the traffic as a page that works offline", save("html")),
    set === "live" && iconButton("clear", "Clear the list", clear),
  ];
}

async function attempt(work: Promise<unknown>): Promise<void> {
  problem.value = await work.then(() => undefined, problemOf);
}
