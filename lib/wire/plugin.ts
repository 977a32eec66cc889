/**
 * Transport plugins, by the contract of the official A2A CLI. A plugin is a program that serves a
 * standard binding on loopback, and passes each call on to the agent in a binding of its own.
 */
import { ChildProgram } from "../programs/child_program.ts";
import { abortable } from "../net/deadline.ts";
import { isLoopback } from "../net/hosts.ts";
import { LoopbackNetwork } from "../net/loopback_network.ts";
import { BINDING_NAMES, BINDINGS, versionOf } from "../protocol/endpoint.ts";
import { A2ashError, messageOf } from "../protocol/error.ts";
import { excerpt, members, parseJson } from "../protocol/json.ts";
import type { Secrets } from "../protocol/secrets.ts";
import type { Binding, Version } from "../protocol/types.ts";
import { loadTransport } from "./load_transport.ts";
import type { Transport } from "./transport.ts";

const HANDSHAKE_TIMEOUT = 15_000;

/** Which plugin to start, and for which agent. */
export interface PluginLaunch {
  /** The path of the program. */
  path: string;
  /** The agent's address, as the card or the user gave it. */
  address: string;
  /** The URL that stands for the agent in requests. */
  url: string;
  /** Gains the plugin's token. */
  secrets: Secrets;
  signal?: AbortSignal;
}

/** A running plugin. Closing it ends the program. */
export interface Plugin extends Transport {
  /** The binding that it serves on loopback. */
  binding: Binding;
  version: Version;
}

/** What a plugin's first line says of its server. */
interface Handshake extends Pick<Plugin, "binding" | "version"> {
  server: URL;
  token?: string;
  certificate?: string;
}

/**
 * Starts a plugin, and waits until it is ready.
 *
 * @throws {A2ashError} If it fails, says nothing in time, or does not keep to the contract.
 */
export async function startPlugin(launch: PluginLaunch): Promise<Plugin> {
  const { program, binding, version, server, token, certificate } = await handshake(launch);
  launch.secrets.add(token);
  const network = new LoopbackNetwork(certificate);
  const inner = await loadTransport(binding, network);
  const base = server.href.replace(/\/$/, "");
  let ended: string | undefined;
  program.ended.then((how) => ended = how);
  return {
    binding,
    version,
    async send({ url, headers, ...request }, context) {
      if (ended) throw failure(launch, `it ${ended}`);
      if (!url.startsWith(launch.url)) throw failure(launch, `it serves only ${launch.url}`);
      return await inner.send({
        ...request,
        url: base + url.slice(launch.url.length),
        headers: token ? { ...headers, "a2a-plugin-token": token } : headers,
      }, context);
    },
    async close() {
      await inner.close();
      network.close();
      await program.stop();
    },
  };
}

async function handshake(launch: PluginLaunch): Promise<Handshake & { program: ChildProgram }> {
  const line = Promise.withResolvers<string>();
  const late = new Error(`it was not ready after ${HANDSHAKE_TIMEOUT / 1000} s`);
  const timer = setTimeout(() => line.reject(late), HANDSHAKE_TIMEOUT);
  let program: ChildProgram | undefined;
  try {
    program = new ChildProgram(launch.path, {
      args: ["serve", "--endpoint", launch.address],
      stderr: "inherit",
      onLine: line.resolve,
    });
    program.ended.then((how) => line.reject(new Error(`it ${how} before it was ready`)));
    const first = await (launch.signal ? abortable(line.promise, launch.signal) : line.promise);
    return { program, ...readHandshake(first) };
  } catch (error) {
    await program?.stop(0);
    launch.signal?.throwIfAborted();
    throw error instanceof Deno.errors.NotCapable ? error : failure(launch, messageOf(error));
  } finally {
    clearTimeout(timer);
  }
}

function readHandshake(line: string): Handshake {
  const { success, error, payload } = members(parseJson(line));
  if (success === false) throw new Error(`it says ${excerpt(error, 500)}`);
  if (success !== true) throw new Error("its first line on stdout is not the handshake");
  const [address = "", name, protocol = "", token, certificate] = [
    "address",
    "binding",
    "protocol",
    "token",
    "certPem",
  ].map((key) => members(payload)[key]).map((value) => value ? String(value) : undefined);
  const binding = BINDING_NAMES.find((each) =>
    !BINDINGS[each].relayed && BINDINGS[each].card === name
  );
  if (!binding) throw new Error(`its binding is ${excerpt(name)}, not GRPC, JSONRPC or HTTP+JSON`);
  const scheme = certificate ? "https:" : "http:";
  const server = URL.parse(BINDINGS[binding].http ? address : `${scheme}//${address}`);
  if (server?.protocol !== scheme || !isLoopback(server.hostname)) {
    throw new Error(`its address ${excerpt(address)} is not ${scheme}// on loopback`);
  }
  return { binding, version: versionOf(protocol) ?? "1.0", server, token, certificate };
}

function failure({ path }: PluginLaunch, problem: string): A2ashError {
  return new A2ashError("unreachable", `Cannot use the plugin ${path}: ${problem}`, {
    hint: "look at what it wrote to stderr, and at its own settings",
  });
}
