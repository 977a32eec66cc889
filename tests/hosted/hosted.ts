/** A hosted inspector in this process, with limits that only the one under test can reach. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { valueOf } from "../../lib/args/params.ts";
import { EgressPolicy } from "../../lib/net/egress.ts";
import { HOSTED_FLAGS, type HostedLimits } from "../../repl/inspector/hosted/flags.ts";
import { startHosted } from "../../repl/inspector/hosted/start.ts";
import { signIn } from "../support/inspector.ts";

export const DEFAULTS = Object.fromEntries(
  Object.entries(HOSTED_FLAGS).flatMap(([name, flag]) =>
    "fallback" in flag ? [[name, valueOf(flag, [flag.fallback], name)]] : []
  ),
) as HostedLimits;

const ROOMY = {
  requestRate: 1000,
  sessionEgressRate: 1000,
  clientEgressRate: 1000,
  egressRate: 1000,
};

export type User = Awaited<ReturnType<typeof signIn>>;

export function host(limits: Partial<HostedLimits> = {}) {
  const stack = new AsyncDisposableStack();
  const { port, visitors } = stack.use(startHosted({
    host: "127.0.0.1",
    port: 0,
    limits: { ...DEFAULTS, ...ROOMY, clientHeader: "X-Forwarded-For", ...limits },
    egress: new EgressPolicy({ allow: ["127.0.0.1"] }),
  }));
  const url = `http://127.0.0.1:${port}/`;
  return {
    url,
    visitors,
    /** A browser with an open tab. */
    user: async (client = "192.0.2.1") =>
      stack.use(await signIn(url, { "x-forwarded-for": client })),
    /** One call to the API, which starts a session unless it has a cookie. */
    async knock(headers: Record<string, string> = {}) {
      const response = await fetch(`${url}api/agents/saved`, { headers });
      const setCookie = response.headers.get("set-cookie");
      const { status } = response;
      return { status, setCookie, cookie: setCookie?.split(";")[0]!, text: await response.text() };
    },
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}

/** Adds an agent, and gives it once it is connected or has failed. */
export async function addAgent(user: User, address: string) {
  const { body: { id } } = await user.call("POST agents", { address });
  return await user.until("agents", (it) => it.id === id && it.status !== "connecting");
}

/** Runs a scenario, and gives the run once it has ended. */
export async function runScenario(user: User, agentId: string, text: string) {
  const before = user.values("testRuns").at(-1)?.id;
  const { status, body } = await user.call(`POST tests/${agentId}/scenarios`, { text });
  if (status !== 200) return { problem: body };
  return await user.until("testRuns", (it) => it.id !== before && it.status === "ended");
}

/** Waits until a condition holds, and fails if it has not after a minute. */
export async function eventually(holds: () => boolean | Promise<boolean>) {
  const deadline = Date.now() + 60_000;
  while (!await holds()) {
    assert.ok(Date.now() < deadline, `Still waiting for ${holds}`);
    await sleep(20);
  }
}
