import assert from "node:assert/strict";
import { connect, type ConnectOptions } from "../../mod.ts";
import { answer, cardFor, said, serve, serveAgent } from "../support/agents/mock.ts";
import { tempDir } from "../support/cli.ts";
import { authority, client, server } from "../support/certificates.ts";
import { BINDINGS, cardAt, recorder, terminator } from "../support/servers.ts";

const SECRET = "s3cret-harbour-key";
const notFound = { message: /Task not found/ };
const keyIn = (location: string, name: string) => ({
  securitySchemes: { key: { apiKeySecurityScheme: { location, name } } },
});
const redirect = (location: string, status = 307) =>
  new Response(null, { status, headers: { location } });

const KINDS: [string, ConnectOptions, object, string, string][] = [
  ["a bearer token", { bearer: SECRET }, {}, "authorization", `Bearer ${SECRET}`],
  ["a pasted token", { bearer: `Bearer ${SECRET}\n` }, {}, "authorization", `Bearer ${SECRET}`],
  ["Basic", { basic: "zoë:pass:word" }, {}, "authorization", "Basic em/DqzpwYXNzOndvcmQ="],
  ["a whole header", { auth: `Token ${SECRET}` }, {}, "authorization", `Token ${SECRET}`],
  ["an undeclared key", { apiKey: SECRET }, {}, "x-api-key", SECRET],
  ["a key in a header", { apiKey: SECRET }, keyIn("header", "X-Pier"), "x-pier", SECRET],
  ["a key in a cookie", { apiKey: SECRET }, keyIn("cookie", "sid"), "cookie", `sid=${SECRET}`],
  ["a moved key", { apiKey: SECRET, authHeader: "X-Own" }, keyIn("query", "k"), "x-own", SECRET],
  ["a custom header", { headers: { "X-Token": SECRET } }, {}, "x-token", SECRET],
];

for (const [kind, options, security, header, value] of KINDS) {
  Deno.test(`${kind} goes to the named host on every binding, and to no other`, async () => {
    await using near = await recorder();
    await using far = await recorder("127.0.0.2");
    await using own = serveAgent(() => undefined, () => cardAt(near.http, near.grpc, security));
    await using other = serveAgent(() => undefined, () => cardAt(far.http, far.grpc, security));
    for (const transport of BINDINGS) {
      const named = own.url.replace("127.0.0.1", "localhost");
      await using agent = await connect(named, { ...options, transport });
      await assert.rejects(agent.getTask("t-1"), notFound);
      assert.equal(near.calls.at(-1)!.headers[header], value);
      assert.ok(!JSON.stringify(agent.traffic).includes(value));

      await using misled = await connect(other.url, { ...options, transport });
      await assert.rejects(misled.getTask("t-1"), {
        code: "unauthorized",
        message: /for 127\.0\.0\.1 to 127\.0\.0\.2/,
        hint: /--trust-host 127\.0\.0\.2/,
      });
      assert.equal(far.calls.length, 0);

      await assert.rejects(misled.using({ trustHosts: ["127.0.0.2"] }).getTask("t-1"), notFound);
      assert.equal(far.calls.pop()!.headers[header], value);
    }
    assert.ok(own.requests.every(({ headers }) => !headers.has(header)), "the card is public");
  });
}

Deno.test("a key for the query goes there, or on gRPC into the metadata", async () => {
  await using near = await recorder();
  for (const transport of BINDINGS) {
    const card = cardAt(near.http, near.grpc, keyIn("query", "pier"));
    await using agent = await connect(card, { apiKey: "a&b=c+secret", transport });
    await assert.rejects(agent.getTask("t-1"), notFound);
    const { query, headers } = near.calls.at(-1)!;
    const sent = transport === "grpc" ? headers.pier : new URLSearchParams(query).get("pier");
    assert.equal(sent, "a&b=c+secret");
    assert.doesNotMatch(JSON.stringify(agent.traffic), /secret/);
  }
});

Deno.test("credentials never go from https down to http", async () => {
  await using near = await recorder();
  await using cards = serveAgent(() => undefined, () => cardAt(near.http, near.grpc));
  using door = await terminator(server, () => new URL(cards.url).host);
  const options = { caCert: authority.cert, bearer: SECRET, trustHosts: ["127.0.0.1"] };
  // Naming one host with http:// does not excuse another.
  const mapOrigin = { "http://unused.test": "http://127.0.0.2:9999" };
  for (const transport of BINDINGS) {
    await using agent = await connect(`https://${door.host}`, { ...options, mapOrigin, transport });
    await assert.rejects(agent.getTask("t-1"), { code: "unauthorized", message: /unencrypted/ });
  }
  assert.deepEqual(near.calls, []);
});

Deno.test("a call is not redirected to another host", async () => {
  await using far = await recorder("127.0.0.2");
  for (const status of [302, 307, 308]) {
    await using own = serveAgent(() => redirect(far.http, status), (url) => cardAt(url, url));
    for (const transport of ["jsonrpc", "rest"] as const) {
      await using agent = await connect(own.url, { bearer: SECRET, transport });
      await assert.rejects(agent.send("Ahoy"), { hint: /redirects to http:\/\/127\.0\.0\.2/ });
    }
  }
  assert.deepEqual(far.calls, []);
});

Deno.test("a card that redirects elsewhere takes no credential or header along", async () => {
  await using far = serve(() => new Response(null, { status: 401 }), "127.0.0.2");
  await using own = serve(() => redirect(`${far.url}/card.json`, 302));
  await assert.rejects(connect(own.url, { bearer: SECRET, headers: { "x-pier": "north" } }), {
    code: "unauthorized",
    hint: /--trust-host 127\.0\.0\.2/,
  });
  assert.equal(far.requests.length, 1);
  assert.ok(
    !far.requests[0].headers.has("authorization") && !far.requests[0].headers.has("x-pier"),
  );
});

Deno.test("a card that redirects from https to http takes no credential along", async () => {
  await using plain = serve(() => new Response(null, { status: 401 }));
  await using own = serve(() => redirect(`${plain.url}/card.json`));
  using door = await terminator(server, () => new URL(own.url).host);
  const options = { caCert: authority.cert, bearer: SECRET };
  await assert.rejects(connect(`https://${door.host}`, options), { message: /unencrypted/ });
  assert.ok(plain.requests.every(({ headers }) => !headers.has("authorization")));
});

Deno.test("a client certificate is not shown to the host that a card redirects to", async () => {
  using far = await terminator({ ...server, requestCert: true }, () => "", "127.0.0.2");
  await using own = serve(() => redirect(`https://${far.host}/card.json`));
  const options = { caCert: authority.cert, cert: client.cert, key: client.key };
  await assert.rejects(connect(own.url, options), { hint: /--trust-host 127\.0\.0\.2/ });
  assert.equal(far.sockets.size, 0);
});

Deno.test("a guarded card is asked for without credentials first", async () => {
  await using own = serve(({ headers, url }) =>
    headers.has("authorization")
      ? Response.json(cardFor(url.origin))
      : new Response(null, { status: 401 })
  );
  await using _ = await connect(own.url, { bearer: SECRET });
  const sent = own.requests.map(({ headers }) => headers.get("authorization"));
  assert.deepEqual(sent, [null, `Bearer ${SECRET}`]);
});

Deno.test("a 401 says what the card wants, and the command to try", async () => {
  const securitySchemes = {
    ...keyIn("header", "X-Pier").securitySchemes,
    tls: { mtlsSecurityScheme: {} },
    sso: { openIdConnectSecurityScheme: { openIdConnectUrl: "https://id.test" } },
  };
  const securityRequirements = [{ schemes: { key: {}, tls: {} } }, { schemes: { sso: {} } }];
  await using own = serveAgent(
    () => new Response("No", { status: 401 }),
    (url) => ({ ...cardFor(url), securitySchemes, securityRequirements }),
  );
  await using agent = await connect(own.url);
  await assert.rejects(agent.send("Ahoy"), {
    code: "unauthorized",
    hint: "no credentials were sent; the card wants an API key in the header X-Pier and a client " +
      `certificate: a2ash auth verify -a ${own.url} --api-key KEY --cert FILE --key FILE; ` +
      `or an OpenID Connect login: a2ash auth login -a ${own.url} --client-id ID`,
  });
});

Deno.test("the command that a 401 suggests keeps the flags that reached the agent", async () => {
  await using own = serveAgent(
    () => new Response("No", { status: 401 }),
    () => cardFor("http://ferry:8080"),
  );
  await using agent = await connect(own.url, { mapOrigin: { "http://ferry:8080": own.url } });
  await assert.rejects(agent.send("Ahoy"), {
    hint: /--map-origin http:\/\/ferry:8080=http:\S+ --bearer/,
  });
});

Deno.test("with no card, a 401's challenge decides the advice", async () => {
  const headers = { "www-authenticate": 'Basic realm="pier"' };
  await using own = serve(() => new Response("No", { status: 401, headers }));
  await using agent = await connect(undefined, { endpoint: own.url });
  await assert.rejects(agent.send("Ahoy"), {
    hint: /auth verify -e http:\S+ --basic USER:PASSWORD/,
  });
});

Deno.test("a file on another host is fetched without the client certificate", async () => {
  await using dir = await tempDir();
  await using files = serve(() => new Response("times"));
  const tls = { ...server, ca: authority.cert, requestCert: true, rejectUnauthorized: true };
  const options = { caCert: authority.cert, cert: client.cert, key: client.key };
  for (const [host, outcome] of [["127.0.0.1", "fulfilled"], ["127.0.0.2", "rejected"]]) {
    using door = await terminator(tls, () => new URL(files.url).host, host);
    const parts = [{ url: `https://${door.host}/times.txt` }];
    await using own = serveAgent((seen) => answer(seen, { message: { ...said(""), parts } }));
    await using agent = await connect(own.url, options);
    const [{ status }] = await Promise.allSettled([(await agent.send("Ahoy")).download(dir.path)]);
    assert.deepEqual([status, files.requests.length], [outcome, 1]);
  }
});

Deno.test("a call that is refused late uses the token that another call has got", async () => {
  const firstDone = Promise.withResolvers<void>();
  let refusals = 0;
  await using agentServer = serveAgent(async (seen) => {
    if (seen.headers.get("authorization") === "Bearer new-token") {
      return answer(seen, { message: said("ok") });
    }
    if (++refusals === 2) await firstDone.promise;
    return new Response("expired", { status: 401 });
  });
  const refused: string[] = [];
  const bearer = (token?: string) => {
    if (token) refused.push(token);
    return Promise.resolve(refused.length > 0 ? "new-token" : "old-token");
  };
  await using agent = await connect(agentServer.url, { bearer });
  const calls = [agent.send("one"), agent.send("two")];
  await Promise.race(calls).finally(firstDone.resolve);
  assert.deepEqual((await Promise.all(calls)).map(({ text }) => text), ["ok", "ok"]);
  assert.ok(!refused.includes("new-token"));
});
