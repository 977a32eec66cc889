/**
 * A hosted inspector with 500 sessions, each with an open tab, an agent and a token, of which 100
 * stream 20 chunks a second. It measures the API's latency and the server's memory, then ends the sessions
 * and does it all again, to see whether the memory is reused. Linux only.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { chunk, enveloped, serveAgent, task } from "../support/agents/mock.ts";
import { runInspector } from "../support/inspector.ts";

const [SESSIONS, STREAMING, SECONDS, ROUNDS] = [500, 100, 20, 3];

await using agent = serveAgent((seen) => {
  const event = (result: unknown) =>
    new TextEncoder().encode(`data: ${JSON.stringify(enveloped(seen, result))}\n\n`);
  const body = new ReadableStream({
    start: (stream) => stream.enqueue(event({ task: task("WORKING") })),
    pull: (stream) =>
      sleep(50).then(() => stream.enqueue(event(chunk("word ", true)))).catch(() => {}),
  });
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
});
await using inspector = await runInspector([
  ...["--hosted", "--host", "127.0.0.1", "--egress-allow", "127.0.0.1"],
  ...["--client-header", "X-Forwarded-For", "--session-idle-timeout", "5s"],
]);

function megabytes() {
  const status = Deno.readTextFileSync(`/proc/${inspector.pid}/status`);
  return Math.round(Number(/VmRSS:\s*(\d+)/.exec(status)![1]) / 1000);
}

async function openSession(index: number, signal: AbortSignal) {
  const client = { "x-forwarded-for": `10.0.${index >> 8}.${index & 255}` };
  const feed = await fetch(`${inspector.url}api/feed`, { headers: client });
  feed.body!.pipeTo(new WritableStream(), { signal }).catch(() => {});
  const headers = {
    cookie: feed.headers.get("set-cookie")!.split(";")[0],
    "content-type": "application/json",
  };
  async function call(path: string, json?: unknown) {
    const init = { headers, method: json ? "POST" : "GET", body: JSON.stringify(json) };
    const response = await fetch(`${inspector.url}api/${path}`, init);
    if (!response.ok) throw new Error(await response.text());
    return await response.json();
  }
  const { id } = await call("agents", { address: agent.url });
  await call(`agents/${id}/credentials`, { kind: "bearer", value: crypto.randomUUID() });
  return { id, call };
}

console.log(`idle: ${megabytes()} MB`);
for (let round = 1; round <= ROUNDS; round++) {
  const leave = new AbortController();
  const sessions = [];
  for (let index = 0; index < SESSIONS; index++) {
    sessions.push(await openSession(index, leave.signal));
  }
  await sleep(1000);
  for (const { id, call } of sessions.slice(0, STREAMING)) {
    await call(`chat/${id}/messages`, { text: "Go on" });
  }

  // Each session reads its agent's card every two seconds.
  const times: number[] = [];
  let peak = 0;
  const sampler = setInterval(() => peak = Math.max(peak, megabytes()), 250);
  await Promise.all(sessions.map(async ({ id, call }, index) => {
    await sleep(index * 2000 / SESSIONS);
    for (let read = 0; read < SECONDS / 2; read++) {
      const started = performance.now();
      await call(`cards/${id}/public`);
      times.push(performance.now() - started);
      await sleep(2000);
    }
  }));
  clearInterval(sampler);
  leave.abort();
  await sleep(round === ROUNDS ? 45_000 : 8000);
  const at = (share: number) =>
    times.sort((a, b) => a - b)[Math.floor(times.length * share)].toFixed(1);
  console.log(
    `round ${round}: p50 ${at(0.5)} ms, p95 ${
      at(0.95)
    } ms, peak ${peak} MB, after ${megabytes()} MB`,
  );
}
