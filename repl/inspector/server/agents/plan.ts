import { Credentials, type TokenSource } from "../../../../lib/auth/credentials.ts";
import type { Agent } from "../../../../lib/client/agent.ts";
import { endpointUrl } from "../../../../lib/client/discovery/choose_endpoint.ts";
import {
  directEndpoint,
  isAddress,
  isCardFile,
  type Target,
} from "../../../../lib/client/discovery/locate.ts";
import type { ConnectOptions } from "../../../../lib/client/options.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import type { Secrets } from "../../../../lib/protocol/secrets.ts";
import type { Resolved } from "../../../../lib/settings/resolve_agent.ts";
import type { AgentView, ConnectionSettings } from "../../topics.ts";
import type { LocalAgents } from "./local_agents.ts";

const LABELS = {
  bearer: "Bearer token",
  bearerCommand: "Bearer command",
  awsSigv4: "AWS signature",
  basic: "Basic login",
  auth: "Authorization header",
  apiKey: "API key",
  cert: "Client certificate",
} as const;
/** The options that fill the Authorization header. */
const AUTHORIZATIONS = ["bearer", "basic", "auth", "bearerCommand", "awsSigv4"];
const HEADER = "header:";

/** A credential to add. `name` is the user's name, or the header's. */
export interface NewCredential {
  kind: "bearer" | "basic" | "apiKey" | "header";
  name?: string;
  value: string | TokenSource;
  /** Where the value came from, to show in its place. */
  source?: string;
}

/** How to reach one agent: its address, the settings and the credentials. */
export class Plan {
  /** What the user typed. */
  readonly address: string;
  readonly target?: Target;
  options: ConnectOptions;
  /** Where each credential came from, by its key, if it was not typed. */
  readonly #sources = new Map<string, string | undefined>();

  constructor(address: string, { target, options }: Resolved) {
    this.address = address;
    this.target = target;
    this.options = { ...options };
    if (typeof options.bearer === "function") this.#sources.set("bearer", "a stored login");
  }

  /** The plan that leads to an agent that is already connected. */
  static of({ connection }: Agent): Plan {
    const { found, named, beforePlugin: options = connection.options } = connection.site;
    if (!found?.exchange) return new Plan("", { target: found?.json as Target, options });
    const address = named[0].href.replace(/\/$/, "");
    return new Plan(address, { target: address, options });
  }

  /**
   * The plan for what was typed in the page.
   *
   * @throws {A2ashError} If it is not an address or a known name. A page cannot name a file.
   */
  static async typed(
    given: string,
    settings: ConnectionSettings,
    local?: LocalAgents,
  ): Promise<Plan> {
    const address = given.trim();
    if (isCardFile(address)) {
      throw new A2ashError("usage", `Cannot open "${address}": the page cannot read files`, {
        hint: "paste the card under Check a card, or name the file after a2ash inspect",
      });
    }
    if (!address && !settings.endpoint?.trim()) {
      throw new A2ashError("usage", "Cannot connect: give an address or an endpoint");
    }
    const resolved = await local?.resolve(address || undefined, settings.endpoint) ??
      { target: address || undefined, options: {} };
    if (resolved.target === address && isAddress(address)) endpointUrl(address);
    const plan = new Plan(address, resolved);
    plan.configure(settings);
    return plan;
  }

  /**
   * Changes the settings.
   *
   * @throws {A2ashError} If one that must be an address is not.
   */
  configure(settings: ConnectionSettings): void {
    const { transport, version, endpoint, tenant, extensions, trustHosts, mapOrigin } = settings;
    const direct = directEndpoint({ ...this.options, endpoint, transport });
    for (const address of [direct ?? [], ...Object.entries(mapOrigin ?? {})].flat()) {
      endpointUrl(address, transport);
    }
    const route = { endpoint, tenant, extensions, trustHosts, mapOrigin };
    Object.assign(this.options, { transport, version, insecure: settings.insecure }, route);
  }

  /**
   * Adds a credential, in place of any that fills the same header.
   *
   * @throws {A2ashError} If it cannot be sent.
   */
  addCredential({ kind, name = "", value, source }: NewCredential, secrets: Secrets): void {
    const { headers, authHeader, apiKey } = this.options;
    const rivals = Object.fromEntries(AUTHORIZATIONS.map((key) => [key, undefined]));
    const change: ConnectOptions = {
      bearer: { ...rivals, bearer: value, authHeader: apiKey && authHeader },
      basic: { ...rivals, basic: `${name}:${value}` },
      apiKey: { apiKey: String(value), authHeader: name || undefined },
      header: { headers: { ...headers, [name]: String(value) } },
    }[kind];
    const options = { ...this.options, ...change };
    // Making them checks them, and has them masked from now on.
    new Credentials(options, [], secrets);
    this.options = options;
    this.#sources.set(kind === "header" ? HEADER + name : kind, source);
  }

  /** Removes the credential that `view` lists under a key. */
  removeCredential(key: string): void {
    const headers = Object.entries(this.options.headers ?? {})
      .filter(([name]) => HEADER + name !== key);
    this.options = {
      ...this.options,
      headers: Object.fromEntries(headers),
      ...Object.hasOwn(LABELS, key) && { [key]: undefined },
      ...key === "apiKey" && { authHeader: undefined },
      ...key === "cert" && { key: undefined },
    };
  }

  /** The plan without its secrets. */
  view(secrets: Secrets): Pick<AgentView, "address" | "settings" | "credentials"> {
    const { options } = this;
    const { version, endpoint, tenant, extensions, trustHosts, mapOrigin, insecure } = options;
    const labels = [
      ...Object.entries(LABELS).filter(([key]) => options[key as keyof typeof LABELS]),
      ...Object.keys(options.headers ?? {}).map((name) => [HEADER + name, `Header ${name}`]),
    ];
    return {
      address: secrets.maskUrl(this.address),
      settings: {
        ...{ version, tenant, extensions, trustHosts, mapOrigin, insecure },
        transport: [options.transport ?? []].flat()[0],
        endpoint: endpoint && secrets.maskUrl(endpoint),
      },
      credentials: labels.map(([key, label]) => ({ key, label, source: this.#sources.get(key) })),
    };
  }
}
