/** A body as a block of text: laid out and coloured if it is JSON, with findings at their lines. */
import type { Finding } from "../../protocol/exchange.ts";
import { citationPieces } from "./spec_sections.ts";
import { type Child, copyButton, counted, dotted, fill, h, withVariables } from "./dom.ts";
import { layOut, lineFinder } from "./json_lines.ts";

/** How many lines are drawn at first. Drawing thousands at once would freeze the page. */
const FIRST_LINES = 300;
/** How many more lines each press of "Show more" draws. */
const MORE_LINES = 1000;
/** How much of one line is drawn, since a file's bytes in base64 can take megabytes. */
const MAX_LINE = 4000;
const JSON_TOKEN = /("(?:[^"\\]|\\.)*"?)(?=(:)?)|-?\d[\d.eE+-]*|true|false|null/g;

/** Options for {@linkcode codeBlock}. */
export interface CodeBlockOptions {
  /** Each is shown under the line that its path names. */
  findings?: readonly Finding[];
  /** What the text is, for the copy button's label. */
  name?: string;
  /** Lines that match are highlighted. */
  highlight?: { test(line: string): boolean };
  /** Says that the text was shortened. Without `whole`, the rest cannot be had. */
  cut?: { whole?(): Promise<string> };
}

/** The text as a block with a copy button, which copies the text without that layout. */
export function codeBlock(text: string, options: CodeBlockOptions = {}): HTMLElement {
  const { findings = [], name = "text", highlight, cut } = options;
  const { lines, isJson } = layOut(text);
  const lineOf = isJson && findings.length > 0 ? lineFinder(lines) : () => 0;
  const findingsAt = Map.groupBy(findings, ({ path }) => lineOf(path));

  function line(index: number): HTMLElement[] {
    const whole = lines[index];
    const shown = whole.length > MAX_LINE ? whole.slice(0, MAX_LINE) : whole || " ";
    const content = isJson ? coloured(shown) : shown;
    const rest = whole.length - MAX_LINE;
    const found = findingsAt.get(index) ?? [];
    const element = h(
      "div",
      found.length > 0 ? `line flagged ${toneOf(found[0])}` : "line",
      highlight?.test(whole) ? h("mark", {}, content) : content,
      rest > 0 && h("span", "muted", `… and ${counted(rest, "more character")}`),
    );
    const indent = isJson ? whole.length - whole.trimStart().length : 0;
    return [withVariables(element, { indent }), ...found.map(findingNote)];
  }

  /** Draws the lines from `start` up to `end`, and a button for those that do not fit. */
  function range(start: number, end: number, room: number): HTMLElement[] {
    const stop = Math.min(end, start + room);
    const drawn = Array.from({ length: stop - start }, (_, offset) => line(start + offset)).flat();
    if (stop >= end) return drawn;
    const more = h("button", {
      type: "button",
      className: "button",
      onclick: () => more.replaceWith(...range(stop, end, MORE_LINES)),
    }, `Show more (${counted(end - stop, "line")} hidden)`);
    return [...drawn, more];
  }

  // A finding far down starts a range of its own, so that it is never behind a button.
  const late = [...findingsAt.keys()].filter((index) => index >= FIRST_LINES).sort((a, b) => a - b);
  const ranges = [0, ...late].map((start, index) =>
    range(start, late[index] ?? lines.length, index === 0 ? FIRST_LINES : 10)
  );
  const copy = cut ? cutHead(name, text, cut.whole) : copyButton(`Copy the ${name}`, () => text);
  return h("div", "code-block", copy, ranges);
}

/** Says that a text was shortened, beside a button that copies all of it where that can be done. */
function cutHead(name: string, text: string, whole?: () => Promise<string>): Child {
  const rest = whole ? "Copy gives all of it." : "A HAR file has all of it.";
  const note = h("div", "line muted", `Shortened here. ${rest}`);
  if (!whole) return [copyButton(`Copy the shortened ${name}`, () => text), note];
  const read = (): Promise<string | undefined> =>
    whole().catch((error: Error) => void fill(note, h("span", "bad", error.message)));
  return [copyButton(`Copy the ${name}`, read), note];
}

function coloured(line: string): Child[] {
  const pieces: Child[] = [];
  let end = 0;
  for (const { 0: token, 1: string, 2: colon, index } of line.matchAll(JSON_TOKEN)) {
    const kind = colon ? "key" : string ? "string" : "literal";
    pieces.push(line.slice(end, index), h("span", kind, token));
    end = index + token.length;
  }
  return [...pieces, line.slice(end)];
}

/** The class that colours a finding. */
export function toneOf({ level }: Finding): "bad" | "warn" {
  return level === "error" ? "bad" : "warn";
}

/** `2 errors, 1 warning`, or nothing if there are none. */
export function findingCounts(errors: number, warnings: number): string {
  return [errors > 0 && counted(errors, "error"), warnings > 0 && counted(warnings, "warning")]
    .filter(Boolean).join(", ");
}

/** A finding in full: what is wrong, the fix, and where the specification says so. */
export function findingNote(finding: Finding): HTMLElement {
  const { level, message, fix, rule, path, spec, count } = finding;
  const note = h(
    "div",
    { className: `note finding ${toneOf(finding)}`, tabIndex: -1 },
    h("p", {}, h("b", {}, level === "error" ? "Error" : "Warning"), " ", message),
    h("p", {}, h("span", "muted", "Fix: "), fix),
    h(
      "p",
      "muted",
      specLinks(spec),
      " · ",
      dotted(`${rule} at ${path}`, count > 1 && `${count} times`),
    ),
  );
  note.dataset.finding = keyOf(finding);
  return note;
}

/** Moves the focus to where a code block inside `parent` shows a finding. */
export function focusFinding(parent: ParentNode, finding: Finding): void {
  [...parent.querySelectorAll<HTMLElement>(".code-block .finding")]
    .find(({ dataset }) => dataset.finding === keyOf(finding))?.focus();
}

function keyOf({ rule, path }: Finding): string {
  return `${rule} ${path}`;
}

/** A citation such as `A2A §3.1.1, §5.4`, with each section as a link. */
export function specLinks(citation: string): Child {
  return citationPieces(citation).map(({ text, url }) =>
    url ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, text) : text
  );
}
