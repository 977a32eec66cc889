/** Taps. Their calls join the session's traffic, so the page's diagram shows the second hop. */
import { recordingFrom } from "../../../../conformance/mock/record/recording.ts";
import { mockFile } from "../../../../conformance/mock/record/save.ts";
import { portNumber } from "../../../../lib/args/listen_flags.ts";
import { Hono } from "../../../../lib/deps/hono.ts";
import * as v from "../../../../lib/deps/valibot.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import { TapServer } from "../../../../lib/server/tap/tap.ts";
import { resolveTapped } from "../../../../lib/settings/resolve_tapped.ts";
import { download } from "../download.ts";
import { type Env, jsonBody } from "../route.ts";
import type { Workbench } from "../workbench.ts";

const MAX_TAPS = 32;
const TEXT = v.pipe(v.string(), v.trim());
const TAP = v.object({ address: TEXT, port: v.optional(TEXT, "") });

/** One user's taps. */
class Taps {
  readonly #workbench: Workbench;
  readonly #open = new Map<string, TapServer>();
  /** The origin of every agent that has been tapped. Two agents may have the same name. */
  readonly #targets = new Set<string | undefined>();

  constructor(workbench: Workbench) {
    this.#workbench = workbench;
    workbench.cleanup.defer(async () => {
      await Promise.all([...this.#open.keys()].map((id) => this.stop(id)));
    });
  }

  async start(address: string, port?: number): Promise<string> {
    const { session, feed, options: { local } } = this.#workbench;
    session.require("ports", "start a tap");
    if (this.#open.size >= MAX_TAPS) {
      throw new A2ashError("limit", `Cannot start more than ${MAX_TAPS} taps`);
    }
    const { addresses, options } = local
      ? await resolveTapped([address], (name) => local.resolve(name))
      : { addresses: [address], options: {} };
    const id = crypto.randomUUID();
    const publish = (): void => {
      const tap = this.#open.get(id);
      if (tap) feed.put("taps", id, () => ({ id, ...tap.addresses[0], notes: tap.notes }));
    };
    const settings = { ...options, port, onNote: publish };
    this.#open.set(id, await TapServer.open(addresses, session, settings));
    this.#targets.add(originOf(this.get(id).addresses[0].target));
    publish();
    return id;
  }

  get(id: string): TapServer {
    const tap = this.#open.get(id);
    if (tap) return tap;
    throw new A2ashError("usage", "Cannot find that tap: it has been stopped");
  }

  /** What a tap's agent has answered, as the text of a mock. */
  mockOf(id: string): string {
    const { log, secrets } = this.#workbench.session;
    const tap = this.get(id);
    const [{ name, target }] = tap.addresses;
    const others = this.#targets.difference(new Set([originOf(target)]));
    const own = log.exchanges.filter(({ request }) => !others.has(originOf(request.url)));
    return mockFile(recordingFrom(own, name, tap.cardOf(name)), secrets);
  }

  async stop(id: string): Promise<void> {
    const tap = this.get(id);
    this.#open.delete(id);
    this.#workbench.feed.remove("taps", id);
    await tap.close();
  }
}

function originOf(url: string): string | undefined {
  return URL.parse(url)?.origin;
}

/** The routes under `/api/taps`. */
export const tapRoutes = new Hono<Env>()
  .post("/", jsonBody(TAP), async (c) => {
    const { address, port } = c.req.valid("json");
    const number = port ? portNumber(port) : undefined;
    return c.json({ id: await c.var.workbench.part(Taps).start(address, number) });
  })
  .delete("/:id", async (c) => {
    await c.var.workbench.part(Taps).stop(c.req.param("id"));
    return c.json({});
  })
  .get("/:id/mock", (c) => {
    return download("agent.mock.yaml", c.var.workbench.part(Taps).mockOf(c.req.param("id")));
  });
