import assert from "node:assert/strict";
import { REQUEST_RULES } from "../../lib/checks/request.ts";
import { connect, startDemoAgent, startTap } from "../../mod.ts";
import { answer, serveAgent, task } from "../support/agents/mock.ts";
import { until } from "./raw.ts";

const message = { messageId: "m", role: "ROLE_USER", parts: [{ text: "hi" }] };
const old = { kind: "message", messageId: "m", role: "user", parts: [{ kind: "text", text: "a" }] };
const rpc = (params: unknown, method = "SendMessage") => ({
  jsonrpc: "2.0",
  id: 1,
  method,
  params,
});
const HEADERS = {
  "content-type": "application/json",
  "a2a-version": "1.0",
  "a2a-extensions": "urn:fares",
};

type Case = [rules: string, body: unknown, headers?: object, path?: string];
const CASES: Case[] = [
  ["", rpc({ message })],
  ["", rpc({ message: old }, "message/send"), { "a2a-version": "" }],
  ["", { message }, {}, "/message:send"],
  ["", rpc({}, "tools/list"), {}, "/mcp"],
  ["request-syntax", "{"],
  ["request-content-type", rpc({ message }), { "content-type": "text/plain" }],
  ["request-envelope", { ...rpc({ message }), jsonrpc: "1.0" }],
  ["request-method", rpc({}, "SendMesage")],
  ["request-version", rpc({ message }), { "a2a-version": "" }],
  ["request-version", rpc({ message: old }, "message/send")],
  ["request-version", { message }, { "a2a-version": "" }, "/message:send"],
  ["request-role", rpc({ message: { ...message, role: "ROLE_AGENT" } })],
  ["request-capability", rpc({ message }, "SendStreamingMessage")],
  ["request-extension", rpc({ message }), { "a2a-extensions": "" }],
  ["field-required", rpc({ message: { ...message, messageId: undefined } })],
  ["field-required", rpc({}, "GetTask")],
  ["enum-value", rpc({ message: { ...old, role: "USER" } }, "message/send"), { "a2a-version": "" }],
];

Deno.test("each mistake of a caller is found, and is not blamed on the agent", async () => {
  await using demo = await startDemoAgent({
    without: ["streaming"],
    requiredExtension: "urn:fares",
  });
  await using tap = await startTap(demo.url);
  for (const [index, [rules, body, changes, path = "/"]] of CASES.entries()) {
    const headers = Object.entries({ ...HEADERS, ...changes }).filter(([, value]) => value);
    const text = typeof body === "string" ? body : JSON.stringify(body);
    await (await fetch(tap.url + path, { method: "POST", headers, body: text })).text();
    await until(() => tap.traffic[index]?.duration);
    const found = tap.traffic[index].findings.map(({ rule, by }) => `${by} ${rule}`);
    assert.deepEqual(found, rules ? [`caller ${rules}`] : [], text);
  }
  const tested = new Set(CASES.map(([rule]) => rule));
  assert.deepEqual(Object.keys(REQUEST_RULES).filter((rule) => !tested.has(rule)), []);
});

Deno.test("a fault in an answer is the agent's, and an echoed credential is masked", async () => {
  await using faulty = serveAgent((seen) =>
    answer(seen, { task: task("FINISHED", `you sent ${seen.headers.get("authorization")}`) })
  );
  await using tap = await startTap(faulty.url);
  await using agent = await connect(tap.url, { bearer: "harbour-light" });
  await agent.call("send_message", { message });
  await until(() => tap.traffic.at(-1)!.duration);
  const { findings, response } = tap.traffic.at(-1)!;
  assert.deepEqual(findings.map(({ rule, by }) => [rule, by]), [["enum-value", "agent"]]);
  assert.match(response!.body!, /you sent Bearer \[masked]/);
  // The tap's own look at the card had no credentials.
  assert.equal(faulty.requests[0].headers.get("authorization"), null);
});
