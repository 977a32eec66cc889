/** Ways in which real agents differ, beside those that have a file under wire/. */
import assert from "node:assert/strict";
import { chooseEndpoint } from "../../lib/client/discovery/choose_endpoint.ts";
import { cardFromText } from "../../lib/client/discovery/fetch_card.ts";
import { type Agent, connect, type ConnectOptions } from "../../mod.ts";
import {
  answer,
  cardFor,
  chunk,
  enveloped,
  events,
  type Handler,
  rpcError,
  said,
  type Seen,
  serve,
  serveAgent,
  status,
  task,
} from "../support/agents/mock.ts";

const WELL_KNOWN = "/.well-known/agent-card.json";
const DONE = { task: task("COMPLETED", "Nine") };
const rulesOf = (
  agent: Agent,
) => [...new Set(agent.traffic.flatMap(({ findings }) => findings.map(({ rule }) => rule)))];
const explained = (error: Error & { hint?: string }) => `${error.message} | ${error.hint}`;

const PLACES: [name: string, cardAt: string, given: string, rules: string[]][] = [
  ["under a prefix", `/a/b${WELL_KNOWN}`, "/a/b", []],
  ["under a prefix with a slash", `/a/b${WELL_KNOWN}`, "/a/b/", []],
  ["under a prefix, at the old path", "/a/.well-known/agent.json", "/a", ["card-path"]],
  ["at the root, given its endpoint", WELL_KNOWN, "/rpc", []],
  ["at the root, given another path", WELL_KNOWN, "/other", ["card-path"]],
  ["at a vendor's path", "/v1/card", "/v1/card", []],
  ["at a name of its own", "/agents/ferry.json", "/agents/ferry.json", []],
  [
    "chosen by a query",
    `/r/arn%3Aa%2Fb${WELL_KNOWN}?qualifier=A%20B`,
    "/r/arn%3Aa%2Fb?qualifier=A%20B",
    [],
  ],
];

for (const [name, cardAt, given, rules] of PLACES) {
  Deno.test(`a card ${name} is found`, async () => {
    await using server = serve(({ url, headers }) =>
      url.pathname + url.search === cardAt && headers.get("x-session") === "s1" &&
        headers.get("a2a-version") === "1.0"
        ? Response.json(cardFor(`${url.origin}/rpc`))
        : undefined
    );
    await using agent = await connect(server.url + given, { headers: { "X-Session": "s1" } });
    assert.deepEqual([agent.endpoint.url, rulesOf(agent)], [`${server.url}/rpc`, rules]);
  });
}

Deno.test("with no card, each URL tried is listed with its status", async () => {
  await using server = serve(({ url }) =>
    url.pathname === "/a" ? new Response("<html>") : undefined
  );
  await assert.rejects(connect(`${server.url}/a`), {
    code: "unreachable",
    message:
      /a\/\.well-known\/agent-card\.json: 404\n.*\/a: 200, not JSON[^]*\d\/\.well-known\/agent\.json: 404/,
  });
});

Deno.test("a guarded prefix does not fall back to another agent's card at the root", async () => {
  await using server = serveAgent(() => new Response(null, { status: 401 }));
  await assert.rejects(connect(`${server.url}/guarded`), { code: "unauthorized" });
});

Deno.test("JSON that is no card is named as such", async () => {
  await using server = serveAgent(() => undefined, () => ({}));
  await assert.rejects(connect(server.url), {
    code: "unreachable",
    message: /JSON, but names no A2A endpoint/,
  });
});

Deno.test("an internal address on a remote card is not dialled unless it is mapped", () => {
  for (
    const origin of [
      "http://localhost:8080",
      "http://ferry:8080",
      "http://ferry.harbour.svc.cluster.local",
      "http://10.1.2.3",
    ]
  ) {
    const found = {
      ...cardFromText(JSON.stringify(cardFor(`${origin}/rpc`))),
      url: new URL("https://ferry.example.com"),
    };
    assert.throws(() => chooseEndpoint(found, {}), {
      hint: new RegExp(`--map-origin ${origin}=https://ferry.example.com`),
    });
    const mapped = chooseEndpoint(found, { mapOrigin: { [origin]: "https://ferry.example.com" } });
    assert.equal(mapped.url, "https://ferry.example.com/rpc");
  }
});

Deno.test("a plain HTTP address on a card served over TLS is a finding", () => {
  const text = JSON.stringify(cardFor("http://ferry.example.com/rpc"));
  const rules = (url: string) => cardFromText(text, new URL(url)).findings.map(({ rule }) => rule);
  assert.deepEqual([rules("https://ferry.example.com"), rules("http://ferry.example.com")], [[
    "card-url",
  ], []]);
});

const CARDS: [name: string, change: (origin: string) => object, rules: string[]][] = [
  ["a relative URL", () => cardFor("/rpc"), ["card-url"]],
  ["an IPv6 wildcard", () => cardFor("http://[::]:0/rpc"), ["card-url"]],
  ["the binding HTTP_JSON", (origin) => cardFor(origin, "HTTP_JSON"), ["card-binding"]],
  ["the binding rest", (origin) => cardFor(origin, "rest"), ["card-binding"]],
  [
    "null for optional fields",
    () => ({ provider: null, iconUrl: null, securitySchemes: null }),
    [],
  ],
  [
    "its version at the root",
    (url) => ({
      protocolVersion: "1.0",
      supportedInterfaces: [{ url, protocolBinding: "JSONRPC" }],
    }),
    ["field-required"],
  ],
  [
    "snake_case keys",
    (url) => ({
      supportedInterfaces: undefined,
      supported_interfaces: [{ url, protocol_binding: "JSONRPC", protocol_version: "1.0" }],
    }),
    ["field-casing"],
  ],
];

for (const [name, change, rules] of CARDS) {
  Deno.test(`a card with ${name} still works`, async () => {
    await using server = serveAgent(
      (seen) => answer(seen, DONE),
      (origin) => ({ ...cardFor(origin), ...change(origin) }),
    );
    await using agent = await connect(server.url);
    assert.deepEqual([(await agent.send("When?")).text, rulesOf(agent)], ["Nine", rules]);
  });
}

Deno.test("security schemes and requirements are understood in every form", () => {
  const key = { name: "X-Key", location: "header" };
  const schemes = [{ type: "apiKey", name: "X-Key", in: "header" }, {
    name: "X-Key",
    in_: "header",
  }, { api_key_security_scheme: key }];
  const requirements = [{ security: [{ k: ["a"] }] }, { securityRequirements: [{ k: ["a"] }] }, {
    securityRequirements: [{ schemes: { k: ["a"] } }],
  }];
  schemes.forEach((k, index) => {
    const { card, findings } = cardFromText(
      JSON.stringify({
        ...cardFor("https://a.example"),
        securitySchemes: { k },
        ...requirements[index],
      }),
    );
    assert.deepEqual(card.securitySchemes, { k: { apiKeySecurityScheme: key } });
    assert.deepEqual(card.securityRequirements, [{ schemes: { k: { list: ["a"] } } }]);
    assert.deepEqual(
      new Set(findings.map(({ path }) => /^\$\.securitySchemes/.test(path))),
      new Set([true, false]),
    );
  });
});

const working = { task: task("WORKING") };
const sse = (seen: Seen, ...items: unknown[]) =>
  items.map((item) => `data: ${JSON.stringify(enveloped(seen, item))}`);

const ANSWERS: [name: string, stream: boolean, handler: Handler, rules: string[]][] = [
  ["a task with no wrapper", false, (seen) => answer(seen, DONE.task), ["response-wrapper"]],
  [
    "a running task, then one wrapped on get",
    false,
    (seen) => answer(seen, seen.body.method === "GetTask" ? DONE : working),
    ["send-blocking", "response-wrapper"],
  ],
  ["no jsonrpc member", false, ({ body }) => Response.json({ id: body.id, result: DONE }), [
    "jsonrpc-version",
  ]],
  [
    "a timestamp with no zone",
    false,
    (seen) =>
      answer(seen, {
        task: {
          ...DONE.task,
          status: { state: "TASK_STATE_COMPLETED", timestamp: "2027-01-02T09:00:00" },
        },
      }),
    ["timestamp-format"],
  ],
  [
    "a state by its number",
    false,
    (seen) => answer(seen, { task: { ...DONE.task, status: { state: 3 } } }),
    ["enum-value"],
  ],
  [
    "snake_case members",
    false,
    (seen) =>
      answer(seen, {
        task: { ...DONE.task, artifacts: [{ artifact_id: "a", parts: [{ text: "Nine" }] }] },
      }),
    ["field-casing"],
  ],
  [
    "null for unset members",
    false,
    (seen) =>
      answer(seen, {
        task: {
          ...DONE.task,
          history: null,
          artifacts: [{
            artifactId: "a",
            name: null,
            parts: [{ data: null, text: "Nine", url: null }],
          }],
        },
      }),
    [],
  ],
  ["JSON as text/plain", false, (seen) => new Response(JSON.stringify(enveloped(seen, DONE))), [
    "content-type",
  ]],
  [
    "lone CRs for line ends",
    true,
    (seen) =>
      events(
        seen,
        sse(seen, working, chunk("Nine"), status("COMPLETED")).map((line) => `${line}\r\r`),
        "hang",
      ),
    [],
  ],
  [
    "events labelled as JSON",
    true,
    (seen) =>
      new Response(`${sse(seen, DONE)}\n\n`, { headers: { "content-type": "application/json" } }),
    ["stream-content-type"],
  ],
  ["one JSON result in place of a stream", true, (seen) => answer(seen, DONE), [
    "stream-content-type",
  ]],
  ["a message after the task", true, (seen) => events(seen, [working, { message: said("Nine") }]), [
    "stream-message",
    "stream-cut",
  ]],
  [
    "an empty last chunk",
    true,
    (seen) =>
      events(seen, [working, chunk("Nine"), {
        artifactUpdate: { ...chunk("").artifactUpdate, artifact: { artifactId: "a-1", parts: [] } },
      }, status("COMPLETED")]),
    ["field-empty"],
  ],
  [
    "an artifact after the end",
    true,
    (seen) =>
      events(seen, [`${sse(seen, working, status("COMPLETED"), chunk("Nine")).join("\n\n")}\n\n`]),
    ["stream-after-end"],
  ],
  ["a closing event that is not JSON", true, (seen) => events(seen, [DONE, "data: [DONE]\n\n"]), [
    "json-syntax",
  ]],
  [
    "a stream left open on a question",
    true,
    (seen) => events(seen, [working, status("INPUT_REQUIRED", said("Nine"))], "hang"),
    [],
  ],
];

for (const [name, stream, handler, rules] of ANSWERS) {
  Deno.test(`the answer gets through with ${name}`, async () => {
    await using server = serveAgent(handler);
    await using agent = await connect(server.url);
    const { text, findings } = await (stream ? agent.stream("When?") : agent.send("When?"));
    assert.deepEqual([text, findings.map(({ rule }) => rule)], ["Nine", rules]);
  });
}

const text = (status: number, body: string) => () => new Response(body, { status });
const rest: ConnectOptions = { transport: "rest" };
const FAILURES: [
  name: string,
  stream: boolean,
  handler: Handler,
  says: RegExp,
  options?: ConnectOptions,
][] = [
  ["REST routes under /v1", false, text(404, "Not Found"), /404 from .*\/message:send.*\/v1/, rest],
  [
    "a route for streams only",
    false,
    text(400, "use streaming here"),
    /use streaming here.*--stream/,
  ],
  ["an endpoint that is not A2A", false, text(405, "Only GET"), /405 .*text\/plain, "Only GET"/],
  [
    "a web page",
    false,
    () => new Response("<h1>Hi</h1>", { headers: { "content-type": "text/html" } }),
    /200, text\/html, "<h1>Hi/,
  ],
  ["an empty result", false, (seen) => answer(seen, {}), /as A2A: 200/],
  [
    "a JSON-RPC error on HTTP 400 with a null id",
    false,
    () =>
      Response.json({ jsonrpc: "2.0", id: null, error: { code: -32600, message: "bad version" } }, {
        status: 400,
      }),
    /-32600.*bad version/,
  ],
  [
    "a code from outside the specification",
    false,
    (seen) => rpcError(seen, -32010, "no boats", { pier: 3 }),
    /-32010: no boats \{"pier":3}/,
  ],
  [
    "a framework's REST error",
    false,
    () => Response.json({ detail: "no pier" }, { status: 422 }),
    /422.*no pier/,
    rest,
  ],
  ["a proxy's timeout", false, text(524, "timeout"), /task may still be running.*--stream/],
  [
    "a redirect that would drop the body",
    false,
    () => new Response(null, { status: 302, headers: { location: "/login" } }),
    /302.*redirects to \/login/,
  ],
  [
    "an unknown method under a pinned version",
    false,
    (seen) => rpcError(seen, -32601, "No such method"),
    /SendMessage failed.*-32601/,
    { version: "1.0" },
  ],
  ["text in answer to a stream", true, text(500, "the engine stalled"), /500.*the engine stalled/],
  [
    "a status object in a stream",
    true,
    (seen) => events(seen, [working, 'data: {"code":13,"message":"stalled"}\n\n']),
    /13: stalled/,
    rest,
  ],
  [
    "a bare string in a stream",
    true,
    (seen) => events(seen, [working, 'data: "stalled"\n\n']),
    /stalled/,
  ],
  [
    "an error event that is not JSON",
    true,
    (seen) => events(seen, [working, "event: error\ndata: stalled\n\n"]),
    /stalled/,
  ],
];

for (const [name, stream, handler, says, options] of FAILURES) {
  Deno.test(`${name} is explained, and the message is sent once`, async () => {
    await using server = serve(handler);
    await using agent = await connect(undefined, { endpoint: server.url, ...options });
    const outcome = await (stream ? agent.stream("When?") : agent.send("When?")).then(
      JSON.stringify,
      explained,
    );
    assert.match(outcome, says);
    assert.equal(server.requests.length, 1);
  });
}

Deno.test("a REST subscription falls back to GET, as the proto has it", async () => {
  await using server = serve((seen) =>
    seen.method === "GET" ? events(seen, [DONE]) : new Response(null, { status: 405 })
  );
  await using agent = await connect(undefined, { endpoint: server.url, transport: "rest" });
  assert.equal((await agent.subscribe("t-1")).text, "Nine");
});

Deno.test("a status of the earlier specification patch is named as such", async () => {
  const details = [{
    "@type": "type.googleapis.com/google.rpc.ErrorInfo",
    reason: "TASK_NOT_CANCELABLE",
    domain: "a2a-protocol.org",
  }];
  await using server = serve(() =>
    Response.json({ error: { code: 409, message: "Done", details } }, { status: 409 })
  );
  await using agent = await connect(undefined, { endpoint: server.url, transport: "rest" });
  await assert.rejects(agent.cancel("t-1"), /TaskNotCancelableError \(409\)/);
  assert.match(agent.traffic[0].findings[0].message, /409, not 400 \(right in A2A 1\.0\.0/);
});
