/** Scenario files in a temporary folder, and runs of them. */
import { dirname, join } from "node:path";
import { type RunOptions, runScenarios } from "../../conformance/mod.ts";
import type { Agent } from "../../lib/client/agent.ts";
import { tempDir } from "../support/cli.ts";

export async function folderWith(files: Record<string, string | Uint8Array>) {
  const dir = await tempDir();
  for (const [name, content] of Object.entries(files)) {
    await Deno.mkdir(dirname(join(dir.path, name)), { recursive: true });
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    await Deno.writeFile(join(dir.path, name), bytes);
  }
  return dir;
}

export async function run(agent: Agent, yaml: string, options?: RunOptions) {
  await using dir = await folderWith({ "test.yaml": yaml });
  return await runScenarios(agent, dir.path, options);
}

/** The first result on the first binding. */
export async function runOne(agent: Agent, yaml: string, options?: RunOptions) {
  return (await run(agent, yaml, options)).bindings[0].tests[0];
}

/** The text that a position marks. */
export function marked(position?: { text: string; column: number; length: number }) {
  return position?.text.slice(position.column - 1, position.column - 1 + position.length);
}
