import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import {
  type AgentStyle,
  spawnAgent,
  type SpawnedAgent,
  spawnJsSdkAgent,
  styleFlags,
} from "../support/agents/spawn.ts";

const AGENTS = fileURLToPath(new URL("../support/agents", import.meta.url));
const CACHE = fileURLToPath(new URL("../../.cache/interop", import.meta.url));

const UV = "uv==0.14.0";

/** Runs a program, and throws with its error output if it fails. */
export async function run(command: string, ...args: string[]): Promise<void> {
  const { success, stderr } = await new Deno.Command(command, { args }).output();
  if (success) return;
  throw new Error(`"${command} ${args.join(" ")}" failed:\n${new TextDecoder().decode(stderr)}`);
}

/** A folder under `.cache/` that `install` fills on first use, and again if `contents` changes. */
export async function installedOnce(
  name: string,
  contents: string,
  install: (folder: string) => Promise<void>,
): Promise<string> {
  const key = createHash("sha256").update(contents).digest("hex").slice(0, 12);
  const folder = `${CACHE}/${name}-${key}`;
  await Deno.mkdir(CACHE, { recursive: true });
  // Test files may run side by side.
  using lock = await Deno.create(`${folder}.lock`);
  await lock.lock(true);
  if (!existsSync(`${folder}/ready`)) {
    await install(folder);
    await Deno.writeTextFile(`${folder}/ready`, contents);
  }
  return folder;
}

/**
 * The interpreter of a virtual environment, made on first use by uv, which takes seconds where pip
 * takes a minute. The requirements pin every package, so that no new release can break a test.
 */
export async function pythonWith(name: string, folder = AGENTS): Promise<string> {
  const file = `${folder}/requirements/${name}.txt`;
  const tools = await installedOnce(
    "uv",
    UV,
    (folder) => run("python3", "-m", "pip", "install", "--quiet", "--target", folder, UV),
  );
  const venv = await installedOnce("python", await Deno.readTextFile(file), async (venv) => {
    await run(`${tools}/bin/uv`, "venv", "--clear", "--python", "python3", venv);
    await run(`${tools}/bin/uv`, "pip", "install", "--python", venv, "--no-deps", "-r", file);
  });
  return `${venv}/bin/python`;
}

async function pythonAgent(name: string, flags: string[] = []): Promise<SpawnedAgent> {
  return await spawnAgent(await pythonWith(name), [`${AGENTS}/${name}_agent.py`, ...flags]);
}

/** A SLIM node with an agent on it. Its `url` is JSON, with the `node` and the `card`. */
export function startSlima2a(flags: string[]): Promise<SpawnedAgent> {
  return pythonAgent("slima2a", flags);
}

async function goSdk(): Promise<SpawnedAgent> {
  const binary = `${CACHE}/go_sdk_agent`;
  await run("go", "build", "-C", `${AGENTS}/go_sdk_agent`, "-buildvcs=false", "-o", binary, ".");
  return spawnAgent(binary);
}

const STARTERS = {
  "js-sdk": spawnJsSdkAgent,
  "py-sdk": (style: AgentStyle) => pythonAgent("py_sdk", styleFlags(style)),
  "js-sdk-0.3": (style: AgentStyle) => spawnJsSdkAgent(style, "0.3"),
  "py-sdk-0.3": (style: AgentStyle) => pythonAgent("py_sdk_03", styleFlags(style)),
  "fasta2a": () => pythonAgent("fasta2a"),
  "go-sdk": goSdk,
};

/** An agent that others' code serves. */
export type AgentName = keyof typeof STARTERS;

/** Every such agent. */
export const AGENT_NAMES = Object.keys(STARTERS) as AgentName[];

/**
 * Installs the agent under `.cache/` if need be, and starts it. Only the JS and Python SDKs
 * have styles; the rest always ask "Which pier?" and answer the reply with "You said: …".
 */
export function startAgent(name: AgentName, style: AgentStyle = {}): Promise<SpawnedAgent> {
  return STARTERS[name](style);
}
