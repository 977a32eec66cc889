import assert from "node:assert/strict";
import { request as httpRequest } from "node:http";
import { api } from "../../repl/inspector/server/api.ts";
import { cardFor } from "../support/agents/mock.ts";
import { showcaseAgent } from "../support/agents/showcase.ts";
import { tempDir } from "../support/cli.ts";
import { runInspector, signIn } from "../support/inspector.ts";
import { postAsJava } from "../support/java_client.ts";

/** The status of a request with headers that `fetch` would not send. */
function statusOf(url: string, headers: Record<string, string> = {}, method = "GET") {
  return new Promise((resolve, reject) =>
    httpRequest(url, { method, headers }, (response) => resolve(response.destroy().statusCode))
      .on("error", reject).end()
  );
}

Deno.test("the inspector's server", async (t) => {
  await using agent = showcaseAgent();
  await using inspector = await runInspector([agent.url, "--bearer", "hunter2-from-the-flag"]);
  await using page = await signIn(inspector.url);
  const { origin } = inspector;
  const { cookie } = page;
  const { id } = await page.until("agents", ({ status }) => status === "ready");
  async function say(text: string) {
    await page.call(`POST chat/${id}/messages`, { text });
    return await page.until("turns", (it) => it.sent[0].text === text && it.status === "done");
  }

  await t.step("exchanges its token for a cookie that scripts cannot read", async () => {
    const response = await fetch(inspector.url);
    assert.match(response.headers.get("set-cookie")!, /HttpOnly; SameSite=Strict/);
    assert.doesNotMatch(response.headers.get("content-security-policy")!, /unsafe|\*|https?:/);
    assert.doesNotMatch(await response.text(), /<script(?![^>]* src=)|<style/);
    assert.equal(await statusOf(`${origin}/?token=guess`), 401);
    assert.equal(await statusOf(`${origin}/api/feed${new URL(inspector.url).search}`), 401);
  });

  await t.step("answers no route without that cookie", async () => {
    const routes = api.routes.filter(({ method }) => method !== "ALL")
      .map(({ method, path }) => [method, `/api${path.replace(/:\w+/g, id)}`]);
    assert.ok(routes.length > 30);
    const pages = ["/", "/app.js", "/app.css", "/editor.js", "/hooks/../api/feed"];
    for (const [method, path] of [...routes, ...pages.map((path) => ["GET", path])]) {
      assert.equal(await statusOf(origin + path, {}, method), 401, path);
      assert.equal(await statusOf(origin + path, { cookie: `${cookie}x` }, method), 401, path);
    }
  });

  await t.step("refuses a foreign host or origin, even with the cookie", async () => {
    const url = `${origin}/api/agents/saved`;
    assert.equal(await statusOf(url, { cookie, origin }), 200);
    assert.equal(await statusOf(url, { cookie, host: "localhost:1234" }), 200);
    for (
      const foreign of [
        { host: "ferry.example.com" },
        { host: "192.0.2.1" },
        { origin: "https://ferry.example.com" },
        { origin: agent.url },
        { origin: "null" },
        { "sec-fetch-site": "same-site", "sec-fetch-mode": "navigate" },
      ] as Record<string, string>[]
    ) assert.equal(await statusOf(url, { cookie, ...foreign }), 403, JSON.stringify(foreign));
  });

  await t.step("reads no file for the page", async () => {
    await using dir = await tempDir();
    const path = `${dir.path}/card.json`;
    Deno.writeTextFileSync(path, JSON.stringify(cardFor(agent.url)));
    for (const address of [path, ` ${path}`, `FILE://${path}`, "card.json", "./card"]) {
      for (const route of ["POST agents", `PUT agents/${id}/connection`]) {
        assert.match((await page.call(route, { address })).body.message, /cannot read files/);
      }
    }
    const link = { url: `file://${path}`, name: "", mediaType: "" };
    assert.match((await page.call(`POST chat/${id}/download`, link)).body.message, /not an HTTP/);
  });

  await t.step("refuses a request past its limit", async () => {
    const length = { cookie, "content-length": String(64 * 2 ** 20 + 1) };
    assert.equal(await statusOf(`${origin}/api/cards/check`, length, "POST"), 413);
    const body = new Blob(['{ "text": "{}" }']).stream();
    const headers = { "content-type": "application/json" };
    const chunked = await page.request("api/cards/check", { method: "POST", headers, body });
    assert.equal((await chunked.json()).valid, false);
  });

  await t.step("serves an agent's HTML and SVG only as downloads", async () => {
    const files = (await say("hostile")).answer.filter(({ href }: { href?: string }) => href);
    assert.equal(files.length, 2);
    for (const { href } of files) {
      const response = await page.request(href);
      assert.match(await response.text(), /PWNED/);
      assert.equal(response.headers.get("content-type"), "application/octet-stream");
      assert.equal(response.headers.get("content-disposition"), "attachment");
    }
  });

  await t.step("sends no credential back, even one that the agent repeats", async () => {
    const [text, file] = (await say("headers")).answer;
    assert.match(text.text, /Bearer \[masked]/);
    assert.match(await (await page.request(file.href)).text(), /Bearer \[masked]/);
    await page.call("POST agents", { address: agent.url.replace("//", "//ann:hunter2-in-url@") });
    await page.until("agents", (it) => it.id !== id && it.status === "ready");
    const refused = await page.call(`POST agents/${id}/credentials`, { kind: "hunter2-typo" });
    assert.equal(refused.status, 400);
    assert.doesNotMatch(page.received.join(), /hunter2/);
  });

  await t.step("keeps a credential from other agents, and from a new address", async () => {
    await using other = showcaseAgent();
    await page.call(`PUT agents/${id}/connection`, { address: other.url });
    await page.until("agents", () => page.values("agents")[0].endpoint?.url.startsWith(other.url));
    await say("Ahoy");
    assert.equal(other.requests.at(-1)!.headers.get("authorization"), null);
  });

  await t.step("takes a notification at its webhook, with its token and no cookie", async () => {
    await page.call(`PUT agents/${id}/connection`, { address: agent.url });
    await page.until("agents", () => page.values("agents")[0].endpoint?.url.startsWith(agent.url));
    await page.call("PUT webhook", { url: "https://tunnel.example.com/a2ash/" });
    await page.call(`POST chat/${id}/messages`, { text: "Later", delivery: "push" });
    await page.until("turns", (it) => it.sent[0].text === "Later" && it.status === "done");
    const config = agent.requests.at(-1)!.body.params.configuration.taskPushNotificationConfig;
    const [, hook] = /^https:\/\/tunnel\.example\.com\/a2ash(\/hooks\/.{36})$/.exec(config.url)!;
    const status = { state: "TASK_STATE_COMPLETED" };
    const body = JSON.stringify({ statusUpdate: { taskId: "t-9", contextId: "c-1", status } });
    const push = async (path: string, token: string) => {
      const headers = { authorization: `Bearer ${token}` };
      return (await fetch(origin + path, { method: "POST", headers, body })).status;
    };
    assert.equal(await push(`/hooks/${crypto.randomUUID()}`, config.token), 404);
    assert.equal(await push(hook, "another token"), 401);
    assert.equal(await push(hook, config.token), 200);
    assert.equal((await page.until("notifications", Boolean)).taskId, "t-9");
    assert.equal(page.values("notifications").length, 1);
    assert.ok(!page.received.join().includes(config.token));
    assert.equal(await postAsJava(origin + hook, JSON.parse(body)), 200);
  });
});
