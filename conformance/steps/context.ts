import type { Result } from "../../lib/client/result.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import type { Deadline } from "../../lib/net/deadline.ts";
import type { Fixture } from "../runner/fixtures.ts";
import type { Location } from "../loader/source.ts";
import { valueAt } from "../assertions/paths.ts";
import type { ScenarioScope } from "../loader/types.ts";
import { fail, show } from "../assertions/check.ts";
import type { BindingState } from "../runner/binding_state.ts";
import { expand, type Scope } from "../assertions/variables.ts";

/** The rest of a step, which waits until the others have run if the step is in the background. */
export type Finish = () => Promise<void>;

/** It ends in characters of two, three and four bytes, so that a wrong encoding shows. */
const PROMPT = "Hello. This is an automated test of the protocol; please reply briefly. [é✓𝄞]";

/** What the steps of one run of a test share. */
export class StepContext {
  readonly target: BindingState;
  /** Aborted when the test ends, which hangs up on whatever it has left open. */
  readonly lifetime: Deadline;
  readonly exchanges: Exchange[] = [];
  readonly scope: Scope;
  /** The result of the last `send` step, which the next one follows on from. */
  last?: Result;
  /** Steps, fixtures, and what `send` steps have captured. */
  readonly #names = new Map<string, unknown>();
  /** What ACTS steps have captured, under their bare names. In ACTS these hide no variable. */
  readonly #captures = new Map<string, unknown>();

  constructor(target: BindingState, library: ScenarioScope, lifetime: Deadline) {
    const { run: { agent, options, webhooks }, endpoint } = target;
    const { found, named } = agent.connection.site;
    this.target = target;
    this.lifetime = lifetime;
    const supplied = {
      baseUrl: (named[0]?.href ?? endpoint.url).replace(/\/?(\.well-known\/.*|\?.*)?$/, ""),
      specVersion: endpoint.version,
      webhookUrl: webhooks.url,
      ...options.prompt !== undefined && { prompt: options.prompt },
    };
    const defaults = {
      prompt: PROMPT,
      card: endpoint.version === "1.0" && found ? found.json : agent.card,
      transport: endpoint.binding,
      interfaceUrl: endpoint.url,
      // A raw step's path takes the tenant as its first segment, and its params as a member.
      tenant: endpoint.tenant ?? "",
      insufficientAuthToken: "itk-insufficient-token",
      otherUserTaskId: "00000000-0000-0000-0000-0000000000ff",
    };
    const [given, own, fallback] = [options.variables ?? {}, supplied, defaults]
      .map((values) => new Map(Object.entries(values)));
    this.scope = [this.#names, given, own, library.variables, this.#captures, fallback];
  }

  /** A part of a step with its references replaced. */
  expand<T>(value: T, place: Location): T {
    return expand(value, this.scope, place);
  }

  /** Gives a value a name. */
  name(name: string, value: unknown): void {
    this.#names.set(name, value);
  }

  /** Moves an exchange to the end of the list, which is where a failure's own is looked for. */
  putLast(exchange?: Exchange): void {
    const index = this.exchanges.indexOf(exchange!);
    if (index >= 0) this.exchanges.push(...this.exchanges.splice(index, 1));
  }

  /** Makes a fixture known by its name. */
  provide(name: string, { values, exchanges }: Fixture): void {
    this.name(name, values);
    this.exchanges.push(...exchanges.filter((exchange) => !this.exchanges.includes(exchange)));
  }

  /** Takes what a step captures from its response, and fails if something is not there. */
  capture(
    step: { id: string; capture?: Record<string, string> },
    answer: { response: unknown },
    place: Location,
  ): void {
    const values = Object.entries(step.capture ?? {}).map(([name, path]) => {
      const value = valueAt(answer.response, path);
      if (value !== undefined) return [name, value] as const;
      fail(place.at("capture", name), "got nothing to capture", { actual: show(answer.response) });
    });
    const bare = "send" in step ? this.#names : this.#captures;
    for (const [name, value] of values) bare.set(name, value);
    this.name(step.id, { ...answer, ...Object.fromEntries(values) });
  }
}
