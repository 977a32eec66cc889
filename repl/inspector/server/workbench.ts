import type { Session } from "../../../lib/client/session/session.ts";
import { parseSize } from "../../../lib/protocol/units.ts";
import type { Features } from "../topics.ts";
import { AgentList } from "./agents/agent_list.ts";
import type { LocalAgents } from "./agents/local_agents.ts";
import { Feed } from "./feed.ts";
import { Files } from "./files.ts";
import { maskForPage } from "./part_views.ts";
import type { Sharing } from "./sharing.ts";
import { Webhooks } from "./tasks/webhooks.ts";

const MAX_UPLOAD = parseSize("64MiB");

/** What a workbench may do, beside what its session's abilities allow. */
export interface WorkbenchOptions {
  /** The agents that this machine knows by name. Without them, only addresses are taken. */
  local?: LocalAgents;
  /** Where this server listens. Without it, push notifications are not received. */
  origin?: string;
  /** Where agents reach this server, if not at `origin`. */
  webhookUrl?: string;
  /** The largest request that a page may make, in bytes. */
  maxUpload?: number;
  /** The user's limits, if others share the server. */
  sharing?: Sharing;
}

/**
 * All that the inspector holds for one user, whose tabs share it. Disposing of it stops its work
 * and ends its feeds. The session is left open, for whoever made it to close.
 */
export class Workbench implements AsyncDisposable {
  readonly session: Session;
  readonly options: WorkbenchOptions;
  readonly feed: Feed;
  readonly files: Files;
  readonly agents: AgentList;
  readonly webhooks: Webhooks;
  /** Closed, last first, when the workbench is. */
  readonly cleanup: AsyncDisposableStack = new AsyncDisposableStack();
  readonly #ended = new AbortController();
  readonly #parts = new Map<unknown, unknown>();

  constructor(session: Session, options: WorkbenchOptions = {}) {
    this.session = session;
    this.options = options;
    session.records = true;
    this.feed = new Feed(
      ([topic, key, ...value]) =>
        JSON.stringify([topic, key, ...maskForPage(session.secrets, value)]),
      { isShared: options.sharing !== undefined },
    );
    this.files = new Files(session);
    const { feed, files, signal } = this;
    this.agents = this.cleanup.use(
      new AgentList({ session, feed, files, signal, local: options.local }),
    );
    this.webhooks = new Webhooks(feed, options);
    this.publishFeatures();
  }

  /** Fires when the workbench is disposed of. */
  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  /** What the page may offer. */
  get features(): Features {
    return {
      session: this.options.sharing?.name,
      localAgents: this.options.local !== undefined,
      variables: this.session.can("variables"),
      ports: this.session.can("ports"),
      slim: this.session.can("programs") && !this.session.network.rules.egress,
      webhookUrl: this.webhooks.baseUrl,
      maxUpload: this.options.maxUpload ?? MAX_UPLOAD,
    };
  }

  /** Tells the pages that the features have changed. */
  publishFeatures(): void {
    this.feed.put("features", "all", () => this.features);
  }

  /** This user's one instance of a class, made when it is first asked for. */
  part<T>(Part: new (workbench: Workbench) => T): T {
    if (!this.#parts.has(Part)) this.#parts.set(Part, new Part(this));
    return this.#parts.get(Part) as T;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#ended.abort();
    await this.cleanup.disposeAsync();
  }
}
