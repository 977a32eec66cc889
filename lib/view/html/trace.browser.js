// The sequence diagram. It follows page.browser.js, and is given `indentJson`.

/** @typedef {import("./trace.ts").Arrow} Arrow */

const ROW_HEIGHT = 36;
/** Browsers cannot lay out a much taller element; past it, scrolling is scaled. */
const MAX_HEIGHT = 8_000_000;

const [data, list, canvas, detail, shown, search, events, problems] = [
  "data",
  "arrows",
  "canvas",
  "detail",
  "shown",
  "search",
  "events",
  "problems",
]
  .map((id) => document.getElementById(id));

/** @type {Arrow[]} */
const all = JSON.parse(data.textContent);
const troubled = new Set(all.filter((it) => it.failed || it.findings).map(({ id }) => id));
let arrows = all;
let selected = 0;

/** @returns {number} How far the rows move for each pixel that is scrolled. */
function scale() {
  const beyond = canvas.offsetHeight - list.clientHeight;
  return beyond > 0 ? (arrows.length * ROW_HEIGHT - list.clientHeight) / beyond : 1;
}

/** @returns {void} */
function draw() {
  const top = list.scrollTop * scale();
  const first = Math.max(0, Math.floor(top / ROW_HEIGHT));
  const visible = arrows.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 8);
  canvas.replaceChildren(...visible.map((arrow, offset) => {
    const made = row(arrow, first + offset);
    made.style.top = `${list.scrollTop - top + (first + offset) * ROW_HEIGHT}px`;
    return made;
  }));
}

/**
 * @param {Arrow} arrow
 * @param {number} index
 * @returns {HTMLElement}
 */
function row({ at, id, kind, name, text, failed, findings }, index) {
  const label = element("span", "label", element("b", "", name), " ", text);
  const badge = findings ? [element("span", "badge warn", `⚠ ${findings}`)] : [];
  const made = element(
    "div",
    `row ${kind}`,
    element("span", "time", (at / 1000).toFixed(3), element("small", "", ` #${id}`)),
    element("span", "arrow", label, ...badge),
  );
  made.classList.toggle("failed", Boolean(failed));
  made.classList.toggle("related", id === arrows[selected].id);
  made.dataset.index = index;
  return Object.assign(made, {
    id: `arrow-${index}`,
    role: "option",
    ariaSelected: String(index === selected),
    ariaPosInSet: index + 1,
    ariaSetSize: arrows.length,
  });
}

/**
 * Selects an arrow, brings it into view and opens it.
 * @param {number} index
 * @returns {void}
 */
function select(index) {
  selected = Math.max(0, Math.min(index, arrows.length - 1));
  const top = selected * ROW_HEIGHT;
  const [least, most] = [top + ROW_HEIGHT - list.clientHeight, top].map((y) => y / scale());
  list.scrollTop = Math.min(most, Math.max(least, list.scrollTop));
  list.setAttribute("aria-activedescendant", `arrow-${selected}`);
  draw();
  detail.replaceChildren(...describe(arrows[selected]));
  detail.scrollTop = 0;
  colour(detail);
}

/**
 * @param {Arrow | undefined} arrow
 * @returns {Node[]}
 */
function describe(arrow) {
  if (!arrow) return [element("p", "muted", all.length ? "Nothing matches." : "No traffic.")];
  const exchange = document.getElementById(`exchange-${arrow.id}`).content.cloneNode(true);
  // The side that the arrow stands for comes first.
  const sides = exchange.querySelector(".sides");
  if (arrow.kind === "reply") sides.prepend(sides.lastElementChild);
  if (arrow.kind !== "event") return [exchange];
  const time = element("span", "muted", `at ${(arrow.at / 1000).toFixed(3)} s`);
  return [
    element("h2", "", `${arrow.name} `, time),
    element("pre", "code", indentJson(arrow.body)),
    exchange,
  ];
}

/** @returns {void} */
function filter() {
  const kept = arrows[selected];
  const query = search.value.trim().toLowerCase();
  const has = (text) => text.toLowerCase().includes(query);
  const found = new Set(
    [...query ? document.querySelectorAll("template") : []]
      .filter(({ content }) => has(content.textContent)).map(({ id }) => id),
  );
  const matches = ({ id, name, text, body }) =>
    has(`${name} ${text}`) || (body === undefined ? found.has(`exchange-${id}`) : has(body));
  arrows = all.filter((arrow) =>
    (events.checked || arrow.kind !== "event") &&
    (!problems.checked || troubled.has(arrow.id)) &&
    (!query || matches(arrow))
  );
  shown.textContent = `${arrows.length} of ${all.length} arrows`;
  canvas.style.height = `${Math.min(MAX_HEIGHT, arrows.length * ROW_HEIGHT)}px`;
  select(arrows.indexOf(kept));
}

list.addEventListener("scroll", draw);
list.addEventListener("click", ({ target }) => {
  const index = target.closest(".row")?.dataset.index;
  if (index) select(Number(index));
});
list.addEventListener("keydown", (event) => {
  const page = Math.floor(list.clientHeight / ROW_HEIGHT);
  const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page };
  const move = { ...moves, End: Infinity, Home: -Infinity }[event.key];
  if (!move) return;
  event.preventDefault();
  select(selected + move);
});
for (const control of [search, events, problems]) control.addEventListener("input", filter);
new ResizeObserver(draw).observe(list);
filter();
list.focus();
