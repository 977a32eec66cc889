/** A bar between two panes that resizes them, by dragging or with the arrow keys. */
import { h, withVariables } from "./dom.ts";

/** The least and the most of the box that the first pane may take, in percent. */
const [LEAST, MOST] = [15, 85];
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -5,
  ArrowUp: -5,
  ArrowRight: 5,
  ArrowDown: 5,
};

/** Makes the bar. It sets `--split` on the box, whose CSS decides which way the panes lie. */
export function splitter(box: HTMLElement, label: string): HTMLElement {
  const bar = h("div", { className: "resizer", role: "separator", tabIndex: 0, ariaLabel: label });
  function moveTo(percent: number): void {
    const split = Math.min(MOST, Math.max(LEAST, percent));
    bar.ariaValueNow = String(Math.round(split));
    withVariables(box, { split: `${split}%` });
  }
  /** How far into the box a point is, in percent, across the bar's direction. */
  function percentAt({ x, y }: { x: number; y: number }): number {
    const { left, top, width, height } = box.getBoundingClientRect();
    return 100 * (bar.offsetHeight > bar.offsetWidth ? (x - left) / width : (y - top) / height);
  }
  bar.ariaValueNow = "50";
  bar.onpointerdown = (event) => {
    event.preventDefault();
    bar.setPointerCapture(event.pointerId);
  };
  bar.onpointermove = (event) => {
    if (bar.hasPointerCapture(event.pointerId)) moveTo(percentAt(event));
  };
  bar.onkeydown = (event) => {
    if (!KEY_STEPS[event.key]) return;
    event.preventDefault();
    moveTo(percentAt(bar.getBoundingClientRect()) + KEY_STEPS[event.key]);
  };
  return bar;
}
