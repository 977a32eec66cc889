/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useSignal, type VNode } from "../../../../lib/deps/preact.ts";
import type { AgentView, TurnView } from "../../topics.ts";
import { api, useAction } from "../api.ts";
import { topic } from "../feed.ts";
import { ProblemNote } from "../widgets/problem_note.tsx";
import { shortId, timeOf } from "../words.ts";
import { Composer } from "./composer.tsx";
import { draftOf } from "./draft.ts";
import { Examples } from "./examples.tsx";
import { Turn } from "./turn.tsx";

/** How many turns, and how much text, are drawn at once. More would hold up the page. */
const [TURNS_AT_ONCE, TEXT_AT_ONCE] = [30, 60_000];

/** What has been said to an agent, and the box for the next message. Files may be dropped on it. */
export function ChatPane({ agent }: { agent: AgentView }): VNode {
  const turns = [...topic("turns").value.values()].filter((turn) => turn.agent === agent.id);
  const hovering = useSignal(false);
  const { files } = draftOf(agent);
  /** The latest of the turns that are folded away. */
  const folded = useSignal(turns[foldBefore(turns) - 1]?.id);
  const start = turns.findIndex(({ id }) => id === folded.value) + 1;
  const unfold = (): unknown => folded.value = turns[foldBefore(turns.slice(0, start)) - 1]?.id;

  function drag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    hovering.value = event.type === "dragover";
    if (event.type === "drop") files.value = [...files.value, ...event.dataTransfer.files];
  }

  let contextId: string | undefined;
  const rows = turns.slice(start).flatMap((turn) => {
    const begins = turn.contextId !== undefined && turn.contextId !== contextId;
    contextId = turn.contextId ?? contextId;
    const row = <Turn key={turn.id} agent={agent} turn={turn} />;
    return begins ? [<Divider key={`${turn.id}/context`} agent={agent} turn={turn} />, row] : row;
  });

  return (
    <div
      class={hovering.value ? "chat dropping" : "chat"}
      onDragOver={drag}
      onDragLeave={drag}
      onDrop={drag}
    >
      {turns.length === 0
        ? <Introduction agent={agent} />
        : (
          <div class="transcript" role="log" aria-label="Conversation" tabIndex={0}>
            <div>
              {start > 0 && (
                <button type="button" class="button" onClick={unfold}>Show earlier messages</button>
              )}
              {rows}
            </div>
          </div>
        )}
      <Composer agent={agent} turns={turns} />
    </div>
  );
}

/** The index from which the turns can be drawn at once. */
function foldBefore(turns: TurnView[]): number {
  let [start, length] = [turns.length, 0];
  while (start > 0 && turns.length - start < TURNS_AT_ONCE && length < TEXT_AT_ONCE) {
    length += JSON.stringify(turns[--start]).length;
  }
  return start;
}

function Introduction({ agent }: { agent: AgentView }): VNode {
  return (
    <div class="scroll empty introduction">
      <b>{agent.name}</b>
      <p>{agent.description || "Send a message to begin."}</p>
      <Examples agent={agent} examples={agent.examples} />
    </div>
  );
}

/** Marks where a conversation begins, and lets the user go back to it. */
function Divider({ agent, turn }: { agent: AgentView; turn: TurnView }): VNode {
  const action = useAction();
  const { contextId, startedAt } = turn;
  const resume = (): unknown =>
    action.run(() =>
      api.chat[":id"].context.$put({ param: { id: agent.id }, json: { contextId } })
    );
  return (
    <>
      <p class="divider small muted">
        <span title={contextId}>Conversation {shortId(contextId!)} · {timeOf(startedAt)}</span>
        {contextId !== agent.contextId && (
          <button type="button" class="link" onClick={resume}>Continue</button>
        )}
      </p>
      <ProblemNote problem={action.problem.value} />
    </>
  );
}
