/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useEffect, type VNode } from "../../../lib/deps/preact.ts";
import type { AgentView } from "../topics.ts";
import { ConnectionPane } from "./agents/connection_pane.tsx";
import { InterfacePicker } from "./agents/interface_picker.tsx";
import { CardPane } from "./card/pane.tsx";
import { ChatPane } from "./chat/pane.tsx";
import { type Tab, tab, wide } from "./state.ts";
import { TasksPane } from "./tasks/pane.tsx";
import { TestsPane } from "./tests/pane.tsx";
import { TrafficPane } from "./traffic/pane.tsx";
import { FaultCount } from "./widgets/findings.tsx";

interface TabEntry {
  label: string;
  Pane(props: { agent: AgentView }): VNode;
  shown(agent: AgentView): boolean;
}

const isReady = ({ status }: AgentView): boolean => status === "ready";

const TABS: Record<Tab, TabEntry> = {
  chat: { label: "Chat", Pane: ChatPane, shown: isReady },
  card: { label: "Card", Pane: CardPane, shown: ({ hasCard }) => hasCard },
  tasks: { label: "Tasks", Pane: TasksPane, shown: isReady },
  tests: { label: "Tests", Pane: TestsPane, shown: isReady },
  connection: { label: "Connection", Pane: ConnectionPane, shown: () => true },
  traffic: { label: "Traffic", Pane: TrafficPane, shown: () => !wide.value },
};

/** The middle pane for an agent. One that is not connected opens on its Connection tab. */
export function AgentTabs({ agent }: { agent: AgentView }): VNode {
  const names = (Object.keys(TABS) as Tab[]).filter((name) => TABS[name].shown(agent));
  const open = names.includes(tab.value) ? tab.value : isReady(agent) ? "chat" : "connection";
  const { Pane } = TABS[open];
  useEffect(() => {
    document.title = `${agent.name} · a2ash`;
    return () => void (document.title = "a2ash inspector");
  }, [agent.name]);

  function move({ key }: KeyboardEvent): void {
    const at = names.indexOf(open);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % names.length, Home: 0, End: -1 }[key];
    if (to === undefined) return;
    tab.value = names.at(to)!;
    document.getElementById(`tab-${tab.value}`)!.focus();
  }

  return (
    <>
      <div class="top-bar tab-bar">
        <h2 class="unseen">{agent.name}</h2>
        <div role="tablist" aria-label={agent.name} onKeyDown={move}>
          {names.map((name) => (
            <button
              key={name}
              type="button"
              role="tab"
              id={`tab-${name}`}
              aria-selected={name === open}
              tabIndex={name === open ? 0 : -1}
              onClick={() => tab.value = name}
            >
              {TABS[name].label}
              {name === "card" && <FaultCount {...agent.faults} />}
            </button>
          ))}
        </div>
        {isReady(agent) && <InterfacePicker agent={agent} />}
      </div>
      <div class="pane" role="tabpanel" aria-labelledby={`tab-${open}`}>
        <Pane agent={agent} />
      </div>
    </>
  );
}
