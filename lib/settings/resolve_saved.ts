/** Resolves a saved agent's name, and keeps credentials from cards that the user did not save. */
import { resolve } from "node:path";
import { hostKey, isLoopback, parseAddress } from "../net/hosts.ts";
import { endpointsOf } from "../client/discovery/choose_endpoint.ts";
import { A2ashError } from "../protocol/error.ts";
import { findSaved, readSaved, type SavedFile } from "./saved_agents.ts";
import { CREDENTIALS, type Sources } from "./load.ts";
import type { Settings } from "../args/shared_flags.ts";
import { findPlugin, pluginNameFor, pluginUrl, SLIM_PLUGIN } from "../net/plugin_address.ts";

/** A saved agent, and the settings to use with it. */
export interface SavedTarget {
  path: string;
  /** The URL that its card came from, if that is known. */
  source?: string;
  settings: Settings;
  /** What the user should be told about the choice. */
  note?: string;
}

/**
 * The saved agent with a name. If there is none, the caller treats the name as a host.
 *
 * @throws {A2ashError} If a digest matches nothing, the card is broken, or a credential on the
 * command line would go to a host that only an untrusted card names.
 */
export async function chooseSaved(
  name: string,
  settings: Settings,
  sources: Sources,
): Promise<SavedTarget | undefined> {
  const file = findSaved(await readSaved(settings), name);
  const byDigest = /^sha256:/i.test(name);
  if (!file && (byDigest || /\s/.test(name.trim()))) throw notSaved(name);
  if (!file) return undefined;
  if (!file.content) throw new A2ashError("usage", file.problem!);

  const chosen = { path: resolve(file.path), source: file.content.source, settings };
  const trusted = (settings.trustHost ?? []).map((it) => hostKey(parseAddress(it)?.hostname ?? it));
  const hosts = hostsOf(file.content, settings).filter((host) => !trusted.includes(hostKey(host)));
  if (!file.untrusted || (hosts.length === 0 && trusted.length > 0)) return chosen;

  const remedy = hosts.map((host) => `--trust-host ${host}`).join(" ");
  const typed = CREDENTIALS.filter((each) => sources[each]?.startsWith("--"));
  // The user may have meant a host of that name, and not know that the card is there.
  if (typed.length > 0 && !byDigest && !hosts.every(isLoopback)) {
    const message = `Cannot send credentials to ${hosts.join(", ")}: only ${file.path} names it`;
    throw new A2ashError("unauthorized", message, { hint: `if it is the agent, pass ${remedy}` });
  }
  const kept = { ...settings };
  const withheld = CREDENTIALS.filter((each) => settings[each] && !typed.includes(each));
  for (const each of withheld) delete kept[each];
  const caveat = withheld.length > 0
    ? `, which is not sent your credentials without ${remedy}`
    : "";
  // `source` is dropped: an untrusted card could claim another agent's URL to get its stored login.
  return { path: chosen.path, settings: kept, note: `using ${file.path}${caveat}` };
}

/** The error for a name that no saved agent has. */
export function notSaved(name: string): A2ashError {
  const hint = "a2ash agent list shows the names and digests";
  return new A2ashError("usage", `Cannot find a saved agent "${name}"`, { hint });
}

function hostsOf(
  { found, source }: NonNullable<SavedFile["content"]>,
  settings: Settings,
): string[] {
  const url = source ? parseAddress(source) : undefined;
  const urls = [url ?? [], endpointsOf({ ...found, url }).map(({ url }) => new URL(url))].flat();
  // A plugin or a SLIM node would carry credentials too. In a SLIM name, the first part is the host.
  for (const { protocolBinding, url } of found.card.supportedInterfaces) {
    const name = pluginNameFor(protocolBinding) ?? "";
    const hasNode = name === SLIM_PLUGIN && settings.slimEndpoint;
    if (hasNode || findPlugin(name)) urls.push(pluginUrl(name, url));
  }
  return [...new Set(urls.map(({ hostname }) => hostname))];
}
