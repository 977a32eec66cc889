/** How the link to SLIM decides that an agent is there, on a stand-in for the native library. */
import assert from "node:assert/strict";
import { Link } from "../../lib/wire/slim/process/link.ts";

const AGENT = ["harbour", "desk", "ferry"];

/** A link on which the first `lost` handshakes get no answer. */
function linkThatLoses(lost: number): Promise<Link> {
  const library = `
    let lost = ${lost};
    const app = {
      async subscribeAsync() {},
      async setRouteAsync() {},
      async deleteSessionAndWaitAsync() {},
      async createSessionAndWaitAsync() {
        if (lost-- > 0) throw new Error("retries exhausted");
      },
    };
    const service = { createApp: () => app, connectAsync: async () => 1n, disconnect() {} };
    const config = () => ({});
    const variants = { FixedInterval: Object, SharedSecret: Object };
    export const Name = Array, SessionType = {}, getGlobalService = () => service;
    export {
      config as initializeWithConfigs, config as newRuntimeConfig, config as newTracingConfig,
      config as newServiceConfig, config as newInsecureClientConfig, variants as BackoffConfig,
      variants as IdentityProviderConfig, variants as IdentityVerifierConfig,
    };`;
  return Link.open({
    library: `data:text/javascript,${encodeURIComponent(library)}`,
    node: "http://127.0.0.1",
    localName: ["harbour", "desk", "caller"],
    identity: { kind: "secret", secret: "s".repeat(32) },
    tls: {},
  });
}

Deno.test("an agent that loses two handshakes and answers the third is there", async () => {
  const link = await linkThatLoses(2);
  await assert.doesNotReject(link.ping(AGENT));
});

Deno.test("an agent that answers no handshake is absent, or gone if it once answered", async () => {
  const link = await linkThatLoses(Infinity);
  const detail = "retries exhausted";
  await assert.rejects(link.ping(AGENT), { failure: { at: "absent", detail } });
  link.heardFrom(AGENT);
  await assert.rejects(link.ping(AGENT), { failure: { at: "gone", detail } });
});
