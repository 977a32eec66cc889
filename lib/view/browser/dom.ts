/// <reference lib="dom" />
/** The few DOM helpers that the shared components are built from. Strings always stay text. */

/** What an element can hold. `false`, `undefined` and `""` add nothing. */
export type Child = Node | string | false | undefined | readonly Child[];

/** An element's properties, or just its class names. */
type Properties<K extends keyof HTMLElementTagNameMap> =
  | string
  | Partial<Omit<HTMLElementTagNameMap[K], "style">>;

/** The outline of each icon, on a grid of 16 by 16. */
export const ICONS = {
  check: "M3 8.5l3.5 3.5L13 4.5",
  clear: "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0zM3.8 12.2l8.4-8.4",
  close: "M3.5 3.5l9 9M12.5 3.5l-9 9",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
  download: "M8 2v8.5M4.5 7L8 10.5L11.5 7M2.5 13.5h11",
  upload: "M8 10.5V2M4.5 5.5L8 2l3.5 3.5M2.5 13.5h11",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1",
} as const;

/** How long a copy button says that it has copied, in milliseconds. */
const COPIED_FOR = 1500;

/** Makes an element. */
export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Properties<K> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  return fill(element, children);
}

/** Replaces what an element holds. */
export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...nodesOf(children));
  return element;
}

function nodesOf(child: Child): (Node | string)[] {
  if (!child) return [];
  return typeof child === "string" || child instanceof Node ? [child] : child.flatMap(nodesOf);
}

/** Sets CSS variables, since the pages' security policy allows no `style` attribute. */
export function withVariables<E extends HTMLElement>(
  element: E,
  variables: Record<string, string | number>,
): E {
  for (const name in variables) element.style.setProperty(`--${name}`, String(variables[name]));
  return element;
}

/** A decorative icon in the colour of the text. */
export function icon(name: keyof typeof ICONS): SVGElement {
  const [svg, path] = ["svg", "path"]
    .map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", "icon");
  svg.ariaHidden = "true";
  path.setAttribute("d", ICONS[name]);
  return fill(svg, path);
}

/** A button that shows only an icon. */
export function iconButton(
  name: keyof typeof ICONS,
  label: string,
  onclick: () => void,
): HTMLButtonElement {
  const properties = { className: "button quiet", title: label, ariaLabel: label, onclick };
  return h("button", { type: "button", ...properties }, icon(name));
}

/** A button that copies text to the clipboard, and shows a tick when it has. */
export function copyButton(
  label: string,
  text: () => string | Promise<string | undefined>,
  caption?: string,
): HTMLButtonElement {
  const button = iconButton("copy", label, async () => {
    const copied = await text();
    if (copied === undefined) return;
    await copy(copied);
    fill(button, icon("check"), caption).classList.add("copied");
    setTimeout(() => fill(button, icon("copy"), caption).classList.remove("copied"), COPIED_FOR);
  });
  button.classList.add("copy");
  return fill(button, icon("copy"), caption);
}

async function copy(text: string): Promise<void> {
  if (await navigator.clipboard?.writeText(text).then(() => true, () => false)) return;
  // `navigator.clipboard` is missing over plain HTTP, and refused in the frame of a CI server.
  document.addEventListener("copy", (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }, { once: true });
  document.execCommand("copy");
}

/** A row of buttons of which one is pressed. */
export function segments<T extends string>(
  label: string,
  choices: Record<T, string>,
  onChoose: (choice: T) => void,
): { element: HTMLElement; show(choice: T): void } {
  const buttons = (Object.keys(choices) as T[]).map((value) =>
    h("button", { type: "button", value, onclick: () => onChoose(value) }, choices[value])
  );
  return {
    element: h("div", { className: "segments", role: "group", ariaLabel: label }, buttons),
    show: (choice) => buttons.forEach((each) => each.ariaPressed = String(each.value === choice)),
  };
}

/** `1 event`, `12,000 events`. */
export function counted(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** The facts that are known, joined by dots. */
export function dotted(...facts: (string | false | undefined)[]): string {
  return facts.filter(Boolean).join(" · ");
}
