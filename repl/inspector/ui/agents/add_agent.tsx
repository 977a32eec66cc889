/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useSignal, type VNode } from "../../../../lib/deps/preact.ts";
import type { ConnectionSettings } from "../../topics.ts";
import { api, useAction, useLoaded } from "../api.ts";
import { features, selection, tab } from "../state.ts";
import { Checkbox, useFocus } from "../widgets/controls.tsx";
import { forgetForms, useForm } from "../widgets/forms.ts";
import { ProblemNote } from "../widgets/problem_note.tsx";
import { InterfaceFields, RouteFields, settingsOf } from "./settings_fields.tsx";

const FORM = "add-agent";

/** The form that connects to another agent. */
export function AddAgent(): VNode {
  const action = useAction();
  const noCard = useSignal(false);
  const addressBox = useFocus<HTMLInputElement>();
  const local = features.value.localAgents ? "localhost:9999, " : "";

  function add(address: string | undefined, settings: ConnectionSettings = {}): Promise<boolean> {
    return action.run(async () => {
      const { id } = await (await api.agents.$post({ json: { address, settings } })).json();
      [selection.value, tab.value] = [id, "chat"];
      forgetForms(FORM);
    });
  }

  const form = useForm(
    FORM,
    (values) =>
      noCard.value
        ? add(undefined, { ...settingsOf(values), endpoint: values.address })
        : add(values.address, settingsOf(values)),
  );

  return (
    <div class="scroll">
      <div class="welcome vstack">
        <div>
          <h2>Connect to an agent</h2>
          <p class="muted">Talk to it, see each call on the wire, and test it against A2A.</p>
        </div>
        <form class="vstack" {...form}>
          <div class="hstack address">
            <input
              ref={addressBox}
              class="field"
              type="text"
              name="address"
              autocomplete="off"
              required
              spellcheck={false}
              aria-label="Address"
              placeholder={noCard.value
                ? "The URL that takes the calls"
                : `${local}https://agent.example.com or a card's URL`}
            />
            <button type="submit" class="button primary">Connect</button>
          </div>
          <ProblemNote problem={action.problem.value} />
          <details>
            <summary>Options</summary>
            <div class="vstack indented">
              <Checkbox label="It has no card: call this address directly" checked={noCard} />
              <div class="fields">
                <InterfaceFields settings={{}} />
                <RouteFields settings={{}} endpoint={!noCard.value} />
              </div>
            </div>
          </details>
        </form>
        {features.value.localAgents && <KnownAgents add={add} />}
      </div>
    </div>
  );
}

function KnownAgents({ add }: { add(address: string): unknown }): VNode {
  const { value: saved = [], problem } = useLoaded(() => api.agents.saved.$get(), []);
  const demo = {
    address: "demo",
    name: "Demo agent",
    description: "Built in. It speaks each binding of A2A 1.0 and 0.3.",
  };
  return (
    <section class="vstack tight">
      <h3>Or pick one</h3>
      <ul class="choices">
        {[...saved, demo].map(({ address, name, description }) => (
          <li key={address}>
            <button type="button" onClick={() => add(address)}>
              <b>{name}</b>
              <span class="clipped muted">{description}</span>
            </button>
          </li>
        ))}
      </ul>
      <ProblemNote problem={problem} />
    </section>
  );
}
