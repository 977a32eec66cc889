import {
  type Context,
  getCookie,
  Hono,
  type MiddlewareHandler,
  setCookie,
} from "../../../lib/deps/hono.ts";
import { isLoopback } from "../../../lib/net/hosts.ts";
import { A2ashError, messageOf } from "../../../lib/protocol/error.ts";
import { createApp } from "../server/app.ts";
import { isCrossOrigin, refuse } from "../server/guard.ts";
import { LimitReached, problemOf } from "../server/problem.ts";
import type { Env } from "../server/route.ts";
import { clientOf } from "./client_address.ts";
import type { HostedLimits } from "./flags.ts";
import type { Visitor } from "./visitor.ts";
import { type Common, Visitors } from "./visitors.ts";

const COOKIE = "a2ash-session";
/** What a page reads many of in ordinary use, as when a key is held down or an answer has images. */
const LIGHT_READS = /^GET \/api\/(traffic|files)\//;
/** How much of a request such a read counts as. Its time is limited too. */
const LIGHT_SHARE = 0.1;

/** Options for {@linkcode startHosted}. */
export interface HostedOptions extends Common {
  host: string;
  port: number;
}

/** A hosted inspector that is running. Disposing of it ends every session. */
export interface HostedInspector extends AsyncDisposable {
  port: number;
  visitors: Visitors;
}

/**
 * Serves the inspector to anyone who can reach it, each in a session of their own.
 *
 * @throws {A2ashError} If the address cannot be listened on.
 */
export function startHosted({ host, port, ...common }: HostedOptions): HostedInspector {
  const app = new Hono();
  const stop = new AbortController();
  let server: Deno.HttpServer<Deno.NetAddr>;
  try {
    server = Deno.serve({ hostname: host, port, signal: stop.signal, onListen() {} }, app.fetch);
  } catch (cause) {
    const message = `Cannot listen on "${host}:${port}": ${messageOf(cause)}`;
    throw new A2ashError("usage", message, { cause, hint: "choose another port with --port" });
  }
  const visitors = new Visitors(common);
  app.on("GET", ["/healthz", "/health"], (c) => c.text("ok\n"))
    .route("/", createApp(admitVisitors(visitors, common.limits)))
    // By default Hono prints the error, whose message could quote a user's traffic.
    .onError((error, c) => c.json(problemOf(error), 500));
  return {
    port: server.addr.port,
    visitors,
    async [Symbol.asyncDispose](): Promise<void> {
      stop.abort();
      await Promise.all([visitors[Symbol.asyncDispose](), server.finished]);
    },
  };
}

function admitVisitors(visitors: Visitors, limits: HostedLimits): MiddlewareHandler<Env> {
  function start(c: Context): Visitor {
    const { remoteAddr }: Deno.ServeHandlerInfo<Deno.NetAddr> = c.env;
    const id = visitors.start(clientOf(c.req.raw.headers, remoteAddr.hostname, limits));
    // The prefix makes the cookie Secure, and keeps other hosts of the domain from setting it.
    setCookie(c, COOKIE, id, { prefix: "host", httpOnly: true, sameSite: "Strict" });
    return visitors.find(id)!;
  }

  return async (c, next) => {
    if (!c.req.path.startsWith("/api/")) return await next();
    const origin = URL.parse(c.req.header("origin") ?? "");
    if (origin?.protocol === "http:" && !isLoopback(origin.hostname)) {
      return refuse(c, 403, "This inspector works only over HTTPS, which its cookie needs");
    }
    // A proxy may have rewritten Host, so a browser that says the request is same-origin is believed.
    if (c.req.header("sec-fetch-site") !== "same-origin" && isCrossOrigin(c)) {
      return refuse(c, 403, "The inspector refuses requests from other sites");
    }
    try {
      const visitor = visitors.find(getCookie(c, COOKIE, "host")) ?? start(c);
      const share = LIGHT_READS.test(`${c.req.method} ${c.req.path}`) ? LIGHT_SHARE : 1;
      c.set("workbench", visitor.workbench);
      await visitor.serve(share, () => {
        if (c.req.path === "/api/feed") visitor.admit("tab");
        return next();
      });
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      if (error.wait) c.header("retry-after", String(Math.ceil(error.wait / 1000)));
      return c.json(problemOf(error), 429);
    }
  };
}
