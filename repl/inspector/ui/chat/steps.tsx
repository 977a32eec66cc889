/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { counted } from "../../../../lib/view/browser/dom.ts";
import type { VNode } from "../../../../lib/deps/preact.ts";
import type { StepView } from "../../topics.ts";
import { Fold } from "../widgets/controls.tsx";

/** How the agent got to its answer, folded. While it works, the latest step shows. */
export function Steps({ steps, live }: { steps: StepView[]; live: boolean }): VNode {
  const tools = new Set(steps.filter(({ kind }) => kind === "tool").map(({ text }) => text));
  const gist = live ? steps.at(-1)!.text : [...tools].join(", ");
  const summary = `${counted(steps.length, "step")}${gist && ` · ${gist.slice(0, 200)}`}`;
  return (
    <div class="steps">
      <Fold summary={summary}>
        {() => <ol>{steps.map((step, index) => <Step key={index} {...step} />)}</ol>}
      </Fold>
    </div>
  );
}

function Step({ kind, author, text, args, result }: StepView): VNode {
  const by = author && <span class="small muted">{author}</span>;
  if (kind !== "tool") {
    return (
      <li>
        <span class="small muted">{kind}</span>
        <p class={`prose ${kind}`}>{text}</p>
        {by}
      </li>
    );
  }
  return (
    <li>
      <span class="small muted">tool</span>
      <div>
        <p>
          <code>
            <b>{text}</b> {args}
          </code>
        </p>
        {result !== undefined && (
          <p>
            <code>
              <span class="good" role="img" aria-label="returned">←</span> {result}
            </code>
          </p>
        )}
      </div>
      {by}
    </li>
  );
}
