/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { signal, useEffect, useMemo, useSignal, type VNode } from "../../../../lib/deps/preact.ts";
import type { AgentView } from "../../topics.ts";
import { api, useAction, useLoaded, useSettled } from "../api.ts";
import { saveFile } from "../download.ts";
import type { Mark } from "../editor/codemirror.ts";
import { persistent } from "../state.ts";
import { submitting } from "../widgets/forms.ts";
import { Editor } from "../widgets/editor.tsx";
import { ProblemNote } from "../widgets/problem_note.tsx";
import { RunButton } from "./run.tsx";

/** How long after the last key the scenario is checked, in milliseconds. */
const PAUSE = 400;
const LISTED_MISTAKES = 5;
const EXAMPLE = `name: It answers a greeting
steps:
  - send: Hello
    expect:
      text: { matches: \\S } # or contains, equals and more
`;

/** Set to have the editor, when it is next shown, begin with the conversation. */
export const wantsConversation = signal(false);

/** An editor for one scenario, which can begin as the conversation so far. */
export function ScenarioForm({ agent }: { agent: AgentView }): VNode {
  const param = { id: agent.id };
  const text = persistent(`${agent.id}/scenario`, EXAMPLE);
  const settled = useSettled(text.value, PAUSE);
  /** What the editor held before the conversation replaced it. */
  const replaced = useSignal("");
  const revealed = useSignal<Mark>();
  const [action, fetching] = [useAction(), useAction()];
  const checked = useLoaded(
    () => api.tests.check.$post({ json: { text: settled } }),
    [settled],
  );
  const marks = useMemo(
    () =>
      (settled.trim() ? checked.value?.mistakes ?? [] : [])
        .map(({ position, message, hint }): Mark => (
          { ...position, level: "error", message: hint ? `${message}: ${hint}` : message }
        )),
    [checked.value],
  );

  const useConversation = (): Promise<boolean> =>
    fetching.run(async () => {
      const saved = await (await api.tests[":id"].conversation.$get({ param })).json();
      if (![saved.text, EXAMPLE].includes(text.value)) replaced.value = text.value;
      text.value = saved.text;
    });
  useEffect(() => {
    if (wantsConversation.peek()) useConversation();
    wantsConversation.value = false;
  }, []);
  function undo(): void {
    [text.value, replaced.value] = [replaced.value, ""];
  }
  const start = submitting(() =>
    action.run(() => api.tests[":id"].scenarios.$post({ param, json: { text: text.value } }))
  );
  const isEmpty = !text.value.trim();

  return (
    <form class="vstack tight test-form" aria-label="Scenario" onSubmit={start}>
      <p>
        A scenario replays a conversation and checks each answer. Download it to run it in a
        pipeline with <code>a2ash test</code>.
      </p>
      <Editor
        language="yaml"
        label="Scenario in YAML"
        value={text.value}
        marks={marks}
        reveal={revealed.value}
        onChange={(value) => text.value = value}
      />
      {marks.slice(0, LISTED_MISTAKES).map((mark, index) => (
        <p key={index} class="note bad">
          <button type="button" class="link" onClick={() => revealed.value = { ...mark }}>
            Line {mark.line}
          </button>{" "}
          {mark.message}
        </p>
      ))}
      <div class="hstack">
        <RunButton agent={agent} kind="scenarios" label="Run" action={action} disabled={isEmpty} />
        <button type="button" class="button" onClick={useConversation}>Use the conversation</button>
        <button
          type="button"
          class="button"
          disabled={isEmpty}
          onClick={() => saveFile("scenario.yaml", new Blob([text.value]))}
        >
          Download
        </button>
        {replaced.value && (
          <button type="button" class="link" onClick={undo}>Bring back the earlier text</button>
        )}
      </div>
      <ProblemNote problem={fetching.problem.value} />
      <ProblemNote problem={action.problem.value ?? checked.problem} />
    </form>
  );
}
