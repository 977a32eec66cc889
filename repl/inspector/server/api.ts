/** The routes under `/api`. Each acts on the workbench that a middleware has put in its context. */
import { Hono, HTTPException, type MiddlewareHandler, streamSSE } from "../../../lib/deps/hono.ts";
import * as v from "../../../lib/deps/valibot.ts";
import { readBody } from "../../../lib/net/read_body.ts";
import { A2ashError } from "../../../lib/protocol/error.ts";
import { formatSize } from "../../../lib/protocol/units.ts";
import { cardRoutes } from "./agents/card_routes.ts";
import { agentRoutes } from "./agents/routes.ts";
import { chatRoutes } from "./chat/routes.ts";
import { maskForPage } from "./part_views.ts";
import { problemOf, statusOf } from "./problem.ts";
import { type Env, jsonBody } from "./route.ts";
import { tapRoutes } from "./taps/routes.ts";
import { taskRoutes } from "./tasks/routes.ts";
import { testRoutes } from "./tests/routes.ts";
import { trafficRoutes } from "./traffic/routes.ts";
import { Traffic } from "./traffic/traffic.ts";

/** For a route that calls no agent, but may have much to read or write. */
const timed: MiddlewareHandler<Env> = (c, next) =>
  c.var.workbench.options.sharing?.timeView(next) ?? next();

/** The API. */
export const api = new Hono<Env>()
  .use(async (c, next) => {
    await next();
    if (!c.res.headers.get("content-type")?.startsWith("application/json")) return;
    // Whatever a route answers, no credential reaches the browser.
    const masked = maskForPage(c.var.workbench.session.secrets, await c.res.json());
    c.res = new Response(JSON.stringify(masked), c.res);
  })
  .use(async (c, next) => {
    if (c.req.raw.body) {
      c.req.raw = await withBodyRead(c.req.raw, c.var.workbench.features.maxUpload);
    }
    await next();
  })
  .use("/cards/check", timed)
  .use("/files/*", timed)
  .use("/tests/:id/report", timed)
  .use("/traffic/file", timed)
  .get("/traffic/*", timed)
  .get("/feed", (c) => {
    const { feed, signal } = c.var.workbench;
    // The traffic is put in the feed from the time that a page first reads it.
    c.var.workbench.part(Traffic);
    const response = streamSSE(c, async (stream) => {
      const gone = new AbortController();
      stream.onAbort(() => gone.abort());
      try {
        for await (const { json, complete } of feed.read(AbortSignal.any([signal, gone.signal]))) {
          await stream.writeSSE({ event: complete ? "complete" : "partial", data: json });
        }
      } catch (error) {
        // Hono would print the error, which may quote traffic or a credential. Only ours are told.
        const message = error instanceof A2ashError
          ? error.message
          : "Cannot show the latest state";
        await stream.writeSSE({ event: "problem", data: JSON.stringify({ message }) });
      }
    });
    // Without this, nginx holds the events back.
    response.headers.set("x-accel-buffering", "no");
    return response;
  })
  .get("/files/:key", (c) => {
    const response = c.var.workbench.files.respond(c.req.param("key"));
    return response ?? c.text("a2ash no longer keeps this file", 404);
  })
  .put("/webhook", jsonBody(v.object({ url: v.string() })), (c) => {
    c.var.workbench.webhooks.moveTo(c.req.valid("json").url);
    c.var.workbench.publishFeatures();
    return c.json({});
  })
  .route("/agents", agentRoutes)
  .route("/cards", cardRoutes)
  .route("/chat", chatRoutes)
  .route("/taps", tapRoutes)
  .route("/tasks", taskRoutes)
  .route("/traffic", trafficRoutes)
  .route("/tests", testRoutes)
  .onError((error, c) =>
    c.json(problemOf(error), error instanceof HTTPException ? error.status : statusOf(error))
  );

/** Hono's own limit copies the request's signal, which makes Deno print a warning. */
async function withBodyRead(request: Request, maxSize: number): Promise<Request> {
  const { url, method, headers } = request;
  const tooLarge = (): A2ashError =>
    new A2ashError("limit", `Cannot take a request of more than ${formatSize(maxSize)}`);
  if (Number(headers.get("content-length")) > maxSize) throw tooLarge();
  const body = await readBody(request, maxSize).catch((error) => {
    throw error instanceof A2ashError ? tooLarge() : error;
  });
  return new Request(url, { method, headers, body: body as BodyInit });
}

/** The type from which the page's client is made. */
export type Api = typeof api;
