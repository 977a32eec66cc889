/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { effect, type VNode } from "../../../../lib/deps/preact.ts";
import { describeEndpoint } from "../../../../lib/protocol/endpoint.ts";
import type { AgentView } from "../../topics.ts";
import {
  agent,
  agents,
  features,
  persistent,
  selection,
  tab,
  taps,
  trafficOpen,
  wide,
} from "../state.ts";
import { Icon, IconButton, type IconName } from "../widgets/icon.tsx";

/** The colours that the user chose, in place of the system's. */
const theme = persistent<"" | "light" | "dark">("theme", "");
effect(() => void (document.documentElement.style.colorScheme = theme.value));

/** The colour and the words for each state but a healthy one. */
const STATES = {
  connecting: ["busy pulse", "Connecting…"],
  failed: ["bad", "Not connected"],
  unreachable: ["bad", "Not answering"],
  unauthorized: ["warn", "Needs credentials"],
};

/** The list of agents, and the pages that need none. */
export function Sidebar(): VNode {
  const page = agent.value
    ? undefined
    : ["editor", "taps"].find((id) => id === selection.value) ?? "add";
  return (
    <nav class="sidebar" aria-label="Agents">
      <div class="top-bar">
        <h1>
          <span class="brand">a2ash</span> <span class="muted">inspector</span>
        </h1>
        <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
        {wide.value && (
          <IconButton
            icon="pane"
            label="Show the traffic"
            pressed={trafficOpen.value}
            onClick={() => trafficOpen.value = !trafficOpen.value}
          />
        )}
      </div>
      <ul>
        {agents.value.map((each) => <AgentRow key={each.id} view={each} />)}
        {taps.value.map(({ id, name }) => (
          <PageRow key={id} id="taps" icon="tap" label={`${name} (tap)`} />
        ))}
        <PageRow id="add" icon="add" label="Add agent" open={page} />
        {features.value.ports && <PageRow id="taps" icon="tap" label="Tap an agent" open={page} />}
        <PageRow id="editor" icon="card" label="Check a card" open={page} />
        {!wide.value && page && (
          <li>
            <button type="button" onClick={() => tab.value = "traffic"}>
              <Icon name="pane" />
              <span class="page-name">Traffic</span>
            </button>
          </li>
        )}
      </ul>
    </nav>
  );
}

function AgentRow({ view }: { view: AgentView }): VNode {
  const { id, name, address, status, trouble, endpoint, credentials } = view;
  const state = status === "ready" ? trouble : status;
  const [tone, detail] = state ? STATES[state] : ["good", describeEndpoint(endpoint!)];
  return (
    <li>
      <button
        type="button"
        class="agent-row"
        title={address}
        aria-current={agent.value?.id === id}
        onClick={() => selection.value = id}
      >
        <span class={`dot ${tone}`} />
        <b class="clipped">{name}</b>
        {credentials.length > 0 && <Icon name="lock" />}
        <span class="clipped small muted">{detail}</span>
      </button>
    </li>
  );
}

interface PageRowProps {
  id: string;
  icon: IconName;
  label: string;
  open?: string;
}

function PageRow({ id, icon, label, open }: PageRowProps): VNode {
  function show(): void {
    selection.value = id;
    if (tab.value === "traffic") tab.value = "chat";
  }
  return (
    <li>
      <button type="button" title={label} aria-current={open === id} onClick={show}>
        <Icon name={icon} />
        <span class="page-name clipped">{label}</span>
      </button>
    </li>
  );
}

function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  theme.value = (theme.value || system) === "dark" ? "light" : "dark";
}
