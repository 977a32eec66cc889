import { startDemoAgent } from "../server/demo/start.ts";
import { type Command, defineCommand } from "../args/command.ts";
import { byDefault, list, oneOf, param, refuse, toggle } from "../args/params.ts";
import { HOST, portNumber, servedBindings } from "../args/listen_flags.ts";
import { SHARED_FLAGS } from "../args/shared_flags.ts";
import { stdout } from "../terminal/channels.ts";

const CAPABILITIES = ["streaming", "pushNotifications", "extendedAgentCard"] as const;

function uri(text: string): string {
  return URL.canParse(text) ? text : refuse(text, "a URI, such as https://example.com/ext/v1");
}

/** `demo-server`. */
export const command: Command = defineCommand({
  params: {
    port: byDefault("0", param("--port <n>", "the HTTP port; 0 picks a free one", portNumber)),
    host: HOST,
    transport: { ...SHARED_FLAGS.transport, help: "serve only this binding (repeatable)" },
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
  sharedFlags: [],
  examples: ["demo-server --port 9999", "demo-server --require-auth --without streaming"],
  async run({ host, requireExtension, transport, ...flags }): Promise<void> {
    const stopped = new Promise<void>((stop) => {
      for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, stop);
    });
    const transports = servedBindings(transport);
    const options = { ...flags, transports, hostname: host, requiredExtension: requireExtension };
    await using demo = await startDemoAgent(options);
    stdout.line(demo.url);
    await stopped;
  },
});
