import assert from "node:assert/strict";
import { connect, listen, startDemoAgent } from "../../mod.ts";
import { serve, status } from "../support/agents/mock.ts";
import { a2ash } from "../support/cli.ts";
import { start } from "./running.ts";
import { postAsJava } from "../support/java_client.ts";

Deno.test("listen prints a task's notifications until it ends, and removes its webhook", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  const asked = await agent.send("book a ferry");
  await using listening = await start(["listen", asked.taskId!, "-a", demo.url]);
  await listening.until("stderr", /Listening/);
  await asked.reply("North");
  const { code, stdout } = await listening.end();
  assert.equal(code, 0);
  assert.match(stdout, /artifact .*North.*\n.* status completed/);
  assert.deepEqual(await agent.listPushConfigs(asked), []);
});

Deno.test("listen removes its webhook when its reader goes away", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  const asked = await agent.send("book a ferry");
  await using listening = await start(["listen", asked.taskId!, "-a", demo.url]);
  await listening.until("stderr", /Listening/);
  await listening.closePipe();
  await asked.reply("North");
  assert.equal((await listening.end()).code, 0);
  assert.deepEqual(await agent.listPushConfigs(asked), []);
});

Deno.test("listen with no task gives a URL and a token that work", async () => {
  await using listening = await start(["listen", "-o", "json"]);
  const { url, token } = JSON.parse((await listening.until("stdout", /.*\n/))[0]);
  async function push(proof: string) {
    const headers = { authorization: `Bearer ${proof}` };
    const body = JSON.stringify(status("WORKING"));
    const response = await fetch(url, { method: "POST", headers, body });
    await response.body?.cancel();
    return response.status;
  }
  assert.deepEqual([await push("wrong"), await push(token)], [401, 200]);
  await listening.until("stdout", /WORKING.*\n/);
  listening.child.kill("SIGINT");
  const { code, stdout } = await listening.end();
  assert.equal(code, 130);
  assert.deepEqual(stdout.trim().split("\n").slice(1), [JSON.stringify(status("WORKING"))]);
});

Deno.test("listen names the tunnel, and stops at --timeout", async () => {
  const tunnel = ["--webhook-url", "https://tunnel.example/in", "--timeout", "1ms"];
  const { code, stdout } = await a2ash(["listen", ...tunnel]);
  assert.equal(code, 5);
  assert.match(stdout, /^url +https:\/\/tunnel\.example\/in\/[\w-]+\ntoken +[\w-]+\n$/);
});

Deno.test("listen fails on a port that is taken, or an agent that does not push", async () => {
  await using taken = serve(() => undefined);
  const busy = await a2ash(["listen", "--webhook-bind", new URL(taken.url).port]);
  assert.equal(busy.code, 2);
  assert.match(busy.stderr, /Cannot listen on/);
  await using demo = await startDemoAgent({ without: ["pushNotifications"] });
  const refused = await a2ash(["listen", "t-1", "-a", demo.url]);
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /PushNotificationNotSupported/);
});

Deno.test("a receiver that is given port 80 does not listen on another", async () => {
  // The port may be taken, or be for root alone.
  const where = await listen({ webhookBind: "80" }).then(
    (receiver) => receiver.close().then(() => receiver.url),
    ({ message }) => message,
  );
  assert.match(where, /^http:\/\/127\.0\.0\.1\/|^Cannot listen on "127\.0\.0\.1:80":/);
});

Deno.test("a notification from Java, which offers an upgrade to HTTP/2, is received", async () => {
  await using receiver = await listen();
  assert.equal(await postAsJava(receiver.url, { task: { id: "t-1" } }), 200);
  const { value } = await receiver[Symbol.asyncIterator]().next();
  assert.equal(value.taskId, "t-1");
});

Deno.test("a notification that is too large is told so", async () => {
  await using receiver = await listen();
  const body = new Uint8Array(65 << 20);
  const response = await fetch(receiver.url, { method: "POST", body });
  assert.equal(response.status, 413);
  assert.match(await response.text(), /larger than 64/);
});
