/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { VNode } from "../../../../lib/deps/preact.ts";
import type { AgentView } from "../../topics.ts";
import { api, useAction } from "../api.ts";
import { topic } from "../feed.ts";
import { features } from "../state.ts";
import { TextField } from "../widgets/controls.tsx";
import { useForm } from "../widgets/forms.ts";
import { ExchangeLink } from "../widgets/exchange_link.tsx";
import { FaultCount } from "../widgets/findings.tsx";
import { ProblemNote } from "../widgets/problem_note.tsx";
import { timeOf } from "../words.ts";

/** The push notifications from an agent, or about one of its tasks, the latest first. */
export function Notifications(
  { agent, taskId }: { agent: AgentView; taskId?: string },
): VNode | null {
  if (!features.value.webhookUrl || !agent.canPush) return null;
  const arrived = [...topic("notifications").value.values()]
    .filter((each) => each.agent === agent.id && (!taskId || each.taskId === taskId)).reverse();
  return (
    <section class="vstack tight" aria-label="Notifications">
      <h3>Notifications</h3>
      {arrived.length === 0
        ? (
          <p class="muted">
            None has arrived.{" "}
            {!taskId && "Send a message with Push, or open a task and add a push config."}
          </p>
        )
        : (
          <ol class="boxed">
            {arrived.map(({ at, summary, exchange, faults }) => (
              <li key={exchange} class="hstack">
                <span class="muted">{timeOf(at)}</span>
                <span class="grow clipped">{summary}</span>
                <FaultCount {...faults} />
                <ExchangeLink id={exchange} />
              </li>
            ))}
          </ol>
        )}
      <WebhookAddress agent={agent} />
    </section>
  );
}

/** Says where an agent that can push reaches the inspector, and opens to a form that changes it. */
export function WebhookAddress({ agent }: { agent: AgentView }): VNode | null {
  const { webhookUrl } = features.value;
  return webhookUrl && agent.canPush ? <WebhookForm webhookUrl={webhookUrl} /> : null;
}

function WebhookForm({ webhookUrl }: { webhookUrl: string }): VNode {
  const action = useAction();
  const form = useForm(
    "webhook",
    ({ url }) => action.run(() => api.webhook.$put({ json: { url } })),
  );
  return (
    <details>
      <summary>Webhook address: {webhookUrl}</summary>
      <form class="vstack indented" {...form}>
        <TextField
          label="Public address, such as a tunnel's"
          flag="--webhook-url"
          name="url"
          initial={webhookUrl}
          required
        />
        <ProblemNote problem={action.problem.value} />
        <div>
          <button type="submit" class="button">Use from now on</button>
        </div>
      </form>
    </details>
  );
}
