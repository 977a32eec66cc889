/** Where a transport plugin is, and how a URL names an agent behind one. */
import { bindingOf } from "../protocol/endpoint.ts";

/** What the name of every plugin's program begins with. */
export const PLUGIN_PREFIX = "a2a-transport-";

/** The name of SLIM's official plugin. */
export const SLIM_PLUGIN = "slimrpc";

/** The name of the plugin for a binding on a card. A standard binding has none. */
export function pluginNameFor(protocolBinding: string): string | undefined {
  const binding = bindingOf(protocolBinding);
  if (binding === "slim") return SLIM_PLUGIN;
  return binding ? undefined : protocolBinding;
}

/**
 * The path of the plugin for a binding, if one is on the PATH. The binding's name may come from a
 * card, so it must be a plain word: anything else could name another program.
 */
export function findPlugin(binding: string): string | undefined {
  if (!/^[a-z\d]([\w+-]{0,62}[a-z\d])?$/i.test(binding)) return undefined;
  const [separator, suffix] = Deno.build.os === "windows" ? [";", ".exe"] : [":", ""];
  return (Deno.env.get("PATH") ?? "").split(separator)
    // A relative entry would run a program that came with the working folder.
    .filter((folder) => /^([a-z]:)?[\\/]/i.test(folder))
    .map((folder) => `${folder}/${PLUGIN_PREFIX}${binding.toLowerCase()}${suffix}`)
    .find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && (Deno.build.os === "windows" || (mode! & 0o111) !== 0);
  } catch {
    return false;
  }
}

/**
 * The URL that stands for an agent behind a plugin, such as `plugin+mqtt://broker/agent`. It keeps
 * the host of the agent's address, which decides whether credentials may be sent.
 */
export function pluginUrl(binding: string, address: string): URL {
  const scheme = `plugin+${binding.toLowerCase().replaceAll("_", "-")}`;
  const place = address.replace(/^[^/]*:\/\/([^/]*@)?|\/*([?#].*)?$/gs, "");
  return URL.parse(`${scheme}://${place}`) ??
    new URL(`${scheme}://${encodeURIComponent(place.toWellFormed())}`);
}

/** Whether a URL is one that {@linkcode pluginUrl} made. */
export function isPluginUrl(url: string): boolean {
  return url.startsWith("plugin+");
}
