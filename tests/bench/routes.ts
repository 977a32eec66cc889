/** Other ways to reach the benchmark's agent: with a token, a login, TLS or a plugin. */
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { CLIENT_SECRET, identityProvider } from "../auth/identity_provider.ts";
import { authority, server } from "../support/certificates.ts";
import { a2ash } from "../support/cli.ts";
import { terminator } from "../support/servers.ts";

/** One way to reach the agent. */
export interface Route {
  name: string;
  url: string;
  /** For a command. */
  flags: string[];
  /** For `connect`, if the library has this route. */
  options?: object;
}

/** Sets up each route to the agent at `url`. The plugin is put in `home`'s `bin` folder. */
export async function openRoutes(url: string, home: string) {
  const stack = new AsyncDisposableStack();
  const bearer = `eyJ${randomBytes(600).toString("base64url")}`;

  // A login belongs to one address, so the other rows do not use it.
  const guarded = `${url}/guarded`;
  const provider = stack.use(await identityProvider());
  const client = ["--client-id", "robot", "--client-secret", CLIENT_SECRET];
  const login = ["auth", "login", "-a", guarded, "--token-url", `${provider.url}/token`, ...client];
  const { code, stderr } = await a2ash(login, { home });
  assert.equal(code, 0, stderr);

  const door = stack.use(await terminator({ ...server, noDelay: true }, () => new URL(url).host));
  const endpoint = `https://${door.host}`;
  await Deno.writeTextFile(`${home}/ca.pem`, authority.cert);

  const payload = { address: url, binding: "JSONRPC", protocol: "1.0", token: crypto.randomUUID() };
  const script = `#!/bin/sh\necho '${JSON.stringify({ success: true, payload })}'\ncat\n`;
  await Deno.mkdir(`${home}/bin`);
  await Deno.writeTextFile(`${home}/bin/a2a-transport-relay`, script, { mode: 0o755 });

  const routes: Route[] = [
    { name: "a token", url, flags: ["--bearer", bearer], options: { bearer } },
    { name: "a stored login", url: guarded, flags: [] },
    {
      name: "TLS and --ca-cert",
      url: endpoint,
      flags: ["-e", endpoint, "--ca-cert", `${home}/ca.pem`],
      options: { endpoint, caCert: authority.cert },
    },
    {
      name: "a plugin",
      url,
      flags: ["-e", "relay://agent", "--transport", "relay"],
      options: { endpoint: "relay://agent", plugin: "relay" },
    },
  ];
  return Object.assign(stack, { routes });
}
