/** The inspector in Chromium: its start, its size, and how it holds up under load. */
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { table } from "../../lib/view/table.ts";
import { unpainted } from "../../lib/view/text.ts";
import { begin, openTab, press, say, sees, startBrowser } from "../browser/inspector/harness.ts";
import { spawnAgent } from "../support/agents/spawn.ts";
import { runInspector, signIn } from "../support/inspector.ts";

interface TraceEvent {
  name: string;
  tid: number;
  /** Its length in microseconds, by the clock and by its thread's CPU time. */
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

const [EXCHANGES, CHUNKS, STARTS] = [10_000, 200_000, 7];
/** Settles once the message box has the focus. Playwright's own waits look too seldom. */
const FOCUSED = `new Promise(function look(resolve) {
  document.activeElement?.ariaLabel === "Message" ? resolve() : setTimeout(() => look(resolve), 5);
})`;

await using agent = await spawnAgent(Deno.execPath(), [
  "run",
  "-A",
  `${import.meta.dirname}/agent.ts`,
]);
await using browser = await startBrowser();
const rows: string[][] = [];

/** The browser is already running, as the user's is. */
async function timeStart(name: string, target: string) {
  const times = [];
  for (let run = 0; run < STARTS; run++) {
    const page = await browser.context.newPage();
    const started = performance.now();
    await using inspector = await runInspector([target]);
    await page.goto(inspector.url);
    await page.evaluate(FOCUSED);
    times.push(performance.now() - started);
    await page.close();
  }
  const median = times.toSorted((a, b) => a - b)[STARTS >> 1];
  rows.push([`From the command to a usable page, ${name}`, `${median.toFixed(0)} ms`, "1,000 ms"]);
}

/** The page's longest task during some work. Its CPU time does not grow on a busy machine. */
async function longestTask(name: string, page: Page, work: () => Promise<unknown>) {
  const chromium = browser.context.browser()!;
  await chromium.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await work();
  await page.evaluate("new Promise((resolve) => setTimeout(resolve, 300))");
  const events: TraceEvent[] = JSON.parse(String(await chromium.stopTracing())).traceEvents;
  const main = events.filter(({ args }) => args?.name === "CrRendererMain").map(({ tid }) => tid);
  const tasks = events.filter(({ name, tid }) => name === "RunTask" && main.includes(tid));
  const [wall, cpu] = (["dur", "tdur"] as const)
    .map((key) => tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000);
  rows.push([`Longest task, ${name}`, `${wall.toFixed(0)} ms (CPU ${cpu.toFixed(0)})`, "100 ms"]);
}

/** How much waits for a tab that reads nothing, of all that a tab which keeps up is sent. */
async function measureBacklog() {
  await using inspector = await runInspector([agent.url]);
  await using client = await signIn(inspector.url);
  using stalled = await Deno.connect({ port: Number(new URL(inspector.url).port) });
  const request = `GET /api/feed HTTP/1.1\r\nHost: localhost\r\nCookie: ${client.cookie}\r\n\r\n`;
  await stalled.write(new TextEncoder().encode(request));
  const { id } = await client.until("agents", ({ status }) => status === "ready");
  for (const text of [...Array(2000).fill("bytes 40000"), "bytes 1234"]) {
    await client.call(`POST chat/${id}/messages`, { text });
    await client.until("turns", ({ sent }) => sent[0].text === text);
  }
  let [backlog, tail] = [0, ""];
  for await (const bytes of stalled.readable.values({ preventCancel: true })) {
    backlog += bytes.length;
    tail = tail.slice(-20) + new TextDecoder().decode(bytes);
    if (tail.includes("bytes 1234")) break;
  }
  const live = client.received.reduce((sum, text) => sum + text.length, 0);
  const figure = `${(backlog / 1e6).toFixed(0)} MB of ${(live / 1e6).toFixed(0)} MB`;
  rows.push(["Left for a stalled tab, socket buffers included", figure, "bounded"]);
}

await timeStart("an agent", agent.url);
await timeStart("the demo", "demo");
{
  await using inspector = await runInspector([agent.url]);
  await using client = await signIn(inspector.url);
  const size = gzipSync(await (await client.request("app.js")).bytes()).length;
  rows.push(["Script before the editor, gzipped", `${(size / 1000).toFixed(0)} KB`, "150 KB"]);

  const page = await browser.open(inspector.url);
  await page.getByRole("textbox", { name: "Message", exact: true }).waitFor();
  await longestTask("200,000 chunks", page, () => say(page, `chunks ${CHUNKS}`));
  await longestTask("200,000 status events", page, () => say(page, `statuses ${CHUNKS}`));
  await longestTask("200,000 chunks, with their exchange open", page, async () => {
    const turn = await begin(page, `chunks ${CHUNKS}`);
    await turn.getByTitle(/^Show exchange/).click();
    await sees(turn, "completed");
  });

  const { id } = await client.until("agents", Boolean);
  await longestTask(
    "while 10,000 exchanges arrive",
    page,
    () =>
      Promise.all(Array.from({ length: 4 }, async () => {
        for (let sent = 0; sent < EXCHANGES / 4; sent++) {
          await client.call(`GET tasks/${id}?contextId=1`);
        }
      })),
  );
  await longestTask("a reload with those exchanges", page, async () => {
    await page.reload();
    await sees(page, /10,\d{3} exchanges/);
  });
  await longestTask("their diagram, a search, and each tab", page, async () => {
    await press(page, "Diagram");
    await page.getByPlaceholder("Search").pressSequentially("ListTasks");
    for (const name of ["Card", "Tests", "Connection", "Chat"]) await openTab(page, name);
  });
  await longestTask("a reload with 200 turns", page, async () => {
    for (let sent = 0; sent < 200; sent++) {
      await client.call(`POST chat/${id}/messages`, { text: "chunks 200" });
    }
    await page.reload();
    await press(page, "Show earlier messages");
  });
  await longestTask("a message after 200 turns", page, async () => {
    await client.call(`POST chat/${id}/messages`, { text: `chunks ${CHUNKS}` });
    await client.until(
      "turns",
      ({ status, sent }) => status === "done" && sent[0].text.endsWith("000"),
    );
  });
  await page.close();
}
await measureBacklog();
console.log(unpainted(table(rows, { head: ["Inspector", "Measured", "Target"] })));
