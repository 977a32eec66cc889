/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { formatDuration } from "../../../../lib/protocol/units.ts";
import { counted, dotted } from "../../../../lib/view/browser/dom.ts";
import type { VNode } from "../../../../lib/deps/preact.ts";
import type { StepView, TurnView } from "../../topics.ts";
import { Fold } from "../widgets/controls.tsx";

/** How the agent got to its answer, folded. While it works, the latest step shows. */
export function Steps({ turn }: { turn: TurnView }): VNode {
  const { steps, stepCount, status } = turn;
  const tools = new Set(steps.filter(({ kind }) => kind === "tool").map(({ text }) => text));
  const gist = status === "running" ? steps.at(-1)!.text : [...tools].join(", ");
  const summary = `${counted(stepCount, "step")}${gist && ` · ${gist.slice(0, 200)}`}`;
  return (
    <div class="steps">
      <Fold summary={summary}>
        {() => (
          <ol>
            {stepCount > steps.length && (
              <li class="small muted earlier">
                The first {stepCount - steps.length} are only in the traffic.
              </li>
            )}
            {steps.map((step, index) => <Step key={index} {...step} />)}
          </ol>
        )}
      </Fold>
    </div>
  );
}

function Step({ kind, author, text, args, result, denied, duration }: StepView): VNode {
  const took = duration !== undefined && formatDuration(duration);
  const by = <span class="small muted">{dotted(author, took)}</span>;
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
        {denied && <p class="small warn">Denied</p>}
        {!denied && result !== undefined && (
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
