/**
 * What `a2ash tap` costs. The tap is the real command in its own process, and each figure is taken
 * turn about with and without it. Run it as `deno run -A tests/bench/tap.ts`; memory needs Linux.
 */
import { fileURLToPath } from "node:url";
import { table } from "../../lib/view/table.ts";
import { unpainted } from "../../lib/view/text.ts";
import { connect } from "../../mod.ts";
import { cardFor, status, task } from "../support/agents/mock.ts";
import { spawnAgent } from "../support/agents/spawn.ts";
import { CLI } from "../support/cli.ts";

const rows: string[][] = [];
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
const ms = (value: number) => `${value.toFixed(value < 0.1 ? 4 : 2)} ms`;
const report = (name: string, [direct, tapped]: number[]) =>
  rows.push([name, ms(direct), ms(tapped), ms(tapped - direct)]);
const tapOn = (url: string) => spawnAgent(Deno.execPath(), ["run", "-A", CLI, "tap", url]);

async function timed(work: () => Promise<unknown>) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The median time of each piece of work, after a fifth of the runs as a warm-up. */
async function turnAbout(works: (() => Promise<unknown>)[], runs: number) {
  const times = works.map((): number[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, work] of works.entries()) times[index].push(await timed(work));
  }
  return times.map((all) => median(all.slice(runs / 5)));
}

function openStream(url: string, text: string) {
  const message = { messageId: "m", role: "ROLE_USER", parts: [{ text }] };
  return fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", "a2a-version": "1.0" },
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "SendStreamingMessage",
      params: { message },
    }),
  }).then(({ body }) => body!);
}
const drain = async (url: string, text: string) =>
  (await openStream(url, text)).pipeTo(new WritableStream());

const script = fileURLToPath(import.meta.resolve("./agent.ts"));
await using agent = await spawnAgent(Deno.execPath(), ["run", "-A", script]);
{
  await using tap = await tapOn(agent.url);
  for (const transport of ["jsonrpc", "rest", "grpc"] as const) {
    await using direct = await connect(agent.url, { transport });
    await using tapped = await connect(tap.url, { transport });
    const calls = [direct, tapped].map((it) => () => it.send("When?"));
    report(`A call, ${transport}`, await turnAbout(calls, 2000));
    const streams = [direct, tapped].map((it) => async () => await it.stream("chunks 20000"));
    const times = await turnAbout(streams, 5);
    report(`An event in a flood, ${transport}`, times.map((time) => time / 20_000));
  }
}

// This agent sends an event only when it is told to, so that each one's own delay can be timed.
const open: ReadableStreamDefaultController[] = [];
const emit = (stream: ReadableStreamDefaultController, result: unknown) =>
  stream.enqueue(
    new TextEncoder().encode(`data: ${JSON.stringify({ jsonrpc: "2.0", id: 1, result })}\n\n`),
  );
const paced = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
  if (request.method === "GET") return Response.json(cardFor(new URL(request.url).origin));
  await request.text();
  const start = (stream: ReadableStreamDefaultController) => {
    open.push(stream);
    emit(stream, { task: task("WORKING") });
  };
  return new Response(new ReadableStream({ start }), {
    headers: { "content-type": "text/event-stream" },
  });
});
/** Opens streams, and gives a function that sends an event on each and waits for them all. */
async function streamsTo(base: string, count: number) {
  const readers = await Promise.all(Array.from({ length: count }, async () => {
    const reader = (await openStream(base, "paced")).getReader();
    await reader.read();
    return reader;
  }));
  const streams = open.splice(0);
  return () => {
    for (const stream of streams) emit(stream, status("WORKING"));
    return Promise.all(readers.map((reader) => reader.read()));
  };
}

{
  const url = `http://127.0.0.1:${paced.addr.port}`;
  await using tap = await tapOn(url);
  report(
    "An event on its own",
    await turnAbout([await streamsTo(url, 1), await streamsTo(tap.url, 1)], 3000),
  );
  const crowds = [await streamsTo(url, 200), await streamsTo(tap.url, 200)];
  const times = await turnAbout(crowds, 50);
  report("An event, with 200 streams open and busy", times.map((time) => time / 200));
}

console.log(
  unpainted(table(rows, { head: ["Median time of", "Direct", "Through the tap", "Added"] })),
);
if (Deno.build.os === "linux") {
  await using tap = await tapOn(agent.url);
  for (const amount of [0, 100_000, 1_000_000, 3_000_000]) {
    await drain(tap.url, `statuses ${amount}`);
    const [, peak] = /VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${tap.pid}/status`))!;
    const megabytes = (Number(peak) * 1024 / 1e6).toFixed(0);
    console.log(
      `Peak memory after a stream of ${amount.toLocaleString("en")} events: ${megabytes} MB`,
    );
  }
}
paced.unref();
