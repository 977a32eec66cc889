/**
 * The longest main-thread task in the inspector's page while its Traffic pane takes 10,000
 * exchanges, is used with them, and shows a stream of 200,000 chunks. The aim is under 100 ms.
 * CPU time is given too, since a busy machine stretches the time on the clock.
 */
import { fileURLToPath } from "node:url";
import { pLimit } from "../../lib/deps/p_limit.ts";
import { table } from "../../lib/view/table.ts";
import { unpainted } from "../../lib/view/text.ts";
import { openInspector, press, sees } from "../browser/inspector/harness.ts";
import { spawnAgent } from "../support/agents/spawn.ts";
import { signIn } from "../support/inspector.ts";

const EXCHANGES = 10_000;
const agentFile = fileURLToPath(import.meta.resolve("./agent.ts"));
await using agent = await spawnAgent(Deno.execPath(), ["run", "-A", agentFile]);
await using opened = await openInspector([agent.url]);
await using client = await signIn(opened.inspector.url);
const { page } = opened;
page.setDefaultTimeout(120_000);
const pane = page.getByRole("complementary", { name: "Traffic" });
const { endpoint } = await client.until("agents", ({ status }) => status === "ready");

function stream(text: string) {
  const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }] };
  return client.call("POST traffic/resend", {
    method: "POST",
    url: endpoint.url,
    headers: { "a2a-version": "1.0", "content-type": "application/json" },
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "SendStreamingMessage",
      params: { message },
    }),
  });
}

const lines: string[][] = [];
async function measure(name: string, work: () => Promise<unknown>) {
  console.error(`${name}…`);
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await work();
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString());
  const main = traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(({ tid }) =>
    tid
  );
  const tasks = traceEvents.filter(({ name, tid }) => name === "RunTask" && main.includes(tid));
  if (tasks.length === 0) throw new Error("The browser traced no task");
  const longest = (key: string) => tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0);
  lines.push([name, ...["dur", "tdur"].map((key) => `${(longest(key) / 1000).toFixed(0)} ms`)]);
}

const total = (text: string) => sees(pane.locator(".totals"), text);

await press(pane, "Diagram");
await measure("10,000 streams arrive in the diagram", async () => {
  const limit = pLimit(8);
  await Promise.all(Array.from({ length: EXCHANGES - 1 }, () => limit(stream, "bytes 5")));
  await total("10,000 exchanges");
});
await measure("reloading with 10,000", async () => {
  await page.reload();
  await total("10,000 exchanges");
});
await measure("sorting, searching and opening", async () => {
  await press(pane, "List");
  await pane.getByTitle("Sort by Time").click();
  await pane.getByTitle("Sort by number").click();
  await pane.getByLabel("Search").fill("#9999 Send");
  await total("1 of 10,000");
  await pane.getByLabel("Search").clear();
  await total("10,000 exchanges ·");
  await pane.getByLabel("Exchanges").press("End");
  await press(pane, "Diagram");
});
await measure("200,000 chunks stream into the open panel", async () => {
  await press(pane, "Close the details");
  const streaming = stream("chunks 200000");
  await sees(pane, "chunks 200000");
  await pane.getByLabel("Sequence diagram").press("End");
  await streaming;
  await sees(pane.getByLabel("Details", { exact: true }), "The log has dropped the first");
});
console.log(unpainted(table(lines, { head: ["Traffic pane", "Longest task", "Most CPU time"] })));
