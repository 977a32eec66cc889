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
/** What the Python agents share, besides their SDK. */
const SERVER_PACKAGES = ["uvicorn==0.58.0", "starlette==1.11.2", "pydantic==2.14.4"];
const GRPC_PACKAGES = ["grpcio==1.86.1", "protobuf==7.37.1", "sse-starlette==5.0.1"];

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
 * The interpreter of a virtual environment, made on first use. `packages` are the arguments of
 * `uv pip install`, which takes seconds where pip takes a minute. If they name a file, `contents`
 * is its text.
 */
export async function pythonWith(packages: string[], contents = packages.join()): Promise<string> {
  const tools = await installedOnce(
    "uv",
    UV,
    (folder) => run("python3", "-m", "pip", "install", "--quiet", "--target", folder, UV),
  );
  const venv = await installedOnce("python", contents, async (venv) => {
    await run(`${tools}/bin/uv`, "venv", "--clear", "--python", "python3", venv);
    await run(`${tools}/bin/uv`, "pip", "install", "--python", venv, ...packages);
  });
  return `${venv}/bin/python`;
}

function pythonAgent(script: string, packages: string[]) {
  return async (flags: string[] = []) =>
    spawnAgent(await pythonWith([...packages, ...SERVER_PACKAGES]), [
      `${AGENTS}/${script}`,
      ...flags,
    ]);
}

const pySdk = pythonAgent("py_sdk_agent.py", [
  "a2a-sdk[http-server,grpc]==1.4.1",
  ...GRPC_PACKAGES,
]);
const pySdk03 = pythonAgent("py_sdk_03_agent.py", [
  "a2a-sdk[http-server,grpc]==0.3.26",
  "fastapi==0.170.9",
  ...GRPC_PACKAGES,
]);
const fasta2a = pythonAgent("fasta2a_agent.py", ["fasta2a==2.1.1"]);

/** A SLIM node with an agent on it. Its `url` is JSON, with the `node` and the `card`. */
export async function startSlima2a(flags: string[]): Promise<SpawnedAgent> {
  const packages = ["slima2a==0.9.3", "slim-bindings==3.3.9", "a2a-sdk[grpc]==1.2.3"];
  const python = await pythonWith([...packages, "grpcio==1.86.1", "protobuf==7.37.1"]);
  return await spawnAgent(python, [`${AGENTS}/slima2a_agent.py`, ...flags]);
}

async function goSdk(): Promise<SpawnedAgent> {
  const binary = `${CACHE}/go_sdk_agent`;
  await run("go", "build", "-C", `${AGENTS}/go_sdk_agent`, "-buildvcs=false", "-o", binary, ".");
  return spawnAgent(binary);
}

const STARTERS = {
  "js-sdk": spawnJsSdkAgent,
  "py-sdk": (style: AgentStyle) => pySdk(styleFlags(style)),
  "js-sdk-0.3": (style: AgentStyle) => spawnJsSdkAgent(style, "0.3"),
  "py-sdk-0.3": (style: AgentStyle) => pySdk03(styleFlags(style)),
  "fasta2a": () => fasta2a(),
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
