import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { spawnAgent } from "../support/agents/spawn.ts";
import { a2ash } from "../support/cli.ts";

const AGENT = fileURLToPath(import.meta.resolve("../support/agents/js_sdk_agent.ts"));

Deno.test("an answer that takes over two minutes arrives under default settings", async () => {
  await using agent = await spawnAgent(Deno.execPath(), ["run", "-A", AGENT, "--delay", "125000"]);
  const ways = ["jsonrpc", "rest", "grpc"].flatMap((transport) => [
    ["--transport", transport],
    ["--transport", transport, "--stream"],
  ]);
  await Promise.all(ways.map(async (flags) => {
    const { code, stdout, stderr } = await a2ash(["send", "When?", "-a", agent.url, ...flags]);
    assert.deepEqual([code, stdout], [0, "You said: When?\n"], `${flags.join(" ")}\n${stderr}`);
  }));
});
