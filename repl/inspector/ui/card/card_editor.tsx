/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useSignal, type VNode } from "../../../../lib/deps/preact.ts";
import { api, useLoaded, useSettled } from "../api.ts";
import type { Mark } from "../editor/codemirror.ts";
import { persistent } from "../state.ts";
import { Editor } from "../widgets/editor.tsx";
import { FindingNote } from "../widgets/findings.tsx";
import { ProblemNote } from "../widgets/problem_note.tsx";
import { Verdict } from "./summary.tsx";

/** How long after the last key the card is checked, in milliseconds. */
const PAUSE = 250;
const LISTED_FINDINGS = 100;

/** The text in the editor. */
export const editedCard = persistent("edited-card", "");

/** An editor that checks a card as it is typed. It calls no agent. */
export function CardEditor(): VNode {
  const text = useSettled(editedCard.value, PAUSE);
  const revealed = useSignal<Mark>();
  const checked = useLoaded(() => api.cards.check.$post({ json: { text } }), [text]);
  const report = checked.value?.text.trim() ? checked.value : undefined;

  return (
    <>
      <div class="top-bar">
        <h2 class="grow">Check a card</h2>
        {report && <Verdict report={report} />}
      </div>
      <div class="pane card-editor">
        <Editor
          language="json"
          label="Agent card"
          focused
          placeholder="Paste an agent card here. It is checked as you type."
          value={editedCard.value}
          marks={report?.findings}
          reveal={revealed.value}
          onChange={(value) => editedCard.value = value}
        />
        {(checked.problem || Boolean(report?.findings.length)) && (
          <section class="scroll vstack tight" aria-label="Findings">
            <ProblemNote problem={checked.problem} />
            {report?.findings.slice(0, LISTED_FINDINGS).map((finding, index) => (
              <FindingNote
                key={index}
                finding={finding}
                link={[`Line ${finding.line}`, () => revealed.value = { ...finding }]}
              />
            ))}
          </section>
        )}
      </div>
    </>
  );
}
