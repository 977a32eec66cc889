/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useSignal, type VNode } from "../../../../lib/deps/preact.ts";
import type { AgentView } from "../../topics.ts";
import { api, useAction, useLoaded } from "../api.ts";
import { features } from "../state.ts";
import { TextField } from "../widgets/controls.tsx";
import { useForm } from "../widgets/forms.ts";
import { IconButton } from "../widgets/icon.tsx";
import { JsonBlock } from "../widgets/embedded.tsx";
import { AgentProblem } from "../widgets/problem_note.tsx";
import { shortId } from "../words.ts";

/** The webhooks that the agent calls when a task changes. */
export function PushConfigs({ agent, taskId }: { agent: AgentView; taskId: string }): VNode {
  const routes = api.tasks[":id"];
  const param = { id: agent.id };
  const action = useAction();
  const changes = useSignal(0);
  /** The config that was last read, as JSON. */
  const shown = useSignal<string>();
  const { value: configs, problem } = useLoaded(
    () => routes.configs.$get({ param, query: { taskId } }),
    [changes.value, agent.revision],
  );

  async function change(work: () => Promise<unknown>): Promise<boolean> {
    shown.value = undefined;
    return await action.run(work) && ++changes.value > 0;
  }

  const get = (configId: string): unknown =>
    action.run(async () => {
      const response = await routes.config.$get({ param, query: { taskId, configId } });
      shown.value = await response.text();
    });
  const remove = (configId: string): unknown =>
    change(() => routes.config.$delete({ param, query: { taskId, configId } }));
  const form = useForm(`${agent.id}/push/${taskId}`, async (values, element) => {
    const json = { ...values, taskId };
    const created = await change(() => routes.configs.$post({ param, json }));
    if (created) element.reset();
    return created;
  });

  return (
    <section class="vstack tight" aria-label="Push configs">
      <div class="hstack">
        <h3 class="grow">Push configs</h3>
        {features.value.webhookUrl && (
          <button
            type="button"
            class="button"
            onClick={() => change(() => routes.configs.$post({ param, json: { taskId } }))}
          >
            Notify this inspector
          </button>
        )}
      </div>
      <AgentProblem agent={agent} problem={action.problem.value ?? problem} />
      {configs?.length === 0 && <p class="muted">The task has none.</p>}
      {Boolean(configs?.length) && (
        <ul class="boxed">
          {configs!.map(({ id = "", url }) => (
            <li key={id} class="hstack">
              <button type="button" class="link" title="Get this config" onClick={() => get(id)}>
                {shortId(id) || "no id"}
              </button>
              <code class="grow clipped" title={url}>{url}</code>
              <IconButton icon="close" label={`Delete config ${id}`} onClick={() => remove(id)} />
            </li>
          ))}
        </ul>
      )}
      {shown.value && <JsonBlock text={shown.value} />}
      <details>
        <summary>Add another webhook</summary>
        <form class="vstack indented" {...form}>
          <div class="fields">
            <TextField label="Webhook URL" name="url" required />
            <TextField label="Config id" name="configId" placeholder="The agent picks one" />
            <TextField label="Notification token" name="token" secret />
            <TextField label="Bearer token" name="bearer" secret />
          </div>
          <div>
            <button type="submit" class="button">Create</button>
          </div>
        </form>
      </details>
    </section>
  );
}
