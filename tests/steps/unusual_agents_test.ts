/** What particular frameworks and gateways do, in samples that are modelled on them. */
import assert from "node:assert/strict";
import { connect, runScenarios } from "../../mod.ts";
import {
  answer,
  cardFor,
  eventsAtOnce,
  rpcError,
  serve,
  serveAgent,
  task,
} from "../support/agents/mock.ts";
import { a2ash, tempDir } from "../support/cli.ts";
import { END, piece, START, streamsInTurn } from "./agents.ts";

const APPEND = { append: true };
const TOOL = piece("t-1:stream:tool:p", [{
  data: { call_id: "1", tool: "pay", status: "completed", input: {}, output: "Paid" },
}]);

Deno.test("a request that is only in a history which must be asked for can be approved", async () => {
  const request = { callId: "1", name: "pay", args: {} };
  const parts = [{ kind: "data", data: { request, status: "awaiting_approval" } }];
  const history = [
    { kind: "message", messageId: "u", role: "user", parts: [{ kind: "text", text: "Pay" }] },
    { kind: "message", messageId: "a", role: "agent", parts },
  ];
  await using server = serveAgent((seen) => {
    const { method, params } = seen.body;
    const state = method === "tasks/get" ? "input-required" : "completed";
    const stored = { kind: "task", id: "t-1", contextId: "c-1", status: { state } };
    return answer(seen, { ...stored, history: params.historyLength ? history : [] });
  }, (origin) => cardFor(origin, "JSONRPC", "0.3"));

  const { code } = await a2ash(["send", "-a", server.url, "--approve", "--task-id", "t-1"]);
  assert.equal(code, 0);
  const { message } = server.requests.at(-1)!.body.params;
  assert.deepEqual(message.parts[0].data, { callId: "1", outcome: "proceed_once" });

  await using agent = await connect(server.url);
  assert.equal((await agent.history("t-1"))[0].parts[0].text, "Pay");
  assert.deepEqual((await agent.getTask("t-1", { historyLength: 0 })).approvals, []);
});

Deno.test("a last chunk that repeats what followed a tool is not printed again", async () => {
  for (const [last, printed] of [["Not paid.", ""], ["paid.", "paid.\n"]]) {
    await using server = streamsInTurn([
      START,
      piece("a", ["Let me see. "]),
      TOOL,
      piece("a", ["Not paid."], {}, APPEND),
      piece("a", [last], {}, { lastChunk: true }),
      END,
    ]);
    const { stdout } = await a2ash(["send", "-a", server.url, "--stream", "Pay"]);
    assert.equal(stdout, `Let me see. Not paid.\n${printed}`);
  }
});

Deno.test("a draft that an artifact then gives whole is not shown as a note", async () => {
  await using server = streamsInTurn([
    START,
    piece("a", ["Let me see."], {}, { metadata: { adk_partial: true } }),
    piece("a", ["Let me see."]),
    TOOL,
    piece("b", ["The ferry leaves at nine."]),
    END,
  ]);
  const { stdout, stderr } = await a2ash(["send", "-a", server.url, "--stream", "When?"]);
  assert.equal(stdout, "Let me see.\nThe ferry leaves at nine.\n");
  assert.doesNotMatch(stderr, /Let me see/);
});

Deno.test("an error for a call with no credentials is not taken for an answer", async () => {
  for (const [status, said] of [[500, /accepted.*gets HTTP 500/], [504, /^error.*504/m]] as const) {
    await using gateway = serveAgent((seen) =>
      seen.headers.has("authorization")
        ? rpcError(seen, -32001, "No such task")
        : new Response(null, { status })
    );
    const flags = ["-a", gateway.url, "--bearer", "a-long-gateway-key"];
    const { stdout, stderr } = await a2ash(["auth", "verify", ...flags]);
    assert.match(stdout + stderr, said);
  }
});

Deno.test("connect says that an agent which cannot read tasks may still take messages", async () => {
  await using server = serveAgent(() => Response.json({ error: "Bad Request" }, { status: 400 }));
  const { code, stdout } = await a2ash(["connect", server.url]);
  assert.equal(code, 1);
  assert.match(stdout, /FAIL +interface[^]*400[^]*hint: .*a2ash send/);
});

Deno.test("a gateway that fails without credentials is asked for the card with them", async () => {
  await using gateway = serve(({ headers, url }) =>
    headers.has("authorization")
      ? Response.json(cardFor(url.origin))
      : new Response(null, { status: 500 })
  );
  await using agent = await connect(gateway.url, { bearer: "a-long-gateway-key" });
  assert.equal(agent.card.name, "Ferry Desk");
  await assert.rejects(connect(gateway.url), { hint: /read its log.*lacks credentials/ });
});

Deno.test("not_called cannot pass on a blocking send if only streams have the calls", async () => {
  await using server = serveAgent((seen) => {
    const { method, params: { message } } = seen.body;
    return method === "SendMessage"
      ? answer(seen, { task: { ...task("COMPLETED", "Paid"), history: [message] } })
      : eventsAtOnce(seen, [START, TOOL, END]);
  });
  await using folder = await tempDir();
  const steps = [
    { send: "Pay", stream: true, expect: { called: "pay" } },
    { send: "Pay", expect: { not_called: "pay" } },
  ];
  const path = `${folder.path}/pay.json`;
  await Deno.writeTextFile(path, JSON.stringify({ name: "Pay", steps }));
  await using agent = await connect(server.url);
  const { bindings: [{ tests: [test] }] } = await runScenarios(agent, [path]);
  assert.equal(test.outcome, "error");
  assert.match(test.failure!.message, /may not report its tools/);
});

Deno.test("an error that a missing header may have caused does not prove the credentials", async () => {
  await using gateway = serveAgent((seen) =>
    seen.headers.has("x-route")
      ? rpcError(seen, -32001, "No such task")
      : new Response(null, { status: 404 })
  );
  const flags = ["-a", gateway.url, "--bearer", "never-checked", "--svc-param", "X-Route=ferries"];
  const { code, stderr } = await a2ash(["auth", "verify", ...flags]);
  assert.notEqual(code, 0);
  assert.match(stderr, /Cannot tell if the credentials are checked/);
});

Deno.test("a history is read from an agent that refuses a long historyLength", async () => {
  const history = [{ messageId: "u", role: "ROLE_USER", parts: [{ text: "Pay" }] }];
  await using server = serveAgent((seen) =>
    seen.body.method === "GetTask" && !seen.body.params.historyLength
      ? answer(seen, { ...task("COMPLETED"), history })
      : rpcError(seen, -32602, "historyLength must be at most 100")
  );
  await using agent = await connect(server.url);
  assert.equal((await agent.history("t-1"))[0].parts[0].text, "Pay");
});

Deno.test("a right timestamp is not blamed for a gateway's Date in local time", async () => {
  const [now, later] = [new Date(), new Date(Date.now() + 2 * 3_600_000)];
  for (
    const [time, date, rules] of [[now, later, []], [later, now, ["timestamp-local"]]] as const
  ) {
    await using server = serveAgent((seen) => {
      const status = { state: "TASK_STATE_COMPLETED", timestamp: time.toISOString() };
      const response = answer(seen, { task: { ...task("COMPLETED", "Paid"), status } });
      response.headers.set("date", date.toUTCString());
      return response;
    });
    await using agent = await connect(server.url);
    assert.deepEqual((await agent.send("Pay")).findings.map(({ rule }) => rule), rules);
  }
});
