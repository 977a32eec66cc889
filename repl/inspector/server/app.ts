import { gzipSync } from "node:zlib";
import {
  type Context,
  Hono,
  type MiddlewareHandler,
  secureHeaders,
} from "../../../lib/deps/hono.ts";
import { api } from "./api.ts";
import { HTML, STYLES } from "./page.ts";
import type { Env } from "./route.ts";
import { script } from "./scripts.ts";

const [NONE, SELF] = [["'none'"], ["'self'"]];

/** Nothing inline or remote may load, and no string may become HTML or code. */
const HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    connectSrc: SELF,
    imgSrc: [...SELF, "data:"],
    mediaSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
  },
  // That is for whoever holds the certificate to decide.
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
});

/**
 * The page and its API. `admit` runs before every route: it refuses the request or, for a route
 * under `/api`, sets the `workbench` of the user who made it.
 */
export function createApp(admit: MiddlewareHandler<Env>): Hono<Env> {
  return new Hono<Env>()
    .use(HEADERS, async (c, next) => {
      await next();
      c.header("cache-control", "no-store");
    }, admit)
    .route("/api", api)
    .get("/", (c) => c.html(HTML))
    .get("/app.css", (c) => serveAsset(c, "css", STYLES))
    .get("/app.js", async (c) => serveAsset(c, "javascript", await script("app")))
    .get("/editor.js", async (c) => serveAsset(c, "javascript", await script("editor")));
}

/** Each asset is compressed only once, since no limit applies to those who ask for it. */
const gzipped = new Map<string, Uint8Array<ArrayBuffer>>();

function serveAsset(c: Context, type: string, text: string): Response {
  const headers = { "content-type": `text/${type}; charset=utf-8`, vary: "accept-encoding" };
  if (!c.req.header("accept-encoding")?.includes("gzip")) return c.body(text, 200, headers);
  if (!gzipped.has(text)) gzipped.set(text, new Uint8Array(gzipSync(text)));
  return c.body(gzipped.get(text)!, 200, { ...headers, "content-encoding": "gzip" });
}
