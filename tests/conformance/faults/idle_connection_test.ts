// A server may close a connection that it has kept alive, just as a request is sent on it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, connect as dial, createServer } from "node:net";
import { connect, runConformance, startDemoAgent } from "../../../mod.ts";
import { startProxy } from "./proxy.ts";

Deno.test(
  "a request that is lost with its connection fails no test",
  { sanitizeOps: false, sanitizeResources: false },
  async () => {
    await using demo = await startDemoAgent();
    const toLose = new Set(["SendMessage", "CancelTask", "NoSuchMethod"]);
    const relay = createServer((client) => {
      const agent = dial(Number(new URL(demo.url).port), "127.0.0.1");
      client.on("data", (chunk) => {
        const method = String(chunk).match(/"method":"(\w+)"/)?.[1] ?? "";
        if (toLose.delete(method)) client.destroy();
        else agent.write(chunk);
      });
      agent.on("error", () => {}).pipe(client);
      client.on("error", () => {}).on("close", () => agent.destroy());
    });
    await once(relay.listen(0, "127.0.0.1").unref(), "listening");
    const url = `http://127.0.0.1:${(relay.address() as AddressInfo).port}/`;
    await using proxy = startProxy(demo.url, { card: (it) => it.supportedInterfaces[0].url = url });
    await using agent = await connect(proxy.url);
    const { bindings: [{ tests, messages }] } = await runConformance(agent, {
      transports: ["jsonrpc"],
      filter: ["send-result", "cancel-unknown", "jsonrpc-unknown-method"],
    });
    relay.close();
    assert.deepEqual(tests.map(({ outcome }) => outcome), ["pass", "pass", "pass"]);
    assert.deepEqual([toLose.size, messages], [0, 2]);
  },
);
