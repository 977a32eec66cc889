/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { VNode } from "../../../../lib/deps/preact.ts";
import { copyButton } from "../../../../lib/view/browser/dom.ts";
import type { TapView } from "../../topics.ts";
import { api, useAction } from "../api.ts";
import { saveResponse } from "../download.ts";
import { taps } from "../state.ts";
import { Facts, TextField } from "../widgets/controls.tsx";
import { Embedded } from "../widgets/embedded.tsx";
import { useForm } from "../widgets/forms.ts";
import { ProblemNote } from "../widgets/problem_note.tsx";

/** The form that starts a tap, and the taps that are running. */
export function TapPage(): VNode {
  const action = useAction();
  const form = useForm("tap", async ({ address, port }, element) => {
    const started = await action.run(() => api.taps.$post({ json: { address, port } }));
    if (started) element.reset();
    return started;
  });
  return (
    <div class="scroll">
      <div class="welcome vstack">
        <div>
          <h2>Tap an agent</h2>
          <p class="muted">
            See what one agent asks another. Give the caller the tap's address in place of the
            agent's, and its calls appear in the traffic, inside your own.
          </p>
        </div>
        <form class="vstack" {...form}>
          <div class="fields">
            <TextField
              label="Agent to tap"
              name="address"
              placeholder="localhost:9101"
              required
              focused
            />
            <TextField label="The tap's port" name="port" placeholder="Any free one" />
          </div>
          <div>
            <button type="submit" class="button primary">
              {action.busy.value ? "Starting…" : "Start tap"}
            </button>
          </div>
          <ProblemNote problem={action.problem.value} />
        </form>
        {taps.value.map((tap) => <RunningTap key={tap.id} tap={tap} />)}
      </div>
    </div>
  );
}

function RunningTap({ tap: { id, name, url, target, notes } }: { tap: TapView }): VNode {
  const action = useAction();
  const [route, param] = [api.taps[":id"], { id }];
  const save = (): unknown => action.run(() => route.mock.$get({ param }).then(saveResponse));
  const stop = (): unknown => action.run(() => route.$delete({ param }));
  const address = (
    <div class="hstack">
      <code>{url}</code>
      <Embedded make={() => copyButton("Copy the tap's address", () => url)} inputs={[url]} />
    </div>
  );
  return (
    <section class="vstack tight running-tap" aria-label={`Tap on ${name}`}>
      <h3>{name}</h3>
      <Facts rows={{ "Callers use": address, "It forwards to": <code>{target}</code> }} />
      {notes.map((note) => <p key={note} class="small muted">{note}</p>)}
      <div class="hstack">
        <button type="button" class="button" onClick={save}>Save as a mock</button>
        <button type="button" class="button" onClick={stop}>Stop</button>
      </div>
      <ProblemNote problem={action.problem.value} />
    </section>
  );
}
