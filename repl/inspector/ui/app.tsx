/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { VNode } from "../../../lib/deps/preact.ts";
import { splitter } from "../../../lib/view/browser/splitter.ts";
import { AddAgent } from "./agents/add_agent.tsx";
import { Sidebar } from "./agents/sidebar.tsx";
import { CardEditor } from "./card/card_editor.tsx";
import { loaded, outage } from "./feed.ts";
import { agent, features, persistent, selection, tab, trafficOpen, wide } from "./state.ts";
import { AgentTabs } from "./tabs.tsx";
import { TapPage } from "./taps/tap_page.tsx";
import { TrafficPane } from "./traffic/pane.tsx";

/** The whole page: the agents, the selected one's tabs, and the traffic. */
export function App(): VNode {
  const beside = wide.value && trafficOpen.value;
  return (
    <>
      {outage.value && (
        <p class="outage" role="alert">
          <b>{outage.value.message}.</b> What you see may be out of date. Trying again…
        </p>
      )}
      {loaded.value && <SessionEnded />}
      {loaded.value && (
        <div class="app">
          <Sidebar />
          <main>
            <Middle />
          </main>
          {beside && (
            <aside aria-label="Traffic" ref={addSplitter}>
              <TrafficPane />
            </aside>
          )}
        </div>
      )}
    </>
  );
}

/** Says why the agents have gone, once a hosted server has given this tab another session. */
function SessionEnded(): VNode | null {
  const { session } = features.value;
  const known = persistent("session", session);
  if (!session || !known.value || known.value === session) return null;
  return (
    <p class="outage" role="alert">
      <b>Your session has ended,</b>{" "}
      and its agents, credentials and traffic are gone. This is a new one.{" "}
      <button type="button" class="link" onClick={() => known.value = session}>Dismiss</button>
    </p>
  );
}

function addSplitter(pane: HTMLElement | null): void {
  pane?.append(splitter(document.body, "Width of the traffic pane"));
}

function Middle(): VNode {
  if (agent.value) return <AgentTabs key={agent.value.id} agent={agent.value} />;
  if (!wide.value && tab.value === "traffic") return <TrafficPane />;
  if (selection.value === "taps" && features.value.ports) return <TapPage />;
  return selection.value === "editor" ? <CardEditor /> : <AddAgent />;
}
