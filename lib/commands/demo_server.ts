import { startDemoAgent } from "../server/demo/start.ts";
import { type Command, defineCommand } from "../args/command.ts";
import { byDefault, list, oneOf, param, refuse, toggle, wholeNumber } from "../args/params.ts";
import { stdout } from "../terminal/channels.ts";

const CAPABILITIES = ["streaming", "pushNotifications", "extendedAgentCard"] as const;

function portNumber(text: string): number {
  const port = wholeNumber(text);
  return port <= 65535 ? port : refuse(text, "a port from 0 to 65535");
}

function hostName(text: string): string {
  // An empty host would mean every address, which an unset variable must not bring about.
  return text.replace(/^\[(.*)]$/, "$1") || refuse(text, "an address, such as 127.0.0.1");
}

function uri(text: string): string {
  return URL.canParse(text) ? text : refuse(text, "a URI, such as https://example.com/ext/v1");
}

/** `demo-server`. */
export const command: Command = defineCommand({
  params: {
    port: byDefault("0", param("--port <n>", "the HTTP port; 0 picks a free one", portNumber)),
    host: byDefault("127.0.0.1", param("--host <host>", "the address to listen on", hostName)),
    requireAuth: toggle("--require-auth", "demand a bearer token, such as itk-valid-token"),
    without: list(
      param("--without <capability>", `drop ${CAPABILITIES.join(", ")}`, oneOf(CAPABILITIES)),
    ),
    requireExtension: param(
      "--require-extension <uri>",
      "demand that clients declare this extension",
      uri,
    ),
  },
  examples: ["demo-server --port 9999", "demo-server --require-auth --without streaming"],
  async run({ host, requireExtension, ...flags }): Promise<void> {
    const stopped = new Promise<void>((stop) => {
      for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, stop);
    });
    const options = { ...flags, hostname: host, requiredExtension: requireExtension };
    await using demo = await startDemoAgent(options);
    stdout.line(demo.url);
    await stopped;
  },
});
