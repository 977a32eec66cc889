/** `inspect --hosted`: starts the server, and keeps its log. */
import type { CommandSession } from "../../lib/commands/runtime/session.ts";
import { portNumber } from "../../lib/args/listen_flags.ts";
import { valueOf } from "../../lib/args/params.ts";
import { EgressPolicy } from "../../lib/net/egress.ts";
import { readText } from "../../lib/store/read.ts";
import { stderr, stdout } from "../../lib/terminal/channels.ts";
import { oneLine } from "../../lib/view/text.ts";
import type { HostedLimits } from "../inspector/hosted/flags.ts";
import { startHosted } from "../inspector/hosted/start.ts";
import { script } from "../inspector/server/scripts.ts";
import { onStrayError } from "../shell.ts";

const DEFAULT_PORT = 8080;
/** How often the counts are logged, if they have changed, in milliseconds. */
const LOG_INTERVAL = 60_000;

/** Where a hosted inspector listens, and what it may reach. */
export interface HostedFlags extends HostedLimits {
  host?: string;
  port?: number;
  egress?: "any" | "public";
  egressAllow?: string[][];
}

/** Serves until the command is stopped. The log never has a user's traffic, nor an address of theirs. */
export async function serveHosted(session: CommandSession, flags: HostedFlags): Promise<void> {
  const { host = "0.0.0.0", port = portFromEnvironment(session) } = flags;
  let blocked = 0;
  const egress = flags.egress === "any" ? undefined : new EgressPolicy({
    allow: flags.egressAllow?.flat(),
    onRefusal: () => blocked++,
  });
  const caCert = session.settings.caCert && await readText(session.settings.caCert);
  // The health check must not pass before the page can be served.
  await script("app");
  await using hosted = startHosted({ host, port, limits: flags, egress, caCert });
  // One user's error must not end everyone's sessions. Its message could quote their traffic.
  onStrayError((error) =>
    log(`error: an unexpected ${error instanceof Error ? error.name : "value"} was thrown`)
  );
  stdout.line(`http://${host.includes(":") ? `[${host}]` : host}:${hosted.port}/`);
  log(`hosted, with the egress policy "${egress ? "public" : "any"}"`);

  let last = "";
  function logCounts(): void {
    const { size, started } = hosted.visitors;
    const counts = `sessions=${size} sessions_started=${started} destinations_blocked=${blocked}`;
    if (counts !== last) log(last = counts);
  }
  const timer = setInterval(logCounts, LOG_INTERVAL);
  await session.untilStopped();
  clearInterval(timer);
  logCounts();
  log("stopping");
}

function portFromEnvironment(session: CommandSession): number {
  const text = session.readVariable("PORT");
  const port = { usage: "PORT", help: "", parse: portNumber };
  return text ? valueOf(port, [text], "PORT") as number : DEFAULT_PORT;
}

function log(text: string): void {
  stderr.line(`${new Date().toISOString()} ${oneLine(text)}`);
}
