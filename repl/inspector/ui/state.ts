/** What this tab is looking at. */
import { computed, effect, type Signal, signal } from "../../../lib/deps/preact.ts";
import { topic } from "./feed.ts";

/** The tabs of the middle pane. Traffic is one only where it has no room for a pane of its own. */
export type Tab = "chat" | "card" | "tasks" | "tests" | "connection" | "traffic";

const remembered = new Map<string, Signal>();

/** A signal that survives a reload. The same key gives the same signal. Keep no secret in it. */
export function persistent<T>(key: string, initial: T): Signal<T> {
  if (!remembered.has(key)) {
    const value = signal(JSON.parse(sessionStorage.getItem(key) ?? "null") ?? initial);
    effect(() => {
      const json = JSON.stringify(value.value ?? null);
      try {
        sessionStorage.setItem(key, json);
      } catch {
        // The storage is full. The value still lasts as long as the page.
      }
    });
    remembered.set(key, value);
  }
  return remembered.get(key)!;
}

/** What the server allows. Nothing that reads it is shown before the feed has loaded. */
export const features = computed(() => topic("features").value.get("all")!);

/** Every agent, the oldest first. */
export const agents = computed(() => [...topic("agents").value.values()]);

/** The taps that are running, oldest first. */
export const taps = computed(() => [...topic("taps").value.values()]);

/** What the middle pane shows: an agent's id, or one of the pages that need no agent. */
export const selection = persistent<string | "add" | "editor" | "taps">("selection", "");

/** The selected agent. */
export const agent = computed(() => {
  if (["add", "editor", "taps"].includes(selection.value)) return undefined;
  return topic("agents").value.get(selection.value) ?? agents.value.at(-1);
});

/** The open tab. */
export const tab = persistent<Tab>("tab", "chat");

const wideQuery = matchMedia("(min-width: 1080px)");
/** Whether the traffic has room beside the middle pane. */
export const wide = signal(wideQuery.matches);
wideQuery.addEventListener("change", ({ matches }) => wide.value = matches);

/** Whether the traffic pane is open, where it has room. */
export const trafficOpen = persistent("traffic-open", true);

/** The number of the exchange that the traffic pane shows. */
export const shownExchange = persistent<number | undefined>("exchange", undefined);

/** Reveals the traffic pane, with an exchange selected. */
export function showExchange(id: number): void {
  shownExchange.value = id;
  if (wide.value) trafficOpen.value = true;
  else tab.value = "traffic";
}

/** The id of the task that the Tasks tab shows for an agent, in place of its list. */
export function shownTask(agentId: string): Signal<string | undefined> {
  return persistent<string | undefined>(`${agentId}/task`, undefined);
}

/** Opens the Tasks tab on one of the selected agent's tasks. */
export function showTask(taskId: string): void {
  shownTask(agent.value!.id).value = taskId;
  tab.value = "tasks";
}
