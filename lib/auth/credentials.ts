import { A2ashError } from "../protocol/error.ts";
import type { Exchange, WireRequest } from "../protocol/exchange.ts";
import { isSecretName, type Secrets } from "../protocol/secrets.ts";
import { credentialsIn } from "../protocol/secrets/names.ts";
import { apiKeySchemeOf } from "./schemes.ts";
import type { AgentCard } from "../protocol/types.ts";
import { hostKey, parseAddress } from "../net/hosts.ts";
import type { AwsSigv4Options } from "./aws_sigv4.ts";

/** Gives a bearer token that is still good. `refused` is one that the agent has just turned down. */
export type TokenSource = (refused?: string) => Promise<string>;

/** Who the caller is. */
export interface CredentialOptions {
  /** A bearer token, or a function that gives the current one. */
  bearer?: string | TokenSource;
  /** `user:password`, for HTTP Basic. */
  basic?: string;
  /** An API key, sent in the header, query parameter or cookie that the card declares. */
  apiKey?: string;
  /** The whole value of the Authorization header. */
  auth?: string;
  /** AWS credentials with which to sign each request. */
  awsSigv4?: AwsSigv4Options;
  /** The header that carries the API key or, if there is none, the bearer token. */
  authHeader?: string;
  /** More headers, or gRPC metadata, for every request. They are guarded like credentials. */
  headers?: Record<string, string>;
  /** Hosts that may be sent credentials, beside the one named. */
  trustHosts?: string[];
}

/** Puts credentials on requests, and only on those to the hosts that the user named. */
export class Credentials {
  /** Whether there are any credentials or custom headers. */
  readonly any: boolean;
  readonly #options: CredentialOptions & { cert?: string };
  readonly #named: URL[];
  readonly #secrets: Secrets;
  readonly #headers: Record<string, string> = {};
  #token?: string;
  /** When the token last changed, on the clock of `Exchange.startedAt`. */
  #tokenSince = 0;

  /**
   * `named` are the URLs that the user gave. Each credential is added to `secrets`.
   *
   * @throws {A2ashError} If a value cannot be sent in a header.
   */
  constructor(options: CredentialOptions & { cert?: string }, named: URL[], secrets: Secrets) {
    const { bearer, basic, apiKey, auth, awsSigv4, headers = {} } = options;
    this.#options = options;
    this.#named = named;
    this.#secrets = secrets;
    for (const [name, value] of Object.entries(headers)) this.#set(name, value);
    const rivals = [auth, basic, awsSigv4, (apiKey || !options.authHeader) && bearer];
    if (rivals.filter(Boolean).length > 1) {
      const message = "Cannot send more than one of --bearer, --basic, --auth and --aws-sigv4";
      throw new A2ashError("usage", message, {
        hint: "each of them fills the Authorization header",
      });
    }
    if (auth) this.#set("authorization", auth);
    if (basic) {
      if (!basic.includes(":")) {
        throw new A2ashError("usage", "Cannot use the Basic credentials: write user:password");
      }
      this.#secrets.add(basic.slice(basic.indexOf(":") + 1));
      this.#set("authorization", `Basic ${new TextEncoder().encode(basic).toBase64()}`);
    }
    if (apiKey) this.#secrets.add(headerValue("the API key", apiKey));
    if (bearer && typeof bearer === "string") this.#useToken(bearer);
    this.#secrets.add(awsSigv4?.secretAccessKey, awsSigv4?.sessionToken);
    this.any = Boolean(bearer || apiKey || awsSigv4 || options.cert) ||
      Object.keys(this.#headers).length > 0;
  }

  /** What to check if a signed request is refused. AWS gives 403 for each of these causes. */
  get awsHint(): string | undefined {
    const aws = this.#options.awsSigv4;
    return aws && `check that the AWS_* credentials are current and may call it, that it is ` +
        `${aws.service} in ${aws.region}, and this machine's clock`;
  }

  /** Whether the user named a URL's host, or said to trust it. */
  trusts(url: URL): boolean {
    return isTrusted(url, this.#named, this.#options.trustHosts);
  }

  /** The error for sending credentials to a URL, or `undefined` if that is allowed. */
  objection(url: URL): A2ashError | undefined {
    // The host of a SLIM URL is always the node that the user named.
    if (url.protocol === "slim:") return undefined;
    const named = [...new Set(this.#named.map(({ hostname }) => hostname))].join(", ");
    if (!this.trusts(url)) {
      const message = `Cannot send credentials for ${named} to ${url.hostname}`;
      const hint = `if both hosts are the agent's, pass --trust-host ${url.hostname}`;
      return new A2ashError("unauthorized", message, { hint });
    }
    const own = this.#named.filter(({ hostname }) => hostKey(hostname) === hostKey(url.hostname));
    const homes = own.length > 0 ? own : this.#named;
    const isEncrypted = homes.length > 0 && homes.every(({ protocol }) => protocol === "https:");
    if (url.protocol === "http:" && isEncrypted) {
      const home = homes[0].origin;
      const message = `Cannot send credentials for ${home} unencrypted to ${url.origin}`;
      const hint = `if it serves TLS too, pass --map-origin ${url.origin}=${home}`;
      return new A2ashError("unauthorized", message, { hint });
    }
  }

  /**
   * Prepares a request that needs no credentials, such as the first for a card. It gains only the
   * custom headers that hold no secret, and only if its host is trusted.
   *
   * @throws {A2ashError} If the handshake would show a client certificate to another host.
   */
  introduce(request: WireRequest): WireRequest {
    const objection = this.objection(new URL(request.url));
    if (objection && this.#options.cert && request.url.startsWith("https:")) throw objection;
    if (objection) return request;
    const open = Object.entries(this.#options.headers ?? {})
      .filter((header) => !isSecretName(...header))
      .map(([name, value]) => [name.toLowerCase(), value]);
    return { ...request, headers: { ...request.headers, ...Object.fromEntries(open) } };
  }

  /**
   * The request with credentials. `card` says where an API key goes.
   *
   * @throws {A2ashError} If they may not go to its URL.
   */
  async sign(request: WireRequest, card?: AgentCard): Promise<WireRequest> {
    if (!this.any) return request;
    const objection = this.objection(new URL(request.url));
    if (objection) throw objection;
    const complete = await this.#withHeadersAndKey(request, card);
    const { awsSigv4 } = this.#options;
    if (!awsSigv4) return complete;
    const { signForAws }: typeof import("./aws_sigv4.ts") = await import(
      import.meta.resolve("./aws_sigv4.ts")
    );
    return await signForAws(complete, awsSigv4);
  }

  async #withHeadersAndKey(request: WireRequest, card?: AgentCard): Promise<WireRequest> {
    const url = new URL(request.url);
    const { bearer, authHeader } = this.#options;
    if (typeof bearer === "function") this.#useToken(await bearer());
    const headers = { ...request.headers, ...this.#headers };
    const apiKey = this.#options.apiKey?.trim();
    if (!apiKey) return { ...request, headers };

    const declared = card && apiKeySchemeOf(card, this.#headers);
    const name = authHeader ?? declared?.name ?? "X-API-Key";
    const place = authHeader ? "header" : declared?.location.toLowerCase();
    if (place === "cookie") {
      headers.cookie = [headers.cookie, `${name}=${apiKey}`].filter(Boolean).join("; ");
    } else if (place === "query" && hasQuery(url, headers)) {
      const pair = `${encodeURIComponent(name)}=${encodeURIComponent(apiKey)}`;
      if (!url.searchParams.has(name)) url.search += (url.search ? "&" : "") + pair;
    } else headers[headerName(name)] = apiKey;
    return { ...request, url: url.href, headers };
  }

  /** Asks for a new token after an exchange that was refused, and tells whether there is one to try. */
  async renew({ startedAt }: Exchange): Promise<boolean> {
    // Another call has got a new token meanwhile, which the agent has not refused.
    if (this.#tokenSince > startedAt) return true;
    const { bearer } = this.#options;
    const refused = this.#token;
    if (typeof bearer === "function") this.#useToken(await bearer(refused));
    return this.#token !== refused;
  }

  #useToken(token: string): void {
    const { apiKey, authHeader, bearer } = this.#options;
    const name = headerName((!apiKey && authHeader) || "authorization");
    const earlier = this.#token;
    this.#token = headerValue("the bearer token", token).replace(/^Bearer +/i, "");
    if (this.#token !== earlier) this.#tokenSince = performance.timeOrigin + performance.now();
    this.#headers[name] = name === "authorization" ? `Bearer ${this.#token}` : this.#token;
    for (const secret of [this.#token, ...credentialsIn(name, this.#headers[name])]) {
      if (typeof bearer === "function") this.#secrets.addTemporary(secret);
      else this.#secrets.add(secret);
    }
  }

  #set(name: string, given: string): void {
    const value = headerValue(`the header "${name}"`, given);
    this.#secrets.addHeader(name, value);
    this.#headers[headerName(name)] = value;
  }
}

/** Whether a URL's host is one that the user named, or said to trust. */
export function isTrusted({ hostname }: URL, named: URL[], trustHosts: string[] = []): boolean {
  const trusted = trustHosts.map((host) => parseAddress(host)?.hostname ?? host);
  return [...named.map((url) => url.hostname), ...trusted].map(hostKey).includes(hostKey(hostname));
}

/** Only plain HTTP has a query. Elsewhere, a key that belongs there is sent as metadata. */
function hasQuery({ protocol }: URL, headers: Record<string, string>): boolean {
  return protocol !== "slim:" && headers["content-type"] !== "application/grpc";
}

function headerName(name: string): string {
  if (/^[\w!#$%&'*+.^`|~-]+$/.test(name)) return name.toLowerCase();
  throw new A2ashError("usage", `Cannot use ${JSON.stringify(name)} as the name of a header`);
}

function headerValue(what: string, value: string): string {
  if (/^[\t -~]*$/.test(value.trim())) return value.trim();
  throw new A2ashError(
    "usage",
    `Cannot send ${what}: it has a line break or a non-ASCII character`,
  );
}
