/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { findingCounts, findingNote } from "../../../../lib/view/browser/code_block.ts";
import { h } from "../../../../lib/view/browser/dom.ts";
import type { VNode } from "../../../../lib/deps/preact.ts";
import type { Finding } from "../../../../lib/protocol/exchange.ts";
import { Embedded } from "./embedded.tsx";
import { Icon } from "./icon.tsx";

/** How many faults there are, in red if one is an error. With none, it shows nothing. */
export function FaultCount({ error, warning }: Record<Finding["level"], number>): VNode | null {
  if (error + warning === 0) return null;
  const label = findingCounts(error, warning);
  return (
    <span
      class={`badge faults ${error ? "bad" : "warn"}`}
      role="img"
      aria-label={label}
      title={label}
    >
      <Icon name="warning" />
      {error + warning}
    </span>
  );
}

interface FindingProps {
  finding: Finding;
  /** A link to its place: the link's text, and what it does. */
  link?: [label: string, follow: () => void];
}

/** A finding, with its fix and its section of the specification. */
export function FindingNote({ finding, link }: FindingProps): VNode {
  function make(): HTMLElement {
    const note = findingNote(finding);
    if (!link) return note;
    const button = h("button", { type: "button", className: "link", onclick: link[1] }, link[0]);
    note.lastElementChild!.prepend(button, " · ");
    return note;
  }
  return <Embedded make={make} inputs={[JSON.stringify(finding), link?.[0]]} />;
}
