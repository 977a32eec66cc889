import { fileURLToPath } from "node:url";
import { startDemoAgent } from "../../../mod.ts";
import { spawnAgent, type SpawnedAgent } from "./spawn.ts";
import { closedPort } from "../servers.ts";

export const SECRET = "a-secret-that-has-over-thirty-two-bytes";
export const NAME = "harbour/desk/demo";

function peer(...args: string[]): Promise<SpawnedAgent> {
  const script = fileURLToPath(import.meta.resolve("./slim_peer.ts"));
  return spawnAgent(Deno.execPath(), ["run", "-A", "--no-config", "--no-lock", script, ...args]);
}

/** Starts a SLIM node, with TLS if it is given a certificate, a key and perhaps a client CA. */
export function spawnNode(...tls: string[]): Promise<SpawnedAgent> {
  // The port is ours and not the node's, so no other server takes it once the node is killed.
  return peer("node", `127.0.0.1:${closedPort()}`, ...tls);
}

/** Puts the demo agent on a node. Disposing of `relay` kills the process that is on SLIM. */
export async function demoOnSlim(node: string) {
  const demo = await startDemoAgent();
  const headers = { "a2a-version": "1.0" };
  const card = await (await fetch(`${demo.url}/.well-known/agent-card.json`, { headers })).json();
  const grpc = card.supportedInterfaces.find(({ protocolBinding }) => protocolBinding === "GRPC");
  const relay = await peer("agent", node, NAME, SECRET, `http://${grpc.url}`);
  for (const protocolVersion of ["0.3", "1.0"]) {
    card.supportedInterfaces.unshift({ url: NAME, protocolBinding: "slimrpc", protocolVersion });
  }
  return {
    card,
    relay,
    async [Symbol.asyncDispose]() {
      await relay[Symbol.asyncDispose]();
      await demo[Symbol.asyncDispose]();
    },
  };
}
