/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { VNode } from "../../../../lib/deps/preact.ts";
import type { AgentView } from "../../topics.ts";
import { useAction } from "../api.ts";
import { tab } from "../state.ts";
import { ProblemNote } from "../widgets/problem_note.tsx";
import { focusComposer, send } from "./draft.ts";

/** Messages from the card. A click sends one, and opens the chat. */
export function Examples({ agent, examples }: { agent: AgentView; examples: string[] }): VNode {
  const action = useAction();
  async function sendExample(text: string): Promise<void> {
    if (await action.run(() => send(agent, { text }))) tab.value = "chat";
    focusComposer();
  }
  return (
    <div class="hstack examples">
      {examples.map((text) => (
        <button
          key={text}
          type="button"
          class="example clipped"
          title={text}
          disabled={agent.status !== "ready"}
          onClick={() => sendExample(text)}
        >
          {text}
        </button>
      ))}
      <ProblemNote problem={action.problem.value} />
    </div>
  );
}
