import { compress, Hono, type MiddlewareHandler, secureHeaders } from "../../../lib/deps/hono.ts";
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
  const type = (name: string): Record<string, string> => ({
    "content-type": `text/${name}; charset=utf-8`,
  });
  return new Hono<Env>()
    .use(HEADERS, async (c, next) => {
      await next();
      c.header("cache-control", "no-store");
    }, admit)
    .route("/api", api)
    .get("/", (c) => c.html(HTML))
    .get("/app.css", compress(), (c) => c.body(STYLES, 200, type("css")))
    .get("/app.js", compress(), async (c) => c.body(await script("app"), 200, type("javascript")))
    .get(
      "/editor.js",
      compress(),
      async (c) => c.body(await script("editor"), 200, type("javascript")),
    );
}
