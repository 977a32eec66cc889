import { AsyncLocalStorage } from "node:async_hooks";
import type { CommandSession } from "../../../lib/commands/runtime/session.ts";
import { Hono } from "../../../lib/deps/hono.ts";
import type { OpenPort } from "../../../lib/net/server/listen.ts";
import { type Handler, serve } from "../../../lib/net/server/serve.ts";
import type { A2ashError } from "../../../lib/protocol/error.ts";
import type { Resolved } from "../../../lib/settings/resolve_agent.ts";
import { localAgents } from "./agents/local_agents.ts";
import { Plan } from "./agents/plan.ts";
import { createApp } from "./app.ts";
import { admitByToken } from "./guard.ts";
import { Workbench } from "./workbench.ts";

const DEFAULT_PORT = 8080;
/** What to put in a URL for an address that stands for every interface. */
const WILDCARDS: Record<string, string> = { "0.0.0.0": "127.0.0.1", "[::]": "[::1]" };

/** Where the inspector listens. */
export interface InspectorOptions {
  /** By default, loopback. */
  host?: string;
  /** By default 8080, or a free one if that is taken. */
  port?: number;
  /** Where agents reach it, if not at the address that it listens on. */
  webhookUrl?: string;
  /** An agent to connect to, with what the user typed for it. */
  first?: Resolved & { address: string };
  /** Called after each request from the page. */
  onAnswered?(): void;
}

/** An inspector that is running. */
export interface Inspector {
  /** The link to open, with the token for this run. */
  url: string;
  workbench: Workbench;
}

/**
 * Serves the inspector to the user of this machine, until the session ends.
 *
 * @throws {A2ashError} If the address cannot be listened on.
 */
export async function startInspector(
  session: CommandSession,
  options: InspectorOptions = {},
): Promise<Inspector> {
  const { host = "127.0.0.1", first, webhookUrl, onAnswered } = options;
  const app = new Hono();
  // The page shows the findings of its own calls, so a REPL on this session must not print them.
  const forPage = new AsyncLocalStorage<true>();
  session.isShownElsewhere = () => forPage.getStore() === true;
  const answer = (request: Request): Promise<Response> =>
    forPage.run(true, async () => await app.fetch(request)).finally(onAnswered);
  const server = await listen(host, options.port, answer);
  session.cleanup.defer(server.close);

  const { port } = server;
  const hostname = host.includes(":") ? `[${host}]` : host.toLowerCase();
  const origin = `http://${WILDCARDS[hostname] ?? hostname}:${port}`;
  const token = crypto.randomUUID();
  const workbench = session.cleanup.use(
    new Workbench(session, { local: localAgents(session), origin, webhookUrl }),
  );
  app.all("/hooks/:id/*", (c) => workbench.webhooks.receive(c.req.param("id"), c.req.raw))
    .route("/", createApp(admitByToken({ token, hostname, port, workbench })));
  if (first) workbench.agents.connect(new Plan(first.address, first));
  return { url: `${origin}/?token=${token}`, workbench };
}

/** With no port it takes 8080, or a free one if that is taken. */
function listen(hostname: string, port: number | undefined, answer: Handler): Promise<OpenPort> {
  return serve({ hostname, port: port ?? DEFAULT_PORT }, answer).catch((error: A2ashError) => {
    if (port === undefined) return serve({ hostname, port: 0 }, answer);
    error.hint = "choose another with --host and --port, or --port 0 for a free one";
    throw error;
  });
}
