/** The flags of the egress policy and of hosted mode. */
import {
  byDefault,
  grouped,
  list,
  oneOf,
  param,
  refuse,
  toggle,
  type Values,
  wholeNumber,
} from "../../../lib/args/params.ts";
import { parseDuration } from "../../../lib/protocol/units.ts";

function count(text: string): number {
  return wholeNumber(text) || refuse(text, "at least 1");
}

function amount(text: string): number {
  return /^\d*\.?\d+$/.test(text) && Number(text) || refuse(text, "a number above 0");
}

function headerName(text: string): string {
  return /^[\w-]+$/.test(text) ? text : refuse(text, "a header's name, such as X-Forwarded-For");
}

/** The flags that say where connections may go. */
export const EGRESS_FLAGS = grouped("Where it may connect", {
  egress: param(
    "--egress <policy>",
    "reach any address, or only public ones (default: any; when hosted, public)",
    oneOf(["any", "public"]),
  ),
  egressAllow: list(param(
    "--egress-allow <entry>",
    "also reach this CIDR block, address, host or *.domain",
    (text) => text.split(",").filter((entry) => entry.trim()),
  )),
});

/** `--hosted` and its limits. */
export const HOSTED_FLAGS = grouped("Hosting for a team", {
  hosted: toggle("--hosted", "serve many people, each in a session of their own"),
  sessionIdleTimeout: byDefault(
    "10m",
    param(
      "--session-idle-timeout <time>",
      "end a session that has had no tab for this long",
      parseDuration,
    ),
  ),
  sessionMaxAge: byDefault(
    "8h",
    param("--session-max-age <time>", "end any session at this age", parseDuration),
  ),
  maxSessions: byDefault("500", param("--max-sessions <n>", "the most sessions at once", count)),
  maxConnections: byDefault(
    "20",
    param("--max-connections <n>", "the most agents in a session", count),
  ),
  maxStreams: byDefault(
    "8",
    param("--max-streams <n>", "the most streams and sends under way in a session", count),
  ),
  maxStreamDuration: byDefault(
    "30m",
    param("--max-stream-duration <time>", "the longest stream, call or test run", parseDuration),
  ),
  trafficBufferMib: byDefault(
    "4",
    param("--traffic-buffer-mib <n>", "MiB of traffic that a session keeps", amount),
  ),
  requestRate: byDefault(
    "5",
    param("--request-rate <n>", "a session's requests a second", amount),
  ),
  sessionEgressRate: byDefault(
    "10",
    param("--session-egress-rate <n>", "a session's calls to agents a second", amount),
  ),
  clientEgressRate: byDefault(
    "50",
    param("--client-egress-rate <n>", "a client's calls to agents a second", amount),
  ),
  egressRate: byDefault(
    "200",
    param("--egress-rate <n>", "everyone's calls to agents a second", amount),
  ),
  clientMaxSessions: byDefault(
    "10",
    param("--client-max-sessions <n>", "the most sessions for one client address", count),
  ),
  clientHeader: param(
    "--client-header <name>",
    "the header in which your proxy gives the client's address",
    headerName,
  ),
  trustedProxies: byDefault(
    "1",
    param("--trusted-proxies <n>", "how many of your proxies add to that header", count),
  ),
});

/** The limits of a hosted inspector. Times are in milliseconds. */
export type HostedLimits = Omit<Values<typeof HOSTED_FLAGS>, "hosted">;
