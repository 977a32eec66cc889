import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { connect } from "../../mod.ts";
import { cardFor, task } from "../support/agents/mock.ts";
import { pythonWith } from "./agents.ts";

const SCRIPT = fileURLToPath(import.meta.resolve("../support/agents/botocore_signature.py"));
const ARN = encodeURIComponent("arn:aws:bedrock-agentcore:eu-west-1:111122223333:runtime/ferry-1");

Deno.test("a gateway that checks signatures with botocore lets each request in", async () => {
  const python = await pythonWith("botocore");
  let accepted = 0;
  await using gateway = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async (request) => {
      const { method, url } = request;
      const [, names, signature] = /SignedHeaders=(.+), Signature=(.+)/
        .exec(request.headers.get("authorization") ?? "") ?? [];
      if (!names) return new Response(null, { status: 403 });
      const headers = Object.fromEntries(
        names.split(";").map((it) => [it, request.headers.get(it)]),
      );
      const body = await request.text();
      const expected = execFileSync(python, [
        SCRIPT,
        JSON.stringify({ method, url, headers, body }),
      ]);
      if (signature !== String(expected).trim()) return new Response(null, { status: 403 });
      accepted++;
      if (url.endsWith(".json")) return Response.json(cardFor(base, "HTTP+JSON"));
      return Response.json(method === "POST" ? { task: task("COMPLETED") } : { tasks: [] });
    },
  );
  const base = `http://127.0.0.1:${gateway.addr.port}/runtimes/${ARN}/invocations/`;
  await using agent = await connect(base, {
    headers: { "X-Amzn-Bedrock-AgentCore-Runtime-Session-Id": "a  session" },
    awsSigv4: {
      ...{ region: "eu-west-1", service: "bedrock-agentcore" },
      ...{ accessKeyId: "AKIDEXAMPLE", secretAccessKey: "secret", sessionToken: "a/b+c=" },
    },
  });
  assert.equal((await agent.send("Når går færgen?")).state, "completed");
  assert.deepEqual(await agent.listTasks({ contextId: "a b+c/é" }), []);
  assert.equal(accepted, 3);
});
