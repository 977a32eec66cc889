/** Decides whether an agent is to be reached through a transport plugin, and starts that. */
import { Credentials } from "../../auth/credentials.ts";
import {
  findPlugin,
  PLUGIN_PREFIX,
  pluginNameFor,
  pluginUrl,
  SLIM_PLUGIN,
} from "../../net/plugin_address.ts";
import { A2ashError } from "../../protocol/error.ts";
import { startPlugin } from "../../wire/plugin.ts";
import { bindingOfEndpoint } from "./choose_endpoint.ts";
import { type LocatedAgent, maskSecretsOf } from "./locate.ts";

/** An interface, with the name of the plugin that would serve it. */
interface Candidate {
  name: string;
  address: string;
  tenant?: string;
}

/**
 * Starts the plugin for the first interface that has one, and points the site's options at it. If
 * a plugin fails, the next interface is tried. If none has a plugin, nothing changes.
 *
 * @throws {A2ashError} If every plugin fails, or the one that the options name cannot be used.
 */
export async function usePlugin(site: LocatedAgent): Promise<void> {
  const { session, options } = site;
  if (options.plugin) session.require("programs", "start a transport plugin");
  if (!session.can("programs")) return;
  const candidates = candidatesOf(site);
  let failure: A2ashError | undefined;
  for (const candidate of candidates) {
    const path = findPlugin(candidate.name);
    if (!path) continue;
    session.network.refuseUnderPolicy("a transport plugin");
    if (failure) session.note(failure.message);
    try {
      return await start(site, candidate, path);
    } catch (error) {
      if (!(error instanceof A2ashError)) throw error;
      failure = error;
    }
  }
  if (failure) throw failure;
  if (!options.plugin) return;
  const [problem, hint] = candidates.length > 0
    ? [`${PLUGIN_PREFIX}${options.plugin} is not on the PATH`, "install that plugin"]
    : ["the card does not offer it", "name the agent's address with --endpoint"];
  throw new A2ashError("usage", `Cannot use the binding "${options.plugin}": ${problem}`, { hint });
}

/** SLIM's plugin serves only if the user has given no SLIM options. */
function candidatesOf({ found, options }: LocatedAgent): Candidate[] {
  const { plugin, endpoint, slim } = options;
  const wanted = [options.transport ?? []].flat();
  if (endpoint) {
    const isSlim = bindingOfEndpoint(options) === "slim" && !slim;
    const name = plugin ?? (isSlim ? SLIM_PLUGIN : undefined);
    return name ? [{ name, address: endpoint }] : [];
  }
  return found!.card.supportedInterfaces.flatMap(({ protocolBinding, url: address, tenant }) => {
    const name = pluginNameFor(protocolBinding);
    const isSlim = name === SLIM_PLUGIN;
    // An address that begins with a dash would be read as a flag of the plugin's.
    if (!name || (isSlim && slim) || address.startsWith("-")) return [];
    const isWanted = plugin ? name.toLowerCase() === plugin.toLowerCase() : wanted.length === 0;
    return isWanted || (isSlim && wanted.includes("slim")) ? [{ name, address, tenant }] : [];
  });
}

async function start(site: LocatedAgent, candidate: Candidate, path: string): Promise<void> {
  const { session: { secrets }, found, options, named } = site;
  const { name, address, tenant } = candidate;
  const url = pluginUrl(name, address);
  // A plugin may quote the address, password and all, in its errors.
  if (URL.canParse(address)) maskSecretsOf(new URL(address), secrets);
  // The user vouches for an address that they typed, or that is in a card file of theirs.
  if (options.endpoint || !found?.url) named.push(url);
  else if (/^(ws|http):/.test(address)) {
    // A `plugin+NAME:` URL does not show that this address is unencrypted, so check that here.
    const credentials = new Credentials(options, named, secrets);
    const objection = credentials.any && credentials.objection(new URL(`http://${url.host}`));
    if (objection) throw objection;
  }
  site.session.note(`starting the transport plugin ${path}`);
  const { signal } = options;
  const plugin = await startPlugin({ path, address, url: url.href, secrets, signal });
  site.wire.addTransport(url.protocol, plugin);
  site.beforePlugin = { ...options };
  options.endpoint = url.href;
  options.transport = plugin.binding;
  options.version = plugin.version;
  options.tenant ??= tenant || undefined;
}
