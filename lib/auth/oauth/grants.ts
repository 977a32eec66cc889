/** The OAuth 2 flows: each ends in tokens. */
import { oauth } from "../../deps/oauth4webapi.ts";
import { A2ashError, messageOf } from "../../protocol/error.ts";
import { abortable, Deadline } from "../../net/deadline.ts";
import { bareHost, isLoopback } from "../../net/hosts.ts";
import type { Route } from "../third_party_fetch.ts";
import { asClient, grant, readAnswer, refusedBy } from "./token_endpoint.ts";
import type { Flow, Login, Registration, Tokens } from "./types.ts";

/** How long a person has to log in. */
const USER_TIMEOUT = 600_000;
/** The default pause between polls, and what `slow_down` adds to it (RFC 8628 §3.5). */
const POLL_INTERVAL = 5000;
/** How many polls in a row may get no answer before the login is given up. */
const MAX_LOST_POLLS = 3;
const REDIRECT_URI = "http://127.0.0.1:0/callback";

/** One login under way. */
export interface Attempt {
  registration: Registration;
  route: Route;
  /** Where the browser comes back to. Port 0 picks a free one. */
  redirectUri?: string;
  /** How long the user has, in milliseconds. */
  userTimeout?: number;
  /** Asks the user to open a page, and to check or enter a code there. */
  prompt(url: string, code?: string): void;
}

/** How each flow gets its tokens. */
export const GRANTS: Readonly<Record<Flow, (attempt: Attempt) => Promise<Tokens>>> = {
  "client-credentials": ({ registration, route }) => clientCredentials(registration, route),
  "device-code": deviceCode,
  "authorization-code": authorizationCode,
};

/**
 * New tokens for a login, without the user.
 *
 * @throws {A2ashError} If the provider refuses, or cannot be reached.
 */
export async function renew(login: Login, route: Route): Promise<Tokens> {
  if (login.flow === "client-credentials") return await clientCredentials(login, route);
  const parameters = { grant_type: "refresh_token", refresh_token: login.refreshToken! };
  const tokens = await grant(login, route, parameters);
  return { ...tokens, refreshToken: tokens.refreshToken ?? login.refreshToken };
}

function scopeAndAudience({ scope, audience }: Registration): Record<string, string> {
  return { ...scope && { scope }, ...audience && { audience } };
}

function clientCredentials(registration: Registration, route: Route): Promise<Tokens> {
  return grant(registration, route, {
    grant_type: "client_credentials",
    ...scopeAndAudience(registration),
  });
}

async function deviceCode(attempt: Attempt): Promise<Tokens> {
  const { registration, route, prompt } = attempt;
  const url = registration.deviceUrl!;
  const server = { issuer: url, device_authorization_endpoint: url };
  const client = { client_id: registration.clientId };
  const response = await asClient(
    registration,
    route,
    (proof, options) =>
      oauth.deviceAuthorizationRequest(
        server,
        client,
        proof,
        scopeAndAudience(registration),
        options,
      ),
  );
  const offer = await readAnswer(
    url,
    response,
    route,
    (answer) => oauth.processDeviceAuthorizationResponse(server, client, answer),
  );
  prompt(offer.verification_uri_complete ?? offer.verification_uri, offer.user_code);

  using deadline = waitForUser(attempt, offer.expires_in * 1000);
  let lostPolls = 0;
  for (let pause = offer.interval ? offer.interval * 1000 : POLL_INTERVAL;;) {
    await deadline.sleep(pause);
    try {
      return await grant(registration, route, {
        grant_type: "urn:ietf:params:oauth:grant-type:device_code",
        device_code: offer.device_code,
      });
    } catch (error) {
      if (!(error instanceof A2ashError)) throw error;
      // The user may be half-way through logging in, so a lost connection only slows the polling.
      const isLost = error.code === "unreachable" || error.code === "timeout";
      lostPolls = isLost ? lostPolls + 1 : 0;
      if (lostPolls > MAX_LOST_POLLS) throw error;
      if (isLost || error.cause === "slow_down") pause += POLL_INTERVAL;
      else if (error.cause !== "authorization_pending") throw error;
    }
  }
}

async function authorizationCode(attempt: Attempt): Promise<Tokens> {
  const { registration, route } = attempt;
  const [verifier, state] = [oauth.generateRandomCodeVerifier(), oauth.generateRandomState()];
  using deadline = waitForUser(attempt);
  await using callback = listenForBrowser(attempt.redirectUri ?? REDIRECT_URI, state);
  const page = new URL(registration.authorizationUrl!);
  const query = {
    response_type: "code",
    client_id: registration.clientId,
    redirect_uri: callback.uri,
    state,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
    ...scopeAndAudience(registration),
    // OpenID Connect Core §11: without this, no refresh token is given.
    ...registration.scope?.split(" ").includes("offline_access") && { prompt: "consent" },
  };
  for (const [name, value] of Object.entries(query)) page.searchParams.set(name, value);
  attempt.prompt(page.href);

  const answer = await abortable(callback.answer, deadline.signal);
  const { code, error, error_description, iss } = Object.fromEntries(answer);
  if (!code) throw refusedBy(registration.authorizationUrl!, error ?? "no code", error_description);
  // RFC 9207: a code from one provider must not be handed to another.
  if (iss && registration.issuer && iss !== registration.issuer) {
    throw refusedBy(registration.issuer, `the answer came from another issuer, ${iss}`, undefined);
  }
  return await grant(registration, route, {
    grant_type: "authorization_code",
    code,
    redirect_uri: callback.uri,
    code_verifier: verifier,
  });
}

function waitForUser({ userTimeout, route: { signal } }: Attempt, ms = USER_TIMEOUT): Deadline {
  return new Deadline(userTimeout ?? ms, { awaited: "the login", signal });
}

interface Callback extends AsyncDisposable {
  uri: string;
  answer: Promise<URLSearchParams>;
}

/** Waits on loopback for the one request that carries `state` (RFC 8252 §7.3). */
function listenForBrowser(uri: string, state: string): Callback {
  const url = URL.parse(uri);
  if (url?.protocol !== "http:" || !isLoopback(url.hostname)) {
    throw new A2ashError(
      "usage",
      `Cannot listen at "${uri}": it is not an http URL of this machine`,
      {
        hint: "write --redirect-uri like http://127.0.0.1:8976/callback",
      },
    );
  }
  const { promise: answer, resolve } = Promise.withResolvers<URLSearchParams>();
  const hostname = bareHost(url).replace(/.*localhost$/, "127.0.0.1");
  try {
    const server = Deno.serve({ hostname, port: Number(url.port || 80), onListen() {} }, (got) => {
      const { searchParams } = new URL(got.url);
      if (searchParams.get("state") !== state) return new Response("Not found", { status: 404 });
      resolve(searchParams);
      const headers = { connection: "close" };
      return new Response("You can close this page and go back to the terminal.", { headers });
    });
    const bound = url.port === "0" ? uri.replace(":0", `:${server.addr.port}`) : uri;
    return { uri: bound, answer, [Symbol.asyncDispose]: () => server.shutdown() };
  } catch (cause) {
    throw new A2ashError("usage", `Cannot listen at "${uri}": ${messageOf(cause)}`, { cause });
  }
}
