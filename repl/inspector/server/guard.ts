/** Keeps other sites, and other users of the machine, away from the inspector. */
import { isIP } from "node:net";
import { hostname as machineName } from "node:os";
import {
  type Context,
  getCookie,
  type MiddlewareHandler,
  setCookie,
  timingSafeEqual,
} from "../../../lib/deps/hono.ts";
import { isLoopback } from "../../../lib/net/hosts.ts";
import type { Env } from "./route.ts";
import type { Workbench } from "./workbench.ts";

/** Who is let in to a local inspector. */
export interface Admission {
  /** The secret in the printed URL. */
  token: string;
  /** The address that the server listens on, with brackets around one of IPv6. */
  hostname: string;
  port: number;
  workbench: Workbench;
}

/** Whether a page of another origin made the request. Following a link to the page is allowed. */
export function isCrossOrigin({ req }: Context): boolean {
  const [origin, site = "none"] = [req.header("origin"), req.header("sec-fetch-site")];
  if (origin !== undefined && URL.parse(origin)?.host !== req.header("host")) return true;
  // A GET has no Origin, and another port of this host is the same site to a cookie.
  const opensPage = req.path === "/" && req.header("sec-fetch-mode") === "navigate";
  return site !== "same-origin" && site !== "none" && !opensPage;
}

/** Refuses a request. A person reads plain text, and the page reads JSON. */
export function refuse(c: Context, status: 401 | 403 | 429, message: string): Response {
  return c.req.path.startsWith("/api/") ? c.json({ message }, status) : c.text(message, status);
}

/** Admits only a browser that has opened the printed URL, and so was given the cookie. */
export function admitByToken(admission: Admission): MiddlewareHandler<Env> {
  const { token, hostname, port, workbench } = admission;
  // Browsers share cookies between ports, so each inspector names its own.
  const [name, secret] = [`a2ash-${port}`, crypto.randomUUID()];
  return async (c, next) => {
    if (!isOwnName(URL.parse(c.req.url)?.hostname ?? "", hostname)) {
      return refuse(c, 403, "The inspector does not answer to this host name");
    }
    if (isCrossOrigin(c)) return refuse(c, 403, "The inspector refuses requests from other sites");
    if (c.req.path === "/" && await timingSafeEqual(c.req.query("token") ?? "", token)) {
      setCookie(c, name, secret, { httpOnly: true, sameSite: "Strict" });
    } else if (!await timingSafeEqual(getCookie(c, name) ?? "", secret)) {
      return refuse(c, 401, "Open the link that a2ash printed: it has the token for this run");
    }
    c.set("workbench", workbench);
    await next();
  };
}

/** Another name that leads here could be an attacker's, whose page would count as ours. */
function isOwnName(name: string, listening: string): boolean {
  if (isLoopback(name) || name === listening) return true;
  if (isLoopback(listening)) return false;
  return isIP(name.replace(/^\[|]$/g, "")) !== 0 || name === machineName().toLowerCase();
}
