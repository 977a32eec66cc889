import type { Result } from "../../lib/client/result.ts";
import type { Doubt } from "./tool_reporting.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import type { Deadline } from "../../lib/net/deadline.ts";
import type { Fixture } from "../runner/fixtures.ts";
import { interfacesBeside } from "../runner/preconditions.ts";
import type { Location } from "../loader/source.ts";
import { valueAt } from "../assertions/paths.ts";
import type { ScenarioScope } from "../loader/types.ts";
import { fail, show } from "../assertions/check.ts";
import type { BindingState } from "../runner/binding_state.ts";
import { environmentOf, expand, fileVariables, type Scope } from "../assertions/variables.ts";
import type { CallTimer } from "../runner/trials/call_timer.ts";
import type { Answer } from "../results.ts";

/**
 * The second half of a step: it waits for the answer and checks it. For a step in the background,
 * it is called after the last step.
 */
export type Finish = () => Promise<void>;

/**
 * The default `{{prompt}}`. It ends in characters that take two, three and four bytes in UTF-8, so
 * that an agent with a wrong encoding is noticed.
 */
const PROMPT = "Hello. This is an automated test of the protocol; please reply briefly. [é✓𝄞]";

/** What the steps of one run of a test share. */
export class StepContext {
  readonly target: BindingState;
  /** Aborted when the test ends, which closes every request and stream that is still open. */
  readonly lifetime: Deadline;
  readonly exchanges: Exchange[] = [];
  /** The timer of each step that has begun to call the agent, by the step's id. */
  readonly timers: Map<string, CallTimer> = new Map();
  /** What each `send` step got, by the step's id, if the run keeps answers. */
  readonly answers: Map<string, Answer> = new Map();
  readonly scope: Scope;
  /** Whether the steps are a2ash's own: the built-in suite, or a standard fixture. */
  readonly builtIn: boolean;
  /** The result of the last `send` step, whose conversation the next one continues. */
  last?: Result;
  /** Whether the test has waited out a rate limit after some call, or a fixture's, was served. */
  pausedMidway = false;
  /** The checks that hold only if the agent turns out to report its tools. */
  readonly doubts: Doubt[] = [];
  /** The answers of steps, the values of fixtures, and the captures of `send` steps, by name. */
  readonly #names = new Map<string, unknown>();
  /** The captures of ACTS steps, by name alone. ACTS lets a variable of the same name win. */
  readonly #captures = new Map<string, unknown>();

  constructor(target: BindingState, library: ScenarioScope, lifetime: Deadline, builtIn: boolean) {
    const { run: { agent, options, webhooks }, endpoint } = target;
    const { found, named } = agent.connection.site;
    this.target = target;
    this.lifetime = lifetime;
    this.builtIn = builtIn;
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
      ...builtIn && { cardAtThisUrl: interfacesBeside(endpoint, agent) },
      // For raw steps, which must put the tenant into their path or params themselves.
      tenant: endpoint.tenant ?? "",
      insufficientAuthToken: "itk-insufficient-token",
      otherUserTaskId: "00000000-0000-0000-0000-0000000000ff",
    };
    const [given, own, fallback] = [options.variables ?? {}, supplied, defaults]
      .map((values) => new Map(Object.entries(values)));
    const environment = environmentOf(agent.session);
    const declared = fileVariables(library.variables, () => this.scope);
    this.scope = [this.#names, given, own, declared, this.#captures, fallback, environment];
  }

  /** A part of a step with its references replaced. */
  expand<T>(value: T, place: Location): T {
    const { limits } = this.target.run.agent.session;
    return expand(value, this.scope, place, limits.ceiling && limits.responseSize);
  }

  /** Makes a value available to later steps as `{{name}}`. */
  name(name: string, value: unknown): void {
    this.#names.set(name, value);
  }

  /** Moves an exchange to the end of the list. Reports show the last one as a failure's cause. */
  putLast(exchange?: Exchange): void {
    const index = this.exchanges.indexOf(exchange!);
    if (index >= 0) this.exchanges.push(...this.exchanges.splice(index, 1));
  }

  /**
   * Makes a fixture's values available as `{{name.member}}`, and adds its exchanges to the test's.
   */
  provide(name: string, { values, exchanges }: Fixture): void {
    this.name(name, values);
    this.exchanges.push(...exchanges.filter((exchange) => !this.exchanges.includes(exchange)));
  }

  /** Stores the values that a step captures from its response. Fails if one is missing. */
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
