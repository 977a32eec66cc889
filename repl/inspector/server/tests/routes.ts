/** The routes under `/api/tests`. Progress and results reach the page through the feed. */
import { PROFILES } from "../../../../conformance/runner/profile.ts";
import { Hono } from "../../../../lib/deps/hono.ts";
import * as v from "../../../../lib/deps/valibot.ts";
import { BINDING_NAMES } from "../../../../lib/protocol/endpoint.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import { formatSize } from "../../../../lib/protocol/units.ts";
import { download } from "../download.ts";
import { entryOf, type Env, jsonBody, query } from "../route.ts";
import type { Workbench } from "../workbench.ts";

/** The longest scenario that a page may send. Reading YAML holds up everything else. */
const MAX_SCENARIO = 2 ** 18;
const EXTENSIONS = { html: "html", junit: "xml", markdown: "md", acts: "json" } as const;

const kind = v.picklist(["conformance", "scenarios"]);
const conformanceSchema = v.object({
  transports: v.pipe(v.array(v.picklist(BINDING_NAMES)), v.minLength(1)),
  readOnly: v.boolean(),
  prompt: v.string(),
});
const scenarioSchema = v.object({ text: v.string() });
const reportSchema = v.object({ kind, format: v.picklist(["html", "junit", "markdown", "acts"]) });

/** The runner and the suite are heavy, so they load when the Tests tab first needs them. */
function runner(): Promise<typeof import("./runner.ts")> {
  return import(import.meta.resolve("./runner.ts"));
}

/** The routes. `:id` is an agent's. */
export const testRoutes = new Hono<Env>()
  .get("/budget", (c) => c.json({ messagesPerBinding: PROFILES.conformance.messageBudget }))
  .post("/check", jsonBody(scenarioSchema), async (c) => {
    const { mistakes } = await (await runner()).readScenario(
      limited(c.req.valid("json").text, c.var.workbench),
    );
    return c.json({ mistakes });
  })
  .get("/:id/conversation", (c) => c.json({ text: entryOf(c).scenario() }))
  .post("/:id/conformance", jsonBody(conformanceSchema), async (c) => {
    const { loadSuite, TestRuns } = await runner();
    const { prompt, ...options } = c.req.valid("json");
    const entry = entryOf(c);
    void c.var.workbench.part(TestRuns).replace(entry, "conformance")
      .start(entry, "conformance", loadSuite(), { ...options, prompt: prompt.trim() || undefined });
    return c.json({});
  })
  .post("/:id/scenarios", jsonBody(scenarioSchema), async (c) => {
    const { readScenario, TestRuns } = await runner();
    const { tests, mistakes: [mistake] } = await readScenario(
      limited(c.req.valid("json").text, c.var.workbench),
    );
    if (mistake) {
      const message = `Cannot run the scenario: line ${mistake.position.line}: ${mistake.message}`;
      throw new A2ashError("usage", message, { hint: mistake.hint });
    }
    const entry = entryOf(c);
    void c.var.workbench.part(TestRuns).replace(entry, "scenarios")
      .start(entry, "scenarios", tests, {});
    return c.json({});
  })
  .post("/:id/stop", jsonBody(v.object({ kind })), async (c) => {
    const { TestRuns } = await runner();
    c.var.workbench.part(TestRuns).latest(entryOf(c), c.req.valid("json").kind)?.stop();
    return c.json({});
  })
  .get("/:id/report", query(reportSchema), async (c) => {
    const { REPORT_FORMATS, TestRuns } = await runner();
    const { kind, format } = c.req.valid("query");
    const result = c.var.workbench.part(TestRuns).latest(entryOf(c), kind)?.result;
    if (!result) throw new A2ashError("usage", "Cannot write a report: no run has ended");
    const masked = c.var.workbench.session.secrets.maskData(result);
    return download(`a2ash-${kind}.${EXTENSIONS[format]}`, REPORT_FORMATS[format](masked));
  });

function limited(text: string, { options: { sharing } }: Workbench): string {
  const limit = sharing?.maxScenarioSize ?? MAX_SCENARIO;
  if (text.length <= limit) return text;
  throw new A2ashError("limit", `Cannot take a scenario of more than ${formatSize(limit)} here`, {
    hint: "download it, and run it with a2ash test",
  });
}
