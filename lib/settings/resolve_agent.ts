import type { ConnectOptions } from "../client/options.ts";
import type { Target } from "../client/discovery/locate.ts";
import type { Session } from "../client/session/session.ts";
import { startDemoAgent } from "../server/demo/start.ts";
import { A2ashError } from "../protocol/error.ts";
import { readText } from "../store/read.ts";
import { loginsPath } from "./folders.ts";
import type { SavedTarget } from "./resolve_saved.ts";
import type { Sources } from "./load.ts";
import type { Settings } from "../args/shared_flags.ts";
import { awsOptions, bindingsIn, pluginIn, slimOptions } from "./route_options.ts";

/** What the library needs to reach the agent that the user named. */
export interface Resolved {
  target?: Target;
  options: ConnectOptions;
  /** What the user should be told about how the name was resolved. */
  note?: string;
}

/**
 * Resolves what the user typed for an agent. A demo agent is started, and ends with the session.
 *
 * @throws {A2ashError} If no agent is named, or a file that the settings name cannot be read.
 */
export async function resolveTarget(
  name: string | undefined,
  settings: Settings,
  session: Session,
  sources: Sources = {},
): Promise<Resolved> {
  if (!name?.trim() && !settings.endpoint) {
    throw new A2ashError("usage", "Cannot tell which agent is meant: none is named", {
      hint: "pass -a localhost:9999, or -a demo to try the demo agent",
    });
  }
  if (name === "demo") {
    const options = { ...await connectOptions(settings, session), session };
    return { target: session.cleanup.use(await startDemoAgent()).url, options };
  }
  const saved = name && mayBeSavedName(name) ? await findSaved(name, settings, sources) : undefined;
  const options = await connectOptions(saved?.settings ?? settings, session);
  const agent = {
    target: saved?.path ?? name,
    options: { ...options, session, cardSource: saved?.source },
    note: saved?.note,
  };
  if (!await Deno.lstat(loginsPath()).catch(() => false)) return agent;
  const { withStoredLogin }: typeof import("./stored_login.ts") = await import(
    import.meta.resolve("./stored_login.ts")
  );
  return await withStoredLogin(agent);
}

async function findSaved(
  name: string,
  settings: Settings,
  sources: Sources,
): Promise<SavedTarget | undefined> {
  const { chooseSaved }: typeof import("./resolve_saved.ts") = await import(
    import.meta.resolve("./resolve_saved.ts")
  );
  return await chooseSaved(name, settings, sources);
}

/** Whether a name may be a saved agent's. `demo`, an address and a path never are. */
export function mayBeSavedName(name: string): boolean {
  return /^sha256:/i.test(name) || !/[.:/\\@]|^\s*(localhost|demo|\d*)\s*$/i.test(name);
}

/** The library's options for the settings. */
async function connectOptions(settings: Settings, session: Session): Promise<ConnectOptions> {
  const { endpoint, tenant, timeout, pollInterval, maxSize, insecure } = settings;
  const { bearer, basic, apiKey, auth, authHeader } = settings;
  const [caCert, cert, key] = await Promise.all(
    [settings.caCert, settings.cert, settings.key].map((path) => path && readPem(path)),
  );
  if (key && !cert) throw new A2ashError("usage", "Cannot use --key without --cert");
  return {
    ...{ endpoint, tenant, timeout, pollInterval, maxSize, insecure },
    ...{ bearer, basic, apiKey, auth, authHeader },
    // One file may hold both the certificate and its key.
    ...{ caCert, cert, key: key ?? cert },
    transport: bindingsIn(settings.transport),
    plugin: pluginIn(settings.transport),
    slim: await slimOptions(settings),
    bearerCommand: settings.bearerCommand,
    awsSigv4: awsOptions(settings, session),
    version: settings.a2aVersion,
    mapOrigin: Object.fromEntries(settings.mapOrigin ?? []),
    headers: Object.fromEntries(settings.svcParam ?? []),
    extensions: settings.extension,
    trustHosts: settings.trustHost,
  };
}

async function readPem(path: string): Promise<string> {
  const text = await readText(path);
  if (text.includes("-----BEGIN ")) return text;
  throw new A2ashError("usage", `Cannot read "${path}": it is not in PEM form`);
}
