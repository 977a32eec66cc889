import type { Command } from "../../lib/args/command.ts";
import { HOST, portNumber } from "../../lib/args/listen_flags.ts";
import { param, toggle } from "../../lib/args/params.ts";
import { AGENT, WEBHOOK_FLAGS } from "../../lib/args/shared_flags.ts";
import { sessionCommand } from "../../lib/commands/runtime/session.ts";
import { isLoopback } from "../../lib/net/hosts.ts";
import { stderr, stdout } from "../../lib/terminal/channels.ts";
import { openInBrowser } from "../../lib/terminal/open_browser.ts";
import { paint } from "../../lib/view/text.ts";
import { script } from "../inspector/server/scripts.ts";

/** `inspect`. */
export const command: Command = sessionCommand({
  params: {
    agent: AGENT,
    port: param(
      "--port <n>",
      "the port (default: 8080, or a free one if that is taken)",
      portNumber,
    ),
    host: HOST,
    noOpen: toggle("--no-open", "only print the link"),
    webhookUrl: WEBHOOK_FLAGS.webhookUrl,
  },
  examples: ["inspect", "inspect demo", "inspect localhost:9999 --bearer TOKEN --port 3000"],
  tidies: true,
  async run(session, { agent = session.settings.agentCard, noOpen, ...options }): Promise<void> {
    // The page shows the findings.
    session.warnings = false;
    // The page is bundled in another process while this one loads the server.
    const page = script("app");
    const loading: Promise<typeof import("../inspector/server/start.ts")> = import(
      import.meta.resolve("../inspector/server/start.ts")
    );
    const isNamed = agent !== undefined || session.settings.endpoint;
    const [{ startInspector }, resolved] = await Promise.all([
      loading,
      isNamed ? session.resolve(agent) : undefined,
    ]);
    const first = resolved && { address: agent ?? "", ...resolved };
    const { url } = startInspector(session, { ...options, first });
    stdout.line(url);
    if (!isLoopback(options.host) && options.host !== "::1") {
      const risk = "the link and what you enter cross the network unencrypted";
      stderr.line(`${paint("yellow", "warning:")} --host ${options.host}: ${risk}`);
    }
    stderr.line(paint("dim", "Open that link to use the inspector. Ctrl-C stops it."));
    if (!noOpen) openInBrowser(url);
    await page;
    session.signal.throwIfAborted();
    await new Promise((stop) => session.signal.addEventListener("abort", stop));
  },
});
