/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { VNode } from "../../../../lib/deps/preact.ts";
import { describeEndpoint } from "../../../../lib/protocol/endpoint.ts";
import { formatDuration } from "../../../../lib/protocol/units.ts";
import type { AgentView, DiagnosisStep } from "../../topics.ts";
import { api, useAction } from "../api.ts";
import { TextField } from "../widgets/controls.tsx";
import { forgetForms, useForm } from "../widgets/forms.ts";
import { Icon, type IconName } from "../widgets/icon.tsx";
import { ProblemNote } from "../widgets/problem_note.tsx";
import { Credentials } from "./credentials.tsx";
import { InterfaceFields, RouteFields, settingsOf } from "./settings_fields.tsx";

const MARKS: Record<DiagnosisStep["status"], [IconName, tone: string]> = {
  ok: ["check", "good"],
  warning: ["warning", "warn"],
  failed: ["close", "bad"],
  skipped: ["dash", "muted"],
};

/** Whether and how an agent is reached: the steps of connecting, credentials and settings. */
export function ConnectionPane({ agent }: { agent: AgentView }): VNode {
  const settings = <Settings key={JSON.stringify([agent.address, agent.settings])} agent={agent} />;
  const credentials = <Credentials key="credentials" agent={agent} />;
  // What is likeliest to put a failure right comes first.
  const isLost = agent.problem && agent.problem.code !== "unauthorized";
  return (
    <div class="scroll">
      <div class="sheet">
        <Status agent={agent} />
        {isLost ? [settings, credentials] : [credentials, settings]}
      </div>
    </div>
  );
}

function Status({ agent }: { agent: AgentView }): VNode {
  const { id, name, status, endpoint, diagnosis, problem } = agent;
  const action = useAction();
  const routes = api.agents[":id"];
  const param = { id };
  const titles = {
    connecting: "Connecting to",
    ready: "Connected to",
    failed: "Cannot connect to",
  };
  const steps = diagnosis?.steps ?? [];
  const explained = steps.some((step) => step.problem);
  return (
    <section class="vstack">
      <div class="hstack">
        <div class="grow">
          <h2>{titles[status]} {name}</h2>
          {endpoint && <p class="muted">{describeEndpoint(endpoint)} at {endpoint.url}</p>}
        </div>
        {status === "ready" && (
          <button
            type="button"
            class="button"
            title="Try each step of reaching the agent, and each of its interfaces"
            onClick={() => action.run(() => routes.diagnosis.$post({ param }))}
          >
            Diagnose
          </button>
        )}
        {status === "failed" && (
          <button
            type="button"
            class="button primary"
            onClick={() => action.run(() => routes.connection.$put({ param, json: {} }))}
          >
            Try again
          </button>
        )}
        <button
          type="button"
          class="button"
          onClick={() => action.run(() => routes.$delete({ param }).then(() => forgetForms(id)))}
        >
          Remove
        </button>
      </div>
      <ProblemNote problem={action.problem.value ?? (explained ? undefined : problem)} />
      {diagnosis && (diagnosis.running || steps.length > 0) && (
        <ol class="diagnosis" aria-label="Steps of connecting" aria-busy={diagnosis.running}>
          {steps.map((step, index) => <Step key={index} {...step} />)}
          {diagnosis.running && (
            <li>
              <span class="dot busy pulse" />
              <span class="muted">Checking…</span>
            </li>
          )}
        </ol>
      )}
    </section>
  );
}

function Step({ step, status, detail, duration, problem }: DiagnosisStep): VNode {
  const [icon, tone] = MARKS[status];
  return (
    <li>
      <span class={tone} role="img" aria-label={status}>
        <Icon name={icon} />
      </span>
      <b>{step}</b>
      <div class="vstack tight">
        {detail && <span>{detail}</span>}
        <ProblemNote problem={problem} />
      </div>
      <span class="small muted">{status !== "skipped" && formatDuration(duration)}</span>
    </li>
  );
}

function Settings({ agent: { id, address, settings } }: { agent: AgentView }): VNode {
  const action = useAction();
  const form = useForm(`${id}/settings`, (values) => {
    const json = { address: values.address, settings: settingsOf(values) };
    return action.run(() => api.agents[":id"].connection.$put({ param: { id }, json }));
  });
  return (
    <form class="vstack" aria-label="Settings" {...form}>
      <h3>Settings</h3>
      <TextField label="Address" name="address" initial={address} placeholder="No card" />
      <div class="fields">
        <InterfaceFields settings={settings} />
        <RouteFields settings={settings} endpoint />
      </div>
      <ProblemNote problem={action.problem.value} />
      <div class="hstack">
        <button type="submit" class="button">Reconnect</button>
        <span class="muted">This reads the card again. The conversation stays.</span>
      </div>
    </form>
  );
}
