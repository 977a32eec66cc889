import { type Demand, demandOf, describeWay, waysIn } from "../../auth/schemes.ts";
import type { Connection } from "./connection.ts";

/** After a 401 or 403: what was wrong, what the agent wants, and the command to try. */
export function authenticationHint(connection: Connection, status: number, challenge = ""): string {
  const { credentials, site, options } = connection;
  if (credentials.awsHint) return credentials.awsHint;
  const lead = !credentials.any
    ? "no credentials were sent"
    : status === 403
    ? "these credentials lack a permission"
    : typeof options.bearer === "function"
    ? "the token was not accepted, and no better one could be had"
    : "these credentials were not accepted";
  const agent = agentFlags(connection);
  const scope = /\bscope="([\w:./ -]+)"/.exec(challenge)?.[1];
  const login = `a2ash auth login ${agent} --client-id ID${
    scope ? ` --scope ${quoted(scope)}` : ""
  }`;

  function commandsFor(way: Demand[]): string {
    const flags = way.flatMap(({ flags }) => flags ?? []);
    const verify = `a2ash auth verify ${agent} ${flags.join(" ")}`;
    return [flags.length < way.length && login, flags.length > 0 && verify]
      .filter(Boolean).join(", then ");
  }

  const ways = site.found ? waysIn(site.found.card) : [];
  if (ways.length > 0) {
    const each = ways.map((way) => `${describeWay(way)}: ${commandsFor(way)}`);
    return `${lead}; the card wants ${each.join("; or ")}`;
  }
  const guess = demandOf({
    httpAuthSecurityScheme: { scheme: /^\w+/.exec(challenge)?.[0] ?? "Bearer" },
  });
  const unsaid = site.found ? "the card names no scheme" : "there is no card to name a scheme";
  return `${lead}; ${unsaid}, so try ${guess.wants}: ${commandsFor([guess])}`;
}

function agentFlags(connection: Connection): string {
  const { site: { found, named, beforePlugin, session }, endpoint: { binding } } = connection;
  const { endpoint, mapOrigin = {}, trustHosts = [] } = beforePlugin ?? connection.options;
  const card = found?.url ? quoted(named[0].href.replace(/\/$/, "")) : "CARD";
  const route = beforePlugin ? beforePlugin.plugin : binding !== "jsonrpc" && binding;
  const transport = route ? ` --transport ${route}` : "";
  return [
    found && `-a ${card}`,
    endpoint && `-e ${quoted(session.secrets.maskUrl(endpoint))}${transport}`,
    ...Object.entries(mapOrigin).map((pair) => `--map-origin ${pair.map(quoted).join("=")}`),
    ...trustHosts.map((host) => `--trust-host ${quoted(host)}`),
  ].filter(Boolean).join(" ");
}

function quoted(word: string): string {
  return /^[\w:./-]+$/.test(word) ? word : `'${word.replaceAll("'", "%27")}'`;
}
