import type { Command } from "../../lib/args/command.ts";
import { HOST, portNumber } from "../../lib/args/listen_flags.ts";
import { param, toggle, type Values } from "../../lib/args/params.ts";
import { AGENT, WEBHOOK_FLAGS } from "../../lib/args/shared_flags.ts";
import { type CommandSession, sessionCommand } from "../../lib/commands/runtime/session.ts";
import { isLoopback } from "../../lib/net/hosts.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { stderr, stdout } from "../../lib/terminal/channels.ts";
import { openInBrowser } from "../../lib/terminal/open_browser.ts";
import { paint } from "../../lib/view/text.ts";
import { EGRESS_FLAGS, HOSTED_FLAGS } from "../inspector/hosted/flags.ts";
import { script } from "../inspector/server/scripts.ts";

const PARAMS = {
  agent: AGENT,
  port: param(
    "--port <n>",
    "the port (default: 8080, or a free one if that is taken; when hosted, $PORT or 8080)",
    portNumber,
  ),
  host: param(
    HOST.usage,
    "the address to listen on (default: loopback; when hosted, all)",
    HOST.parse,
  ),
  noOpen: toggle("--no-open", "only print the link"),
  webhookUrl: WEBHOOK_FLAGS.webhookUrl,
  ...EGRESS_FLAGS,
  ...HOSTED_FLAGS,
};

/** `inspect`. */
export const command: Command = sessionCommand({
  params: PARAMS,
  examples: [
    "inspect",
    "inspect demo",
    "inspect localhost:9999 --bearer TOKEN --port 3000",
    "inspect --hosted --client-header X-Forwarded-For",
  ],
  tidies: true,
  async run(session, values): Promise<void> {
    if (values.egressAllow && (values.egress ?? (values.hosted ? "public" : "any")) === "any") {
      throw new A2ashError("usage", "Cannot use --egress-allow without --egress public");
    }
    if (!values.hosted) return await serveLocally(session, values);
    if (values.agent !== undefined || values.webhookUrl) {
      const given = values.webhookUrl ? "--webhook-url" : "an agent";
      throw new A2ashError("usage", `Cannot use ${given} with --hosted`, {
        hint: "each user adds their own agents, and push notifications are not received",
      });
    }
    const { serveHosted }: typeof import("./inspect_hosted.ts") = await import(
      import.meta.resolve("./inspect_hosted.ts")
    );
    await serveHosted(session, values);
  },
});

async function serveLocally(session: CommandSession, values: Values<typeof PARAMS>): Promise<void> {
  const { agent = session.settings.agentCard, host = HOST.fallback, port, noOpen, webhookUrl } =
    values;
  if (values.egress === "public") {
    const { EgressPolicy }: typeof import("../../lib/net/egress.ts") = await import(
      import.meta.resolve("../../lib/net/egress.ts")
    );
    session.network.rules.egress = new EgressPolicy({ allow: values.egressAllow?.flat() });
  }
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
  const { url } = await startInspector(session, { host, port, webhookUrl, first });
  stdout.line(url);
  if (!isLoopback(host)) {
    const risk = "the link and what you enter cross the network unencrypted";
    stderr.line(`${paint("yellow", "warning:")} --host ${host}: ${risk}`);
  }
  stderr.line(paint("dim", "Open that link to use the inspector. Ctrl-C stops it."));
  if (!noOpen) openInBrowser(url);
  await page;
  await session.untilStopped();
}
