/** Mocks and taps as a library. Their servers load when they are first called. */

import { contextOf } from "../../lib/client/session/context.ts";
import type { TapOptions } from "../../lib/server/tap/options.ts";
import type { Mock, MockOptions, MockScript, Tap } from "./types.ts";

export type { TapAddress, TapOptions } from "../../lib/server/tap/options.ts";
export type * from "./types.ts";

/**
 * Starts a scripted agent in this process, from a mock file, a HAR file or a script in code.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { connect, startMock } from "../../mod.ts";
 *
 * await using mock = await startMock({
 *   replies: [{ when: { text: "ping" }, say: "pong" }, ({ text }) => text.toUpperCase()],
 * });
 * await using agent = await connect(mock.url);
 * assert.equal((await agent.send("hello")).text, "HELLO");
 * assert.equal(mock.received.length, 1);
 * ```
 *
 * @throws {A2ashError} If the script has a mistake, or the port is in use.
 */
export async function startMock(
  source: string | MockScript,
  options: MockOptions = {},
): Promise<Mock> {
  const session = contextOf(options);
  const [{ openMock }, { readScript, scriptFromCode }]: [
    typeof import("./mock.ts"),
    typeof import("./script.ts"),
  ] = await Promise.all([
    import(import.meta.resolve("./mock.ts")),
    import(import.meta.resolve("./script.ts")),
  ]);
  session.require("files", "read a mock");
  const script = typeof source === "string"
    ? await readScript(source, options.agent)
    : await scriptFromCode(source);
  return await openMock(script, session, options);
}

/**
 * Starts a recording reverse proxy in front of one agent or several. Callers that are given the
 * tap's address reach the agent as before, and every call is logged and checked.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { connect, startDemoAgent, startTap } from "../../mod.ts";
 *
 * await using demo = await startDemoAgent();
 * await using tap = await startTap(demo.url);
 * await using agent = await connect(tap.url);
 * await agent.send("Good morning");
 * assert.equal(tap.traffic[0].operation, "get_agent_card");
 * ```
 *
 * @throws {A2ashError} If an address cannot be read, or the port is in use.
 */
export async function startTap(
  agents: string | URL | readonly (string | URL)[],
  options: TapOptions = {},
): Promise<Tap> {
  const { openTap }: typeof import("./tap.ts") = await import(import.meta.resolve("./tap.ts"));
  return await openTap([agents].flat().map(String), contextOf(options), options);
}
