/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { VNode } from "../../../../lib/deps/preact.ts";
import { ICONS } from "../../../../lib/view/browser/dom.ts";

/** Strokes on a grid of 16 by 16. */
const PATHS = {
  ...ICONS,
  add: "M8 3v10M3 8h10",
  attach:
    "M13.5 7.5l-5.2 5.2a3.3 3.3 0 0 1-4.7-4.7l5.3-5.3a2.2 2.2 0 0 1 3.1 3.1l-5.2 5.2a1.1 1.1 0 0 1-1.6-1.6l4.7-4.7",
  back: "M13 8H3M7 4L3 8l4 4",
  card: "M2 3.5h12v9H2zM4.5 6.5h4M4.5 9.5h7",
  dash: "M4 8h8",
  file: "M4 2h5l3 3v9H4zM9 2v3h3",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  pane: "M2 3h12v10H2zM10 3v10",
  refresh: "M13 8a5 5 0 1 1-1.6-3.7M12 1.8v2.9H9.1",
  tap: "M2 5h12M8 5v4M8 9a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 2v12M8 5.5l2.8-2.8M8 9l4.8-4.6M8 12.5l5.9-5.5",
};

/** The name of an icon. */
export type IconName = keyof typeof PATHS;

/** A small picture beside a label. */
export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  pressed?: boolean;
  onClick(): unknown;
}

/** A button that shows only an icon. Its label is its tooltip. */
export function IconButton({ icon, label, pressed, onClick }: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class="button quiet"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
