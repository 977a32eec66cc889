// A run of the built-in suite does not pass if something went wrong that kept tests from running.
import assert from "node:assert/strict";
import { REPORT_FORMATS } from "../../conformance/reports/formats.ts";
import { summaryView } from "../../conformance/reports/terminal.ts";
import { connect, type ConnectOptions, type RunOptions, startDemoAgent } from "../../mod.ts";
import { stopClock } from "../support/clock.ts";
import { refusing } from "./faults/fault.ts";
import { type Call, startProxy, type Tampering } from "./faults/proxy.ts";
import { runSuite } from "./faults/suite.ts";

async function runUnder(fault: Tampering, options: RunOptions, client?: ConnectOptions) {
  await using demo = await startDemoAgent();
  await using proxy = startProxy(demo.url, fault);
  await using agent = await connect(proxy.url, client);
  return await runSuite(agent, { transports: ["rest"], behaviors: [], ...options });
}

const only = (...ids: string[]) => ({ filter: [`/^(${ids.join("|")})$/`] });

/** Refuses the first `times` requests whose URL matches, and notes when each such request came. */
function limiting(url: RegExp, times: number, headers = {}, status = 429) {
  const seen: number[] = [];
  const route = (request: Request) =>
    url.test(request.url) && seen.push(performance.now()) <= times
      ? new Response(null, { status, headers })
      : undefined;
  return { route, seen };
}

Deno.test("a busy agent is waited for, and a refused message is not counted", async () => {
  const limits = [
    limiting(/:send/, 2),
    limiting(/:send/, 1, { "retry-after": "0.5" }, 503),
    // What nginx's limit_req answers by default.
    limiting(/:send/, 1, { "content-type": "text/html" }, 503),
  ];
  for (const limit of limits) {
    const { verdict, bindings } = await runUnder(limit, only("get-task"));
    assert.deepEqual([verdict, bindings[0].messages], ["passed", 1]);
  }
  const [refused, served] = limits[1].seen;
  assert.ok(served - refused > 450);
});

Deno.test("a message is not sent again after a gateway has timed out on it", async () => {
  using clock = stopClock();
  let sends = 0;
  const route = ({ url }: Request) => {
    if (!/:(send|stream)$/.test(url)) return undefined;
    sends++;
    clock.advance(11_000);
    return new Response(null, { status: 503, headers: { "content-type": "text/html" } });
  };
  const { bindings } = await runUnder({ route }, only("send-accepted"));
  assert.equal(sends, bindings[0].messages);
});

Deno.test("one test that a rate limit stops makes the run inconclusive", async () => {
  const limit = limiting(/:send/, Infinity, { "retry-after": "3600" });
  const run = await runUnder(limit, only("get-task", "card-.*"));
  assert.deepEqual([run.verdict, run.reason, limit.seen.length], [
    "inconclusive",
    "1 test could not run, because the agent is limiting the rate of requests",
    1,
  ]);
  const skipped = run.bindings[0].tests.find(({ id }) => id === "get-task");
  assert.match(skipped!.skipHint!, /Raise the agent's limit/);
});

Deno.test("the agent is not blamed for a failure that a wait may have caused", async () => {
  // A run's first cancellation is no test's: it finds the media type that the agent takes.
  const outcomeOf = async (id: string, refusals: number) => {
    const limit = limiting(/:cancel/, refusals);
    const route = (request: Request) =>
      limit.route(request) ?? (/:cancel/.test(request.url) ? Response.json({}) : undefined);
    const { bindings } = await runUnder({ route }, only(id));
    return bindings[0].tests.find((test) => test.id === id)!.outcome;
  };
  assert.equal(await outcomeOf("cancel-ended", 0), "fail");
  assert.equal(await outcomeOf("cancel-ended", 2), "skip");
});

Deno.test("a task that ends during a wait is only too quick for its test", async () => {
  let tries = 0;
  const gone: Tampering = {
    on: "subscribe_to_task",
    request: ({ params }) => params.id = crypto.randomUUID(),
    head: (head) => ++tries === 1 && (head.status = 429),
  };
  const options = { ...only("get-task", "jsonrpc-stream-ids"), transports: ["jsonrpc" as const] };
  const { verdict, reason } = await runUnder(gone, options);
  assert.deepEqual([verdict, tries], ["passed", 2], reason);
});

Deno.test("an error in the set-up makes the run inconclusive", async () => {
  let sends = 0;
  const hiccup: Tampering = {
    request: ({ operation }) =>
      operation === "send_message" && ++sends === 1 && refusing(-32603).request(),
  };
  const options = { ...only("get-task", "stream-first.*"), transports: ["jsonrpc" as const] };
  const { verdict, reason } = await runUnder(hiccup, options);
  assert.equal(verdict, "inconclusive");
  assert.match(reason, /could not run, because the set-up failed: SendMessage gave InternalError/);
});

Deno.test("a lawful refusal or a direct reply is no failure of the set-up", async () => {
  const message = { messageId: "m", role: "ROLE_AGENT", parts: [{ text: "Hello" }] };
  const request = ({ operation, params }: Call) =>
    operation === "list_tasks"
      ? { error: { code: -32050, message: "Permission denied" } }
      : params.configuration?.returnImmediately && { result: { message } };
  const { verdict, reason } = await runUnder({ request }, {
    ...only("get-task", "list-bad-token", "cancel-task"),
    transports: ["jsonrpc"],
  });
  assert.equal(verdict, "passed", reason);
});

Deno.test("a run names the version on the card that it did not test", async () => {
  for (const [version, other] of [[undefined, "0.3"], ["0.3", "1.0"]] as const) {
    const run = await runUnder({}, { tags: ["card"], transports: ["jsonrpc"] }, { version });
    const reports = [REPORT_FORMATS.markdown(run), REPORT_FORMATS.html(run), summaryView(run, run)];
    for (const text of reports) assert.ok(text.includes(`not tested: use --a2a-version ${other}`));
  }
  const { untestedVersions } = await runUnder({ v03: true }, { tags: ["card"] });
  assert.equal(untestedVersions, undefined);
});
