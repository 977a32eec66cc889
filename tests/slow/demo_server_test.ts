import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { connect, runConformance, startDemoAgent } from "../../mod.ts";
import { spawnAgent } from "../support/agents/spawn.ts";

const CLI = fileURLToPath(import.meta.resolve("../../cli.ts"));

function demoServer(...flags: string[]) {
  return new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "--quiet", CLI, "demo-server", ...flags],
    env: { NO_COLOR: "1" },
    stdout: "piped",
    stderr: "piped",
  }).spawn();
}

for (const signal of ["SIGINT", "SIGTERM"] as const) {
  Deno.test(`demo-server prints its URL, follows its flags and ends quietly on ${signal}`, async () => {
    await using server = demoServer(
      ...["--port", "0", "--require-auth", "--require-extension", "urn:example:v1"],
      ...["--without", "streaming", "--without", "push-notifications"],
    );
    const lines = server.stdout.pipeThrough(new TextDecoderStream()).values();
    const { value: url } = await lines.next();
    assert.match(url!, /^http:\/\/127\.0\.0\.1:\d+\n$/);

    await using agent = await connect(url!.trim());
    const { streaming, pushNotifications, extendedAgentCard, extensions } = agent.card.capabilities;
    assert.deepEqual([streaming, pushNotifications, extendedAgentCard], [false, false, true]);
    assert.equal(extensions?.[0].uri, "urn:example:v1");
    await assert.rejects(agent.send("hi"), { code: "unauthorized" });

    server.kill(signal);
    assert.deepEqual(await Array.fromAsync(lines), []);
    assert.equal(await new Response(server.stderr).text(), "");
    assert.equal((await server.status).code, 0);
  });
}

Deno.test("demo-server names what is wrong with its flags and exits 2", async () => {
  await using demo = await startDemoAgent();
  for (
    const [flags, cause] of [
      [["--port", new URL(demo.url).port], /the port is in use/],
      [["--port", "70000"], /65535/],
      [["--without", "ferries"], /streaming, pushNotifications or extendedAgentCard/],
      [["--require-extension", "ferries"], /URI/],
    ] as const
  ) {
    const { code, stderr } = await demoServer(...flags).output();
    assert.equal(code, 2);
    assert.match(new TextDecoder().decode(stderr), cause);
  }
});

Deno.test("demo-server outlives one conformance run after another", async () => {
  await using server = await spawnAgent(Deno.execPath(), [
    "run",
    "-A",
    CLI,
    "demo-server",
    "--port",
    "0",
  ]);
  for (let run = 0; run < 5; run++) {
    await using agent = await connect(server.url);
    assert.equal((await runConformance(agent)).verdict, "passed");
  }
});
