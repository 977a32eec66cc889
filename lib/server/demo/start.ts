import type { DemoAgent, DemoOptions } from "./options.ts";

/**
 * Starts the demo agent in this process, on loopback. Its server is loaded on first use.
 *
 * @throws {A2ashError} If the port is in use.
 */
export async function startDemoAgent(options?: DemoOptions): Promise<DemoAgent> {
  const demo: typeof import("./agent.ts") = await import(
    import.meta.resolve("./agent.ts")
  );
  return await demo.startDemoAgent(options);
}
