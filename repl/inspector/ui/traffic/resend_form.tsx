/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useLayoutEffect, useRef, useSignal, type VNode } from "../../../../lib/deps/preact.ts";
import type { WireRequest } from "../../../../lib/protocol/exchange.ts";
import { indentJson } from "../../../../lib/view/indent_json.ts";
import { api, useAction, useLoaded } from "../api.ts";
import { showExchange } from "../state.ts";
import { Field } from "../widgets/controls.tsx";
import { submitting } from "../widgets/forms.ts";
import { Editor } from "../widgets/editor.tsx";
import { ProblemNote } from "../widgets/problem_note.tsx";
import { editing, paramOf } from "./source.ts";

/** A dialog in which an earlier request is changed and sent again. */
export function ResendForm({ set, id }: { set: string; id: number }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  const { value: request, problem } = useLoaded(
    () => api.traffic[":set"].exchanges[":exchange"].request.$get({ param: paramOf(set, id) }),
    [set, id],
  );
  const close = (): void => dialog.current?.close();
  return (
    <dialog
      class="resend"
      ref={dialog}
      aria-labelledby="resend-title"
      onClose={() => editing.value = undefined}
    >
      <h2 id="resend-title">Edit and resend #{id}</h2>
      <ProblemNote problem={problem} />
      {request && <Fields request={request} close={close} />}
    </dialog>
  );
}

function Fields({ request, close }: { request: WireRequest; close(): void }): VNode {
  const shown = indentJson(request.body ?? "");
  const body = useSignal(shown);
  const sending = useAction();
  const headerLines = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}`);

  const send = submitting(({ method, url, headers }) =>
    sending.run(async () => {
      const json = {
        method: method.trim().toUpperCase(),
        url: url.trim(),
        headers: parseHeaders(headers),
        // A body that was not edited goes as it went before, without the indentation.
        body: body.value === shown ? request.body : body.value || undefined,
      };
      const { id } = await (await api.traffic.resend.$post({ json })).json();
      close();
      showExchange(id);
    })
  );

  return (
    <form class="vstack" onSubmit={send}>
      <div class="target">
        <Field label="Method">
          <input class="field" name="method" defaultValue={request.method} required />
        </Field>
        <Field label="URL">
          <input class="field" name="url" defaultValue={request.url} required spellcheck={false} />
        </Field>
      </div>
      <Field label="Headers">
        <textarea
          class="field"
          name="headers"
          rows={Math.min(8, headerLines.length + 1)}
          defaultValue={headerLines.join("\n")}
          spellcheck={false}
        />
      </Field>
      <Editor
        language="json"
        label="Body"
        value={body.value}
        onChange={(text) => body.value = text}
      />
      <ProblemNote problem={sending.problem.value} />
      <div class="hstack">
        <p class="grow muted small">
          The answer appears in the list. A line with <code>[masked]</code>{" "}
          is sent with the agent's credentials. Delete it to send none.
        </p>
        <button type="button" class="button" onClick={close}>Close</button>
        <button type="submit" class="button primary" disabled={sending.busy.value}>
          {sending.busy.value ? "Waiting for the answer…" : "Send"}
        </button>
      </div>
    </form>
  );
}

function parseHeaders(text: string): Record<string, string> {
  const lines = text.split("\n").map((line) => line.trim()).filter(Boolean);
  return Object.fromEntries(lines.map((line) => {
    const [, name, value] = /^([\w!#$%&'*+.^`|~-]+)\s*:\s*(.*)$/.exec(line) ?? [];
    if (!name) throw new Error(`Cannot read "${line}" as a header: write it like name: value`);
    return [name.toLowerCase(), value];
  }));
}
