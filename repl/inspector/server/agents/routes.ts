/** Adding agents, and changing how they are reached. Connecting goes on in the background. */
import { Hono } from "../../../../lib/deps/hono.ts";
import * as v from "../../../../lib/deps/valibot.ts";
import { BINDING_NAMES } from "../../../../lib/protocol/endpoint.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import { entryOf, type Env, jsonBody } from "../route.ts";
import { LOGIN_REQUEST } from "./login_request.ts";
import { Plan } from "./plan.ts";

const TEXT = v.optional(v.string());
const TEXTS = v.optional(v.array(v.string()));
const INTERFACE = v.object({
  transport: v.picklist(BINDING_NAMES),
  version: v.picklist(["1.0", "0.3"]),
});
const SETTINGS = v.object({
  ...v.partial(INTERFACE).entries,
  endpoint: TEXT,
  tenant: TEXT,
  extensions: TEXTS,
  trustHosts: TEXTS,
  mapOrigin: v.optional(v.record(v.string(), v.string())),
  insecure: v.optional(v.boolean()),
});
const CONNECTION = v.object({ address: TEXT, settings: v.optional(SETTINGS) });
const CREDENTIAL = v.object({
  kind: v.picklist(["bearer", "basic", "apiKey", "header"]),
  name: TEXT,
  value: TEXT,
  /** The environment variable that has the value. */
  variable: TEXT,
  /** Whether a header's value is masked wherever it appears. */
  secret: v.optional(v.boolean(), true),
});

/** The routes under `/api/agents`. */
export const agentRoutes = new Hono<Env>()
  .get("/saved", async (c) => c.json(await c.var.workbench.options.local?.saved() ?? []))
  .post("/", jsonBody(CONNECTION), async (c) => {
    const { agents, options: { local, sharing } } = c.var.workbench;
    const { address = "", settings = {} } = c.req.valid("json");
    const plan = await Plan.typed(address, settings, local);
    sharing?.admit("agent");
    return c.json({ id: agents.connect(plan).id });
  })
  .delete("/:id", async (c) => {
    await c.var.workbench.agents.remove(entryOf(c));
    return c.json({});
  })
  .put("/:id/connection", jsonBody(CONNECTION), async (c) => {
    const { session: { secrets }, options: { local } } = c.var.workbench;
    const entry = entryOf(c);
    const { address, settings } = c.req.valid("json");
    // The page only knows the masked addresses, and sends those back unless they were edited.
    const shown = entry.plan.view(secrets);
    if (settings && settings.endpoint === shown.settings.endpoint) {
      settings.endpoint = entry.plan.options.endpoint;
    }
    // An agent with no card has only its endpoint for an address.
    const hasNewEndpoint = entry.plan.target === undefined && settings !== undefined &&
      settings.endpoint !== entry.plan.options.endpoint;
    if (hasNewEndpoint || (address !== undefined && address !== shown.address)) {
      // A new plan has no credentials, which were meant for the old address.
      entry.plan = await Plan.typed(address ?? "", settings ?? {}, local);
    } else if (settings) entry.plan.configure(settings);
    entry.connect();
    return c.json({});
  })
  .put("/:id/interface", jsonBody(INTERFACE), (c) => {
    const { transport: binding, version } = c.req.valid("json");
    entryOf(c).switchTo({ binding, version });
    return c.json({});
  })
  .post("/:id/diagnosis", (c) => {
    entryOf(c).diagnose();
    return c.json({});
  })
  .post("/:id/credentials", jsonBody(CREDENTIAL), async (c) => {
    const { session } = c.var.workbench;
    const entry = entryOf(c);
    const { kind, name, secret, ...given } = c.req.valid("json");
    const variable = given.variable?.trim().replace(/^\$/, "");
    const value = variable ? session.readVariable(variable) : given.value;
    if (!value?.trim()) {
      const why = variable ? `${variable} is not set where a2ash runs` : "it is empty";
      throw new A2ashError("usage", `Cannot use the credential: ${why}`);
    }
    if (kind === "header" && (secret || variable)) session.secrets.add(value.trim());
    const source = variable && `$${variable}`;
    entry.plan.addCredential({ kind, name: name?.trim(), value, source }, session.secrets);
    await entry.connect();
    return c.json({});
  })
  .delete("/:id/credentials", jsonBody(v.object({ key: v.string() })), async (c) => {
    entryOf(c).plan.removeCredential(c.req.valid("json").key);
    await entryOf(c).connect();
    return c.json({});
  })
  .post("/:id/login", jsonBody(LOGIN_REQUEST), async (c) => {
    const { logIn }: typeof import("./login.ts") = await import(import.meta.resolve("./login.ts"));
    logIn(entryOf(c), c.req.valid("json"), c.var.workbench.session);
    return c.json({});
  })
  .delete("/:id/login", (c) => {
    entryOf(c).login?.stop.abort();
    return c.json({});
  });
