/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useEffect, type VNode } from "../../../../lib/deps/preact.ts";
import type { Flow } from "../../../../lib/auth/oauth/types.ts";
import type { AgentView } from "../../topics.ts";
import { api, useAction } from "../api.ts";
import { features } from "../state.ts";
import { ExternalLink, Field, TextField } from "../widgets/controls.tsx";
import { useForm } from "../widgets/forms.ts";
import { ProblemNote } from "../widgets/problem_note.tsx";

/** Logs in with OAuth 2, at the identity provider that the card or the user names. */
export function LoginForm({ agent }: { agent: AgentView }): VNode {
  const { id, login, offersLogin, credentials } = agent;
  const action = useAction();
  const routes = api.agents[":id"].login;
  const waiting = login && !login.problem;
  const form = useForm(`${id}/login`, (values) => {
    const given = Object.fromEntries(Object.entries(values).filter(([, value]) => value));
    const json = { ...given, clientId: values.clientId, flow: given.flow as Flow | undefined };
    return action.run(() => routes.$post({ param: { id }, json }));
  });
  // The secret stays in its field for another try, but only until the login has given a token.
  const token = credentials.find(({ key }) => key === "bearer");
  useEffect(() => {
    if (token?.source) form.ref.current!.clientSecret.value = "";
  }, [token?.source]);
  return (
    <form class="vstack" {...form}>
      <div class="fields">
        <TextField label="Client id" flag="--client-id" name="clientId" required />
        <TextField label="Client secret" name="clientSecret" placeholder="If it has one" secret />
      </div>
      <details open={!offersLogin}>
        <summary>Identity provider and scopes</summary>
        <div class="fields indented">
          <TextField label="Issuer" flag="--issuer" name="issuer" />
          <TextField label="Token URL" flag="--token-url" name="tokenUrl" />
          <TextField label="Scopes" flag="--scope" name="scope" placeholder="As the card says" />
          <TextField label="Audience" flag="--audience" name="audience" />
          <Field label="Flow" flag="--flow">
            <select class="field" name="flow">
              <option value="">Automatic</option>
              <option value="client-credentials">Client credentials</option>
              <option value="device-code">Device code</option>
              {features.value.ports && (
                <option value="authorization-code">
                  Authorization code
                </option>
              )}
            </select>
          </Field>
          {features.value.ports && (
            <TextField
              label="Redirect URI"
              flag="--redirect-uri"
              name="redirectUri"
              placeholder="http://127.0.0.1:0/callback"
            />
          )}
        </div>
      </details>
      <ProblemNote problem={action.problem.value ?? login?.problem} />
      {waiting && (
        <div class="note hstack" role="status">
          <span class="dot busy pulse" />
          <p class="grow">
            {login.url
              ? (
                <ExternalLink href={login.url}>
                  Open the login page at {URL.parse(login.url)?.host}
                </ExternalLink>
              )
              : "Logging in…"}
            {login.code && (
              <>
                {" and enter "}
                <b>{login.code}</b>
              </>
            )}
          </p>
          <button
            type="button"
            class="button"
            onClick={() => action.run(() => routes.$delete({ param: { id } }))}
          >
            Cancel
          </button>
        </div>
      )}
      <div class="hstack">
        <button type="submit" class="button">Log in</button>
      </div>
    </form>
  );
}
