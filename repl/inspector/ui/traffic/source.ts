/** Connects the shared traffic components to the server. */
import { type Child, copyButton, h } from "../../../../lib/view/browser/dom.ts";
import type { ExchangeRow, TrafficSource } from "../../../../lib/view/browser/traffic/data.ts";
import { signal } from "../../../../lib/deps/preact.ts";
import type { Problem } from "../../topics.ts";
import { api, problemOf } from "../api.ts";

const routes = api.traffic[":set"];

/** The exchange whose request is being edited, and the set that it is in. */
export const editing = signal<{ set: string; id: number }>();

/** Reads one of the server's sets of exchanges. */
export function serverSource(set: string): TrafficSource {
  const exchange = routes.exchanges[":exchange"];
  return {
    detail: async (id) => await (await exchange.$get({ param: paramOf(set, id) })).json(),
    async events(id, first, end) {
      const query = { first: String(first), end: String(end) };
      return await (await exchange.events.$get({ param: paramOf(set, id), query })).json();
    },
    async wholeBody(id, part) {
      const query = { part: String(part) };
      return (await (await exchange.body.$get({ param: paramOf(set, id), query })).json()).text;
    },
    search: async (text) =>
      await (await routes.search.$get({ param: { set }, query: { text } })).json() as [number][],
  };
}

/** The route parameters that name an exchange. */
export function paramOf(set: string, id: number): { set: string; exchange: string } {
  return { set, exchange: String(id) };
}

/** The buttons in an exchange's panel. A push came from the agent, so it has none. */
export function exchangeActions(
  set: string,
  { id, kind, binding }: ExchangeRow,
  onProblem: (problem: Problem | undefined) => void,
): Child {
  async function curl(): Promise<string | undefined> {
    onProblem(undefined);
    return await routes.exchanges[":exchange"].curl.$get({ param: paramOf(set, id) })
      .then(async (response) => (await response.json()).command)
      .catch((error) => void onProblem(problemOf(error)));
  }
  const onclick = (): void => void (editing.value = { set, id });
  return kind !== "push" && [
    /^(HTTP|JSON-RPC)/.test(binding) && copyButton("Copy as curl", curl, "curl"),
    h("button", { type: "button", className: "button quiet", onclick }, "Edit and resend"),
  ];
}
