/** Installs and starts the agents in frameworks/. script.py there says how they answer. */
import { fileURLToPath } from "node:url";
import { spawnAgent, type SpawnedAgent } from "../support/agents/spawn.ts";
import { installedOnce, pythonWith, run } from "./agents.ts";

const FOLDER = fileURLToPath(new URL("frameworks", import.meta.url));
const MASTRA_PACKAGES = [
  // The date pins the packages that these depend on.
  "--before=2027-01-04T12:00Z",
  "@hono/node-server@2.1.13",
  "@mastra/core@1.85.0",
  "@mastra/hono@1.7.9",
  "@mastra/server@1.67.0",
  "hono@4.13.28",
  "zod@4.7.0",
];

/** A framework on which there is an agent. */
export type Framework = "adk" | "langgraph" | "strands" | "agno" | "microsoft" | "mastra";

/** Installs a framework under `.cache/` if need be, and starts its agent with these flags. */
export async function startFramework(name: Framework, ...flags: string[]): Promise<SpawnedAgent> {
  const [program, script] = name === "mastra" ? await installMastra() : await installPython(name);
  return await start(program, [script, ...flags]);
}

/** Starts one of the two ADK agents in adk_team.py, of which the planner calls the worker. */
export async function startAdkTeamMember(...args: string[]): Promise<SpawnedAgent> {
  const [python] = await installPython("adk");
  return await start(python, [`${FOLDER}/adk_team.py`, ...args]);
}

async function start(program: string, args: string[]): Promise<SpawnedAgent> {
  // LangGraph writes its state in the working folder.
  await using cleanup = new AsyncDisposableStack();
  const cwd = cleanup.adopt(await Deno.makeTempDir(), (it) => Deno.remove(it, { recursive: true }));
  const { url, pid } = cleanup.use(await spawnAgent(program, args, cwd));
  const owner = cleanup.move();
  return { url, pid, [Symbol.asyncDispose]: () => owner.disposeAsync() };
}

async function installPython(name: Framework): Promise<[string, string]> {
  return [await pythonWith(name, FOLDER), `${FOLDER}/${name}_agent.py`];
}

async function installMastra(): Promise<[string, string]> {
  const folder = await installedOnce("mastra", MASTRA_PACKAGES.join(), async (folder) => {
    await Deno.mkdir(folder, { recursive: true });
    const flags = ["--no-audit", "--no-fund", "--ignore-scripts", "--legacy-peer-deps"];
    await run("npm", "install", "--prefix", folder, ...flags, ...MASTRA_PACKAGES);
  });
  await Deno.copyFile(`${FOLDER}/mastra_agent.mjs`, `${folder}/agent.mjs`);
  return ["node", `${folder}/agent.mjs`];
}
