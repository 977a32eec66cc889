/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useRef, type VNode } from "../../../../lib/deps/preact.ts";
import { formatSize } from "../../../../lib/protocol/units.ts";
import type { AgentView, TurnView } from "../../topics.ts";
import { api, useAction } from "../api.ts";
import { features, tab } from "../state.ts";
import { testsKind } from "../tests/pane.tsx";
import { wantsConversation } from "../tests/scenario_form.tsx";
import { useFocus } from "../widgets/controls.tsx";
import { submitting } from "../widgets/forms.ts";
import { Editor } from "../widgets/editor.tsx";
import { Icon, IconButton } from "../widgets/icon.tsx";
import { ProblemNote } from "../widgets/problem_note.tsx";
import { shortId } from "../words.ts";
import {
  type Delivery,
  type Draft,
  draftOf,
  type Extra,
  EXTRAS,
  focusComposer,
  send,
} from "./draft.ts";

interface Props {
  agent: AgentView;
  turns: TurnView[];
}

/** The box for the next message, with its files, its JSON and the way to send it. */
export function Composer({ agent, turns }: Props): VNode {
  const draft = draftOf(agent);
  const { text, extras, raw, setAside, files } = draft;
  const action = useAction();
  const picker = useRef<HTMLInputElement>(null);
  const isRaw = raw.value !== undefined;
  const sentRaw = useRef<string | undefined>(undefined);

  const submit = submitting(async () => {
    if (isRaw) {
      const request = raw.value;
      if (await action.run(() => send(agent, { raw: request }))) sentRaw.current = request;
      return;
    }
    const content = { ...extras.value, text: text.value, files: files.value };
    if (!content.text.trim() && content.files.length === 0 && !content.data?.trim()) return;
    text.value = "";
    if (!await action.run(() => send(agent, content))) {
      return void (text.value = content.text + text.value);
    }
    // Metadata usually goes with every message, so it stays. So does what was added meanwhile.
    if (extras.value.data === content.data) extras.value = { ...extras.value, data: undefined };
    files.value = files.value.filter((file) => !content.files.includes(file));
    focusComposer();
  });

  function toggle(...names: Extra[]): void {
    const isOn = names.some((name) => extras.value[name] !== undefined);
    for (const name of names) {
      const [shown, hidden] = [extras.value[name], setAside.value[name]];
      extras.value = { ...extras.value, [name]: isOn ? undefined : hidden ?? "" };
      setAside.value = { ...setAside.value, [name]: shown };
    }
  }

  /** A request that was not edited, or has been sent, gives way to one made from the message. */
  function toggleRaw(): void {
    const [shown, hidden, fresh] = [raw.value, setAside.value.raw, template(agent, text.value)];
    const isUnsentWork = shown !== fresh && shown !== sentRaw.current;
    raw.value = isRaw ? undefined : hidden || fresh;
    setAside.value = { ...setAside.value, raw: isUnsentWork ? shown : undefined };
  }

  const toggler = (label: string, pressed: boolean, onClick: () => unknown): VNode => (
    <button type="button" class="button quiet" aria-pressed={pressed} onClick={onClick}>
      {label}
    </button>
  );

  return (
    <form class="composer" aria-label="New message" aria-busy={action.busy.value} onSubmit={submit}>
      <Context agent={agent} turns={turns} />
      <ProblemNote problem={action.problem.value} />
      <div class="box">
        {isRaw
          ? (
            <Editor
              language="json"
              label="Raw request"
              focused
              value={raw.value!}
              onChange={(value) => raw.value = value}
            />
          )
          : <Fields agent={agent} draft={draft} />}
        <div class="hstack close">
          {!isRaw && (
            <>
              <IconButton
                icon="attach"
                label="Attach files"
                onClick={() => picker.current!.click()}
              />
              {toggler("Data", extras.value.data !== undefined, () =>
                toggle("data"))}
              {toggler(
                "Metadata",
                extras.value.metadata !== undefined,
                () =>
                  toggle("messageMetadata", "metadata"),
              )}
            </>
          )}
          {toggler("Raw", isRaw, toggleRaw)}
          <span class="grow" />
          <DeliveryPicker agent={agent} draft={draft} />
          <button type="submit" class="button primary" title={isRaw ? "Ctrl-Enter" : "Enter"}>
            Send
          </button>
        </div>
      </div>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          files.value = [...files.value, ...currentTarget.files!];
          currentTarget.value = "";
        }}
      />
    </form>
  );
}

function Fields({ agent, draft }: { agent: AgentView; draft: Draft }): VNode {
  const { text, extras, files } = draft;
  const box = useFocus<HTMLTextAreaElement>();

  function submitOnEnter(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    box.current!.form!.requestSubmit();
  }

  function pasteFiles(event: ClipboardEvent): void {
    const pasted = [...event.clipboardData?.files ?? []];
    if (pasted.length === 0) return;
    // Office programs offer copied text as a picture too.
    if (event.clipboardData!.types.includes("text/plain") && pasted[0].name === "image.png") return;
    event.preventDefault();
    files.value = [...files.value, ...pasted];
  }

  return (
    <>
      <textarea
        ref={box}
        rows={1}
        aria-label="Message"
        placeholder={`${agent.waitingTaskId ? "Answer" : "Message"} ${agent.name}`}
        value={text.value}
        onInput={({ currentTarget }) => text.value = currentTarget.value}
        onKeyDown={submitOnEnter}
        onPaste={pasteFiles}
      />
      {files.value.length > 0 && (
        <ul class="hstack">
          {files.value.map((file, index) => (
            <li key={index} class="file">
              <Icon name="file" />
              <span class="clipped">{file.name}</span>
              <span class="small muted">{formatSize(file.size)}</span>
              <IconButton
                icon="close"
                label={`Remove ${file.name}`}
                onClick={() => files.value = files.value.toSpliced(index, 1)}
              />
            </li>
          ))}
        </ul>
      )}
      <div class="fields">
        {(Object.keys(EXTRAS) as Extra[]).filter((name) => extras.value[name] !== undefined)
          .map((name) => (
            <div key={name} class="labelled">
              <span class="small muted">{EXTRAS[name]}</span>
              <Editor
                language="json"
                label={EXTRAS[name]}
                focused
                placeholder='{ "key": "value" }'
                value={extras.value[name]!}
                onChange={(value) => extras.value = { ...extras.value, [name]: value }}
              />
            </div>
          ))}
      </div>
    </>
  );
}

function DeliveryPicker({ agent, draft: { delivery } }: { agent: AgentView; draft: Draft }): VNode {
  return (
    <select
      class="field"
      aria-label="How to get the answer"
      value={delivery.value}
      onChange={({ currentTarget }) => delivery.value = currentTarget.value as Delivery}
    >
      <option value="stream">{agent.canStream ? "Stream" : "Poll"}</option>
      <option value="wait">Wait</option>
      <option value="async">Don't wait</option>
      {agent.canPush && features.value.webhookUrl && <option value="push">Push</option>}
    </select>
  );
}

/** Says what the next message continues. */
function Context({ agent: { id, contextId, waitingTaskId }, turns }: Props): VNode | null {
  const action = useAction();
  const routes = api.chat[":id"];
  if (!contextId && !waitingTaskId && turns.length === 0) return null;
  function run(work: () => Promise<unknown>): void {
    action.run(work);
    focusComposer();
  }
  return (
    <>
      <div class="hstack close small muted">
        <span class="grow clipped">
          {waitingTaskId
            ? `Answers task ${shortId(waitingTaskId)}`
            : contextId
            ? `In conversation ${shortId(contextId)}`
            : "Starts a new conversation"}
        </span>
        {(contextId || waitingTaskId) && (
          <button
            type="button"
            class="button quiet"
            onClick={() => run(() => routes.context.$put({ param: { id }, json: {} }))}
          >
            New conversation
          </button>
        )}
        {turns.length > 0 && (
          <button type="button" class="button quiet" onClick={saveAsTest}>Save as test</button>
        )}
        <button
          type="button"
          class="button quiet"
          onClick={() => run(() => routes.turns.$delete({ param: { id } }))}
        >
          Clear
        </button>
      </div>
      <ProblemNote problem={action.problem.value} />
    </>
  );
}

function saveAsTest(): void {
  testsKind.value = "scenarios";
  wantsConversation.value = true;
  tab.value = "tests";
}

/** The request that the text would be sent in. A new `messageId` is added unless it has one. */
function template({ contextId, waitingTaskId: taskId }: AgentView, text: string): string {
  const message = { role: "ROLE_USER", contextId, taskId, parts: [{ text }] };
  return JSON.stringify({ message, configuration: {}, metadata: {} }, null, 2);
}
