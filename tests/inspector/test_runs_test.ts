/** Test runs that are started from the page. */
import assert from "node:assert/strict";
import { answer, serve, serveAgent, task } from "../support/agents/mock.ts";
import { runInspector, signIn } from "../support/inspector.ts";
import { Home, Terminal } from "../support/terminal.ts";

const hasEnded = ({ status }: { status: string }) => status === "ended";

Deno.test("a run shows each test as it ends, and outlasts a new credential", async () => {
  const [asked, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  await using agent = serveAgent(async (seen) => {
    if (seen.body.params?.message?.parts[0].text === "slow") {
      asked.resolve();
      await released.promise;
    }
    return answer(seen, { task: task("COMPLETED", "Done") });
  });
  await using inspector = await runInspector([agent.url]);
  await using page = await signIn(inspector.url);
  const { id, revision } = await page.until("agents", ({ status }) => status === "ready");
  const text = "name: Slow\nsteps: [{ send: slow }]\n---\nname: Quick\nsteps: [{ send: quick }]";
  assert.equal((await page.call(`POST tests/${id}/scenarios`, { text })).status, 200);
  await asked.promise;
  const first = await page.until("testRows", Boolean);
  assert.deepEqual([first.name, first.place], ["Quick", 1]);

  await page.call(`POST agents/${id}/credentials`, { kind: "bearer", value: "a-later-token" });
  await page.until("agents", (it) => it.revision > revision);
  released.resolve();
  const { overview } = await page.until("testRuns", hasEnded);
  assert.equal(overview.counts.passed, 2, JSON.stringify(overview));
});

Deno.test("conformance gets its notifications at /hooks/, through the address given", async () => {
  await using inspector = await runInspector(["demo"]);
  await using tunnel = serve(({ method, url, headers, body }) =>
    fetch(inspector.origin + url.pathname + url.search, {
      method,
      headers: [...headers].filter(([name]) => !["host", "content-length"].includes(name)),
      body: method === "POST" ? JSON.stringify(body) : undefined,
    })
  );
  await using page = await signIn(inspector.url);
  const { id } = await page.until("agents", ({ status }) => status === "ready");
  await page.call("PUT webhook", { url: tunnel.url });
  const options = { transports: ["jsonrpc"], readOnly: false, prompt: "" };
  await page.call(`POST tests/${id}/conformance`, options);
  const { overview } = await page.until("testRuns", hasEnded);
  assert.equal(overview.counts.failed, 0, JSON.stringify(overview.reason));

  const { pathname } = tunnel.requests[0].url;
  assert.match(pathname, /^\/hooks\/.{36}/);
  assert.equal(
    (await fetch(inspector.origin + pathname)).status,
    404,
    "the run closes its webhook",
  );
});

Deno.test("Ctrl-C in the REPL does not fail a run that the page started", async () => {
  const [asked, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  await using agent = serveAgent(async (seen) => {
    if (seen.body.params?.message?.parts[0].text === "slow") asked.resolve();
    await released.promise;
    return answer(seen, { task: task("COMPLETED", "Done") });
  });
  using home = new Home();
  await using repl = new Terminal(home, [agent.url]);
  await repl.shows(/a2a>/);
  await repl.enter(".inspect --no-open");
  const [url] = await repl.shows(/http:\S+token=[\da-f-]{36}/);
  await using page = await signIn(url);
  const { id } = await page.until("agents", ({ status }) => status === "ready");
  const typed = repl.enter('send("also slow")');
  await page.until("turns", ({ status }) => status === "running");
  await page.call(`POST tests/${id}/scenarios`, { text: "name: Slow\nsteps: [{ send: slow }]" });
  await asked.promise;
  repl.type("\x03");
  await typed;
  released.resolve();
  const run = await page.until("testRuns", hasEnded);
  assert.equal(run.overview?.verdict, "passed", JSON.stringify(run));
});
