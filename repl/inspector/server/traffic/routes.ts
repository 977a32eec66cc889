/** The routes under `/api/traffic`. The rows themselves reach the page through the feed. */
import type { Agent } from "../../../../lib/client/agent.ts";
import { agentAt, resend } from "../../../../lib/client/session/resend.ts";
import { type Context, Hono } from "../../../../lib/deps/hono.ts";
import * as v from "../../../../lib/deps/valibot.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import type { Exchange } from "../../../../lib/protocol/exchange.ts";
import { harFile } from "../../../../lib/view/traffic/har.ts";
import { tracePage } from "../../../../lib/view/html/trace.ts";
import { curlCommand } from "../../../dot_commands/curl.ts";
import { download } from "../download.ts";
import { type Env, jsonBody, query } from "../route.ts";
import type { ExchangeSet } from "./exchange_set.ts";
import { Traffic } from "./traffic.ts";

/** How many events one request may ask for. */
const MAX_EVENTS = 200;
const WRITERS = { har: harFile, html: tracePage };

const wholeNumber = v.pipe(v.string(), v.digits(), v.transform(Number));
const requestSchema = v.object({
  method: v.pipe(v.string(), v.regex(/^[A-Z]+$/)),
  url: v.string(),
  headers: v.record(v.string(), v.string()),
  body: v.optional(v.string()),
});

/** The routes. `:set` is `live`, or the name of an open file's or a test run's exchanges. */
export const trafficRoutes = new Hono<Env>()
  .post("/clear", (c) => {
    trafficOf(c).clear();
    return c.json({});
  })
  .put("/file", query(v.object({ name: v.string() })), async (c) => {
    trafficOf(c).openFile(c.req.valid("query").name, await c.req.text());
    return c.json({});
  })
  .delete("/file", (c) => {
    trafficOf(c).closeFile();
    return c.json({});
  })
  .post("/resend", jsonBody(requestSchema), async (c) => {
    const { session, signal } = c.var.workbench;
    const request = c.req.valid("json");
    const { id } = await resend([ownerOf(request.url, session.agents)], request, { signal });
    return c.json({ id });
  })
  .get(
    "/:set/search",
    query(v.object({ text: v.pipe(v.string(), v.maxLength(500)) })),
    (c) => c.json(setOf(c).search(c.req.valid("query").text)),
  )
  .get("/:set/download", query(v.object({ as: v.picklist(["har", "html"]) })), (c) => {
    const { as } = c.req.valid("query");
    const [set, { secrets, dropped }] = [c.req.param("set"), c.var.workbench.session.log];
    const exchanges = trafficOf(c).listed(set);
    const text = WRITERS[as]({ exchanges, secrets, dropped: set === "live" ? dropped : 0 });
    return download(`a2ash-traffic.${as}`, text);
  })
  .get("/:set/exchanges/:exchange", (c) => c.json(setOf(c).summary.detail(exchangeOf(c))))
  .get(
    "/:set/exchanges/:exchange/events",
    query(v.object({ first: wholeNumber, end: wholeNumber })),
    (c) => {
      const { first, end } = c.req.valid("query");
      return c.json(
        setOf(c).summary.events(exchangeOf(c), first, Math.min(end, first + MAX_EVENTS)),
      );
    },
  )
  .get(
    "/:set/exchanges/:exchange/body",
    query(v.object({ part: v.union([v.picklist(["request", "response"]), wholeNumber]) })),
    (c) => {
      const text = setOf(c).summary.wholeBody(exchangeOf(c), c.req.valid("query").part);
      if (text !== undefined) return c.json({ text });
      throw new A2ashError("usage", "Cannot find that body: it is no longer kept");
    },
  )
  .get("/:set/exchanges/:exchange/request", (c) => c.json(exchangeOf(c).request))
  .get("/:set/exchanges/:exchange/curl", (c) => {
    const exchange = exchangeOf(c);
    const { url } = exchange.request;
    const owner = URL.canParse(url) ? agentAt(c.var.workbench.session.agents, url) : undefined;
    const { insecure } = owner?.connection.site.options ?? {};
    return c.json({ command: curlCommand(exchange, owner, { insecure }) });
  });

function trafficOf(c: Context<Env>): Traffic {
  return c.var.workbench.part(Traffic);
}

function setOf(c: Context<Env>): ExchangeSet {
  return trafficOf(c).set(c.req.param("set")!);
}

function exchangeOf(c: Context<Env>): Exchange {
  return setOf(c).get(Number(c.req.param("exchange")));
}

/** The connected agent that a URL belongs to. Sending anywhere else would make this an open proxy. */
function ownerOf(address: string, agents: readonly Agent[]): Agent {
  const url = URL.parse(address);
  if (!url) throw new A2ashError("usage", `Cannot read "${address}" as a URL`);
  // Agents can share a host, and each must get its own credentials.
  const newestFirst = agents.toReversed();
  const owner = newestFirst.find(({ endpoints }) => endpoints.some((it) => isUnder(url, it.url))) ??
    agentAt(newestFirst, url) ??
    newestFirst.find(({ connection }) => connection.site.found?.url?.origin === url.origin);
  if (owner) return owner;
  throw new A2ashError("usage", `Cannot send to ${url.host}: no connected agent is there`, {
    hint: "add the agent first",
  });
}

function isUnder({ origin, pathname }: URL, base: string): boolean {
  return `${origin}${pathname}/`.startsWith(base.replace(/\/?$/, "/"));
}
