import { Credentials } from "../../auth/credentials.ts";
import { isPluginUrl } from "../../net/plugin_address.ts";
import { BINDINGS, type Endpoint } from "../../protocol/endpoint.ts";
import { A2ashError } from "../../protocol/error.ts";
import type { WireRequest } from "../../protocol/exchange.ts";
import { members } from "../../protocol/json.ts";
import { type OperationName, OPERATIONS } from "../../protocol/operations.ts";
import type { Secrets } from "../../protocol/secrets.ts";
import type { JsonObject, Version } from "../../protocol/types.ts";
import { parseDuration } from "../../protocol/units.ts";
import { identify, prepare, type Prepared } from "../../wire/requests.ts";
import { Deadline } from "../../net/deadline.ts";
import type { Reply } from "../../wire/wire.ts";
import { chooseEndpoint } from "../discovery/choose_endpoint.ts";
import type { CallOptions, InterfaceOptions } from "../options.ts";
import { CALL_TIMEOUT, type LocatedAgent } from "../discovery/locate.ts";

/** The default limit on a send, a wait, or silence on a stream. */
const WORK_TIMEOUT = 300_000;

/** Options for {@linkcode Connection.request}. */
export interface RequestOptions {
  /** From {@linkcode Connection.deadline}. It must outlive the reading of the reply. */
  deadline: Deadline;
  /** Whether to add the credentials. An operation does by default, and a bare request does not. */
  credentials?: boolean;
  /** Headers to set last of all; `null` removes one. */
  headers?: Record<string, string | null>;
}

/** Options for {@linkcode Connection.open}. */
export interface OpenOptions extends RequestOptions {
  /** The version to write it in, if not the endpoint's. */
  version?: Version;
  /** On HTTP+JSON, use the other form of a route on which the SDKs disagree. */
  variant?: boolean;
}

/**
 * One interface of an agent, with one caller's credentials. It neither decodes nor retries.
 *
 * @internal
 */
export class Connection {
  /** What is shared with other connections to the agent. */
  readonly site: LocatedAgent;
  /** The options that chose the interface. */
  readonly options: InterfaceOptions;
  /** The caller's credentials. */
  readonly credentials: Credentials;
  /** The interface. Its version changes if the agent turns out to speak another. */
  readonly endpoint: Endpoint;
  /** Whether the version was asked for, or has been seen to work. */
  versionSettled: boolean;
  /** The extensions that every operation asks for, as the value of their header. */
  readonly extensions: string;
  /** This connection, then the one that it was made from, and so on. Each can abort its calls. */
  readonly #owners: Connection[];
  /** The calls under way, on this connection and on those made from it. */
  readonly #pending = new Set<Deadline>();
  #lastAbort?: { reason: unknown };

  /**
   * Chooses an interface. Aborting `parent` aborts this connection too, but not the reverse.
   *
   * @throws {A2ashError} If none fits the options.
   */
  constructor(site: LocatedAgent, options: InterfaceOptions, parent?: Connection) {
    this.#owners = [this, ...parent ? parent.#owners : []];
    this.site = site;
    this.options = options;
    this.credentials = new Credentials(
      { ...options, cert: site.options.cert },
      site.named,
      site.session.secrets,
    );
    this.endpoint = chooseEndpoint(site.found, options);
    if (isPluginUrl(this.endpoint.url) && this.endpoint.binding !== site.options.transport) {
      const { label } = BINDINGS[this.endpoint.binding];
      throw new A2ashError("usage", `Cannot use ${label}: the agent is reached through a plugin`, {
        hint: "connect again, with --transport",
      });
    }
    this.versionSettled = options.version !== undefined;
    const required = (site.found?.card.capabilities.extensions ?? [])
      .flatMap(({ uri, required }) => required && uri ? [uri] : []);
    const uris = new Set([...required, ...options.extensions ?? []]);
    this.extensions = [...uris].join(",").toWellFormed().replace(/[^!-~]+/g, encodeURIComponent);
  }

  /** Starts the clock for an operation, or for a wait on a task. */
  deadline(what: OperationName | "wait", options: CallOptions = {}): Deadline {
    const { streams, effect } = OPERATIONS[what === "wait" ? "send_message" : what];
    const timeout = options.timeout ?? this.options.timeout;
    const fallback = streams || effect === "send" ? WORK_TIMEOUT : CALL_TIMEOUT;
    return new Deadline(parseDuration(timeout ?? fallback), {
      awaited: what === "wait" ? "the task" : OPERATIONS[what]["1.0"].jsonrpc,
      signal: options.signal,
      sliding: streams && timeout === undefined,
      ceiling: this.site.session.limits.ceiling,
      pending: this.#owners.map((owner) => owner.#pending),
    });
  }

  /** Sends an operation, with `params` in their 1.0 form, and gives the answer as it came. */
  async open(operation: OperationName, params: JsonObject, options: OpenOptions): Promise<Reply> {
    const { version = this.endpoint.version, variant, credentials = true } = options;
    const prepared = prepare({ ...this.endpoint, version }, operation, params, variant);
    if (this.extensions) {
      const name = version === "1.0" ? "a2a-extensions" : "x-a2a-extensions";
      prepared.request.headers[name] = this.extensions;
    }
    return await this.#send(prepared, { ...options, credentials });
  }

  /** Sends a request that was written by hand on this binding, adding nothing unless asked to. */
  async request(request: WireRequest, options: RequestOptions): Promise<Reply> {
    const headers = Object.fromEntries(new Headers(request.headers));
    const written = { ...request, headers };
    const call = identify(written, this.endpoint.binding);
    return await this.#send({ request: written, call }, options);
  }

  /** Stops every call that is under way, on this connection and on those made from it. */
  abort(reason?: unknown): void {
    this.#lastAbort = { reason: reason ?? AbortSignal.abort().reason };
    for (const deadline of this.#pending) deadline.abort(reason);
  }

  /** For work of several calls: a function that throws if there has been an abort since now. */
  abortCheck(): () => void {
    const before = this.#owners.map((owner) => owner.#lastAbort);
    return () => {
      const owner = this.#owners.find((owner, index) => owner.#lastAbort !== before[index]);
      if (owner) throw owner.#lastAbort!.reason;
    };
  }

  /** Aborts, and closes the sockets unless they belong to the connection that this was made from. */
  async close(): Promise<void> {
    this.abort();
    if (this.#owners.length === 1) await this.site.wire.close();
  }

  #send({ request, call }: Prepared, options: RequestOptions): Promise<Reply> {
    const { deadline, credentials, headers } = options;
    const { secrets } = this.site.session;
    keepWebhookSecrets(call.params, secrets);
    keepWebhookSecrets(members(call.params.configuration).taskPushNotificationConfig, secrets);
    const authorize = async (bare: WireRequest): Promise<WireRequest> => {
      const signed = credentials ? await this.credentials.sign(bare, this.site.found?.card) : bare;
      return headers ? withHeaders(signed, headers) : signed;
    };
    return this.site.wire.send(request, { call, deadline, authorize });
  }
}

function keepWebhookSecrets(config: unknown, secrets: Secrets): void {
  const { token, authentication } = members(config);
  for (const secret of [token, members(authentication).credentials]) {
    if (typeof secret === "string") secrets.add(secret);
  }
}

function withHeaders(request: WireRequest, changes: Record<string, string | null>): WireRequest {
  const headers = { ...request.headers };
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) delete headers[name.toLowerCase()];
    else headers[name.toLowerCase()] = value;
  }
  return { ...request, headers };
}
