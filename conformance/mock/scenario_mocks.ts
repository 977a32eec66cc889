/** The `mocks` of a test: reading them with the scenario, and running them for the test. */

import { A2ashError, messageOf } from "../../lib/protocol/error.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import { StepEnd } from "../assertions/check.ts";
import type { Location } from "../loader/source.ts";
import type { StepOf } from "../loader/step_schema.ts";
import type { ScenarioMock } from "../loader/types.ts";
import type { StepContext } from "../steps/context.ts";
import { Inbox, runReceived } from "../steps/received.ts";
import { openMock } from "./mock.ts";
import { scriptOf } from "./script.ts";

/** For each port, what the next mock on it must wait for. Runs in one process share this. */
const portQueues = new Map<number, Promise<void>>();

/** Waits until no other test in this process has a mock on a port, and holds it until disposal. */
async function holdPort(port: number): Promise<Disposable> {
  const earlier = portQueues.get(port);
  const { promise, resolve } = Promise.withResolvers<void>();
  portQueues.set(port, promise);
  await earlier;
  return {
    [Symbol.dispose]() {
      if (portQueues.get(port) === promise) portQueues.delete(port);
      resolve();
    },
  };
}

function errorAt(place: Location, message: string, hint?: string): StepEnd {
  return new StepEnd("error", { message, hint, position: place.position() });
}

/** The mocks of one run of a test. */
export class TestMocks implements AsyncDisposable {
  /** Ends the test, for the first message that a mock could not answer. */
  failure?: StepEnd;
  readonly #context: StepContext;
  readonly #inboxes = new Map<string, Inbox>();
  readonly #exchanges: Exchange[] = [];
  readonly #running = new AsyncDisposableStack();

  constructor(context: StepContext) {
    this.#context = context;
  }

  /**
   * Starts mocks, and makes their addresses available as `{{mocks.NAME.url}}`.
   *
   * @throws {StepEnd} An error, if one cannot be started.
   */
  async start(mocks: readonly ScenarioMock[]): Promise<void> {
    const context = this.#context;
    const { session } = context.target.run.agent;
    const names = new Set<string>();
    this.#running.defer(session.log.on(({ type, exchange }) => {
      const isOurs = exchange.via === "mock" && names.has(exchange.agent!);
      if (type === "request" && isOurs) this.#exchanges.push(exchange);
    }));
    const ports = mocks.map((mock) => this.#portOf(mock));
    // Taking the ports in order keeps two tests from each waiting for the other's.
    for (const port of [...new Set(ports)].filter(Boolean).sort((a, b) => a - b)) {
      this.#running.use(await holdPort(port));
    }

    const addresses: Record<string, { url: string }> = {};
    context.name("mocks", addresses);
    for (const [index, entry] of mocks.entries()) {
      const { name, text: { host: hostname, file }, place } = entry;
      const inbox = new Inbox();
      try {
        session.require("ports", "start a mock");
        const script = await scriptOf(entry);
        // A mock file also runs without a scenario, so it has no references.
        const replies = file ? script.replies : context.expand(script.replies, place.at("replies"));
        const mock = await openMock({ ...script, replies }, session, {
          name,
          hostname,
          port: ports[index],
          onReceived: (message) => inbox.add(message),
          onMiss: ({ problem, nearest }, position) =>
            this.failure ??= new StepEnd(nearest?.isAtFault ? "error" : "fail", {
              message: problem,
              hint: nearest &&
                `${nearest.isAtFault ? "" : "this is the nearest reply: "}${nearest.reason}`,
              position: position ?? place.position(),
            }),
        });
        this.#running.use(mock);
        this.#inboxes.set(name, inbox);
        names.add(mock.name);
        addresses[name] = { url: mock.url };
      } catch (error) {
        if (!(error instanceof A2ashError)) throw error;
        const isTaken = /port is in use/.test(error.message);
        const hint = isTaken ? "stop what is on that port, such as the real agent" : error.hint;
        throw errorAt(isTaken ? place.at("port") : place, messageOf(error), hint);
      }
    }
  }

  /** Forgets the messages so far, which were for fixtures and not for the test's own steps. */
  forgetMessages(): void {
    for (const inbox of this.#inboxes.values()) inbox.clear();
  }

  /** Runs a `received` step. */
  check(step: StepOf<"received"> & { id: string }, place: Location): Promise<void> {
    return runReceived(step, this.#inboxes.get(step.received.by)!, this.#context, place);
  }

  /** Stops the mocks, and adds their calls to the test's. */
  async [Symbol.asyncDispose](): Promise<void> {
    await this.#running.disposeAsync();
    // A report shows the test's last exchange as the cause of a failure, so these go first.
    this.#context.exchanges.unshift(...this.#exchanges.splice(0));
  }

  #portOf({ text: { port: written = 0 }, place }: ScenarioMock): number {
    const port = this.#context.expand(written, place.at("port"));
    if (/^\d+$/.test(String(port)) && Number(port) <= 65535) return Number(port);
    throw errorAt(place.at("port"), `Expected a port from 0 to 65535, not ${JSON.stringify(port)}`);
  }
}
