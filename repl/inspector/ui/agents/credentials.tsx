/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useEffect, useRef, useSignal, type VNode } from "../../../../lib/deps/preact.ts";
import type { AgentView } from "../../topics.ts";
import { api, useAction } from "../api.ts";
import { features, persistent } from "../state.ts";
import { Checkbox, Segments, TextField } from "../widgets/controls.tsx";
import { useForm } from "../widgets/forms.ts";
import { Icon, IconButton } from "../widgets/icon.tsx";
import { ProblemNote } from "../widgets/problem_note.tsx";
import { LoginForm } from "./login_form.tsx";

const KINDS = {
  bearer: "Bearer",
  basic: "Basic",
  apiKey: "API key",
  header: "Header",
  oauth: "OAuth",
};
type Kind = keyof typeof KINDS;
type TypedKind = Exclude<Kind, "oauth">;

/** What each kind's fields are called. The name is the user's or the header's. */
const FIELDS: Record<TypedKind, { value: string; name?: string; hint?: string }> = {
  bearer: { value: "Token" },
  basic: { name: "User", value: "Password" },
  apiKey: { name: "Header name", hint: "As the card says", value: "Key" },
  header: { name: "Header name", hint: "X-Team", value: "Value" },
};

/** The credentials in use, and the form that adds one. Their values are never sent back. */
export function Credentials({ agent }: { agent: AgentView }): VNode {
  const { id, credentials, wants } = agent;
  const picked = persistent<Kind | undefined>(`${id}/credential-kind`, undefined);
  const kind = picked.value ?? likeliestKind(agent);
  const removal = useAction();
  const section = useRef<HTMLElement>(null);
  // "Set credentials" leads here, and takes the focus with it when it goes.
  useEffect(() => {
    const isLost = document.activeElement === document.body;
    if (isLost && agent.trouble === "unauthorized") {
      section.current!.querySelector("input")?.focus();
    }
  }, []);
  const remove = (key: string): unknown =>
    removal.run(() => api.agents[":id"].credentials.$delete({ param: { id }, json: { key } }));
  return (
    <section class="vstack" aria-label="Credentials" ref={section}>
      <div>
        <h3>Credentials</h3>
        <p class="muted">
          {wants.length > 0 && `The card takes ${wants.join(", or ")}. `}
          What you enter stays in a2ash's memory, and is never shown again.
        </p>
      </div>
      {credentials.length > 0 && (
        <ul class="boxed">
          {credentials.map(({ key, label, source }) => (
            <li key={key} class="hstack">
              <Icon name="lock" />
              <b>{label}</b>
              <span class="grow muted">{source ?? "••••••••"}</span>
              <IconButton icon="close" label={`Remove ${label}`} onClick={() => remove(key)} />
            </li>
          ))}
        </ul>
      )}
      <ProblemNote problem={removal.problem.value} />
      <div>
        <Segments
          label="Kind of credential"
          choices={KINDS}
          chosen={kind}
          onChoose={(it) => picked.value = it}
        />
      </div>
      {kind === "oauth"
        ? <LoginForm agent={agent} />
        : <CredentialForm key={kind} id={id} kind={kind} />}
    </section>
  );
}

function CredentialForm({ id, kind }: { id: string; kind: TypedKind }): VNode {
  const action = useAction();
  const [fromVariable, secret] = [useSignal(false), useSignal(true)];
  const fields = FIELDS[kind];
  const form = useForm(`${id}/${kind}`, async ({ name, value, variable }, element) => {
    const json = { kind, name, value, variable, secret: secret.value };
    const added = await action.run(() =>
      api.agents[":id"].credentials.$post({ param: { id }, json })
    );
    if (added) element.querySelectorAll<HTMLInputElement>(".field").forEach((it) => it.value = "");
    return added;
  });
  return (
    <form class="vstack" {...form}>
      <div class="fields">
        {fields.name && (
          <TextField
            label={fields.name}
            name="name"
            placeholder={fields.hint}
            required={kind !== "apiKey"}
          />
        )}
        {fromVariable.value
          ? (
            <TextField
              key="variable"
              label="Variable"
              name="variable"
              placeholder="TOKEN"
              required
            />
          )
          : (
            <TextField
              key="value"
              label={fields.value}
              name="value"
              secret={secret.value}
              required
            />
          )}
      </div>
      <ProblemNote problem={action.problem.value} />
      <div class="hstack wide">
        <button type="submit" class="button">Add</button>
        {features.value.variables && (
          <Checkbox label="Read it from an environment variable" checked={fromVariable} />
        )}
        {kind === "header" && !fromVariable.value && (
          <Checkbox label="Mask it in the traffic" checked={secret} />
        )}
      </div>
    </form>
  );
}

function likeliestKind({ wants: [first = ""], offersLogin }: AgentView): Kind {
  if (offersLogin) return "oauth";
  return first.includes("API key") ? "apiKey" : first.includes("Basic") ? "basic" : "bearer";
}
