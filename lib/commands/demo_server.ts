import type { DemoOptions } from "../demo/options.ts";
import { startDemoAgent } from "../demo/start.ts";
import { type Command, InvalidArgumentError } from "../deps/commander.ts";
import { examples, wholeNumber } from "./flags.ts";
import { stdout } from "./terminal.ts";

const CAPABILITIES = ["streaming", "pushNotifications", "extendedAgentCard"] as const;

type Capability = typeof CAPABILITIES[number];

interface DemoServerFlags extends Pick<DemoOptions, "port" | "requireAuth" | "without"> {
  host: string;
  requireExtension?: string;
}

function portNumber(text: string): number {
  const port = wholeNumber(text);
  if (port <= 65535) return port;
  throw new InvalidArgumentError("Write a port from 0 to 65535.");
}

function hostName(text: string): string {
  // An empty host would mean every address, which an unset variable must not bring about.
  if (text) return text.replace(/^\[(.*)]$/, "$1");
  throw new InvalidArgumentError("Write an address, such as 127.0.0.1.");
}

function capabilities(text: string, earlier: Capability[] = []): Capability[] {
  const spelling = text.replaceAll("-", "").toLowerCase();
  const capability = CAPABILITIES.find((name) => name.toLowerCase() === spelling);
  if (capability) return [...earlier, capability];
  throw new InvalidArgumentError(`Write one of ${CAPABILITIES.join(", ")}.`);
}

function uri(text: string): string {
  if (URL.canParse(text)) return text;
  throw new InvalidArgumentError("Write a URI, such as https://example.com/ext/v1.");
}

/** Declares `demo-server`. */
export function define(command: Command): void {
  command
    .option("--port <n>", "the HTTP port; 0 picks a free one", portNumber, 0)
    .option("--host <host>", "the address to listen on", hostName, "127.0.0.1")
    .option("--require-auth", "demand a bearer token, such as itk-valid-token")
    .option("--without <capability>", `drop ${CAPABILITIES.join(", ")} (repeatable)`, capabilities)
    .option("--require-extension <uri>", "demand that clients declare this extension", uri)
    .action(serve);
  examples(command, "demo-server --port 9999", "demo-server --require-auth --without streaming");
}

async function serve({ host, requireExtension, ...flags }: DemoServerFlags): Promise<void> {
  const stopped = Promise.withResolvers<void>();
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    Deno.addSignalListener(signal, stopped.resolve);
  }
  const options = { ...flags, hostname: host, requiredExtension: requireExtension };
  await using demo = await startDemoAgent(options);
  stdout.line(demo.url);
  await stopped.promise;
}
