import { Agent } from "./agent.ts";
import { Connection } from "./calls/connection.ts";
import type { ConnectOptions } from "./options.ts";
import { bindingOfEndpoint, wantedEndpoints } from "./discovery/choose_endpoint.ts";
import { locate, type LocatedAgent, type Target } from "./discovery/locate.ts";

/**
 * Finds an agent's card and chooses an interface. With `options.endpoint`, the target may be
 * `undefined`, and no card is needed.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { connect, startDemoAgent } from "../../mod.ts";
 *
 * await using demo = await startDemoAgent();
 * await using agent = await connect(demo.url);
 * const asked = await agent.send("book a ferry");
 * assert.equal(asked.state, "input-required");
 * assert.equal((await asked.reply("North")).state, "completed");
 * ```
 *
 * @throws {A2ashError} If the agent cannot be reached, has no card, or offers no usable interface.
 */
export async function connect(
  target: Target | undefined,
  options: ConnectOptions = {},
): Promise<Agent> {
  const site = await locate(target, options);
  try {
    await startPluginIfNeeded(site);
    return new Agent(new Connection(site, site.options));
  } catch (error) {
    await site.wire.close();
    throw error;
  }
}

/**
 * Starts a transport plugin if the user named one, or if no interface can be reached without.
 *
 * @throws {A2ashError} If the plugin fails, or the one that was named is missing.
 */
export async function startPluginIfNeeded(site: LocatedAgent): Promise<void> {
  const { found, options } = site;
  const { plugin, endpoint, slim, transport = [] } = options;
  const needed = endpoint
    ? plugin || (bindingOfEndpoint(options) === "slim" && !slim)
    : (plugin && [transport].flat().length === 0) || wantedEndpoints(found, options).length === 0;
  if (!needed) return;
  const { usePlugin }: typeof import("./discovery/use_plugin.ts") = await import(
    import.meta.resolve("./discovery/use_plugin.ts")
  );
  await usePlugin(site);
}
