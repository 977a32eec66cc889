/** Answers that come in unusual pieces. The library and the command must each give them whole, once. */
import assert from "node:assert/strict";
import { connect } from "../../mod.ts";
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
import { a2ash, spawnCli, tempDir } from "../support/cli.ts";

const [W, END] = [{ task: task("WORKING") }, status("COMPLETED")];
const DONE = { task: task("COMPLETED", "The ferry") };
const notes = (...texts: string[]) => texts.map((text) => status("WORKING", said(text)));
const frame = (seen: Seen, item: unknown) => `data: ${JSON.stringify(enveloped(seen, item))}\n`;
const streaming = (...items: unknown[]): Handler => (seen) =>
  seen.body.method === "GetTask"
    ? answer(seen, DONE.task)
    : seen.body.params.message
    ? events(seen, items)
    : rpcError(seen, -32004, "Ended");
const body = (type: string, write: (seen: Seen) => string): Handler => (seen) =>
  new Response(write(seen), { headers: { "content-type": type } });
const renamed = {
  task: { ...DONE.task, artifacts: [{ artifactId: "final", parts: [{ text: "The ferry" }] }] },
};

const snapshot = (artifacts) => ({ task: { ...W.task, artifacts } });
const withIds = (artifacts, idOf) => artifacts.map((it, n) => ({ ...it, artifactId: idOf(n) }));
const VOTES = withIds(
  ["yes", "no", "yes", "no"].map((text) => ({ parts: [{ text }] })),
  (n) => `q${n}`,
);

const STREAMS = [
  ["tokens that share a message id", streaming(W, ...notes("The ", "fer", "ry"), END), "The ferry"],
  [
    "tokens, and then their whole text",
    streaming(W, ...notes("The ", "ferry", "The ferry"), END),
    "The ferry",
  ],
  [
    "the text so far in each status",
    streaming(W, ...notes("The", "The fer", "The ferry"), END),
    "The ferry",
  ],
  [
    "the text so far in each status, and then once more",
    streaming(
      W,
      ...["The", "The ferry", "The ferry"].map((text, n) => status("WORKING", said(text, `m${n}`))),
      END,
    ),
    "The ferry",
  ],
  [
    "sentences as statuses",
    streaming(W, ...notes("Looking...", "It costs 3.", "Go now"), END),
    "Looking...\nIt costs 3.\nGo now",
  ],
  ...[
    ["The price is 3.", "50"],
    ["It is 3.", "50 euros."],
    ["We go at 10:", "30 sharp"],
    [
      "Made in the U.",
      "S. today",
    ],
    ["Open the README.", "MD"],
    ["1", "10"],
    ["1", "10", "100"],
    ["*", "**"],
    ["a\ud83d", "\ude00b"],
  ].map((pieces) => [
    `the tokens ${JSON.stringify(pieces)}`,
    streaming(W, ...notes(...pieces), END),
    pieces.join(""),
  ]),
  [
    "an emoji over two chunks",
    streaming(
      W,
      chunk("a\ud83d"),
      chunk("\ude00", true),
      chunk("\ud83d", true),
      chunk("\ude00b", true),
      END,
    ),
    "a😀😀b",
  ],
  ...Object.entries({
    "growing snapshots": [1, 2, 3, 4].map((n) => snapshot(VOTES.slice(0, n))),
    "a snapshot each": VOTES.map((it) => snapshot([it])),
    "chunks, and then a snapshot": [W, chunk("yes", false, "q0"), snapshot(VOTES)],
    "snapshots without ids": [2, 3, 4].map((n) => snapshot(withIds(VOTES.slice(0, n), () => ""))),
    "snapshots with ever new ids": [1, 2, 3, 4].map((n) =>
      snapshot(withIds(VOTES.slice(0, n), (index) => `${n}-${index}`))
    ),
    "chunks without ids, and then a snapshot": [
      W,
      chunk("yes", false, ""),
      chunk("no", false, ""),
      snapshot(VOTES),
    ],
  }).map((
    [name, items],
  ) => [`equal artifacts in ${name}`, streaming(...items, END), "yes\nno\nyes\nno"]),
  [
    "two artifacts at once",
    streaming(
      W,
      chunk("It is 3."),
      chunk("Pier ", false, "b"),
      chunk("50", true),
      chunk("4", true, "b"),
      END,
    ),
    "It is 3.50\nPier 4",
  ],
  [
    "a status, and then a bare task",
    streaming(W, ...notes("The ferry"), { task: task("COMPLETED") }),
    "The ferry",
  ],
  [
    "25,000 tokens",
    (seen) =>
      events(seen, [
        W,
        Array.from(
          { length: 25_000 },
          (_, n) => `${frame(seen, status("WORKING", said(`${n % 10}`, `m${n}`)))}\n`,
        ).join(""),
        END,
      ]),
    "0123456789".repeat(2500),
  ],
  [
    "tokens as messages",
    streaming(...["The ", "fer", "ry"].map((text) => ({ message: said(text) }))),
    "The ferry",
  ],
  [
    "an echo of the user's message",
    streaming(W, { message: { ...said("When?"), role: "ROLE_USER" } }, chunk("The ferry"), END),
    "The ferry",
  ],
  [
    "a cut after a message and a chunk",
    streaming(W, { message: said("The ferry") }, chunk("The f")),
    "The ferry",
  ],
  [
    "artifacts with no id",
    streaming(W, chunk("one", false, ""), chunk("two", false, ""), chunk("!", true, ""), END),
    "one\ntwo!",
  ],
  [
    "a last task that renames the artifact",
    streaming(W, chunk("The "), chunk("ferry", true), renamed),
    "The ferry",
  ],
  [
    "a task that lags behind the chunks",
    streaming(W, chunk("The fer"), { task: task("WORKING", "The ") }, chunk("ry", true), END),
    "The ferry",
  ],
  [
    "a question that repeats the artifact",
    streaming(W, chunk("Pier? "), status("INPUT_REQUIRED", said("Pier?"))),
    "Pier? ",
  ],
  [
    "pings, and a closing word",
    streaming(W, 'event: ping\ndata: "ping"\n\n', DONE, 'data: "done"\n\n'),
    "The ferry",
  ],
  [
    "one indented document",
    body("text/event-stream", (seen) => JSON.stringify(enveloped(seen, DONE), null, 2)),
    "The ferry",
  ],
  [
    "an array of events",
    body("application/json", (seen) => JSON.stringify([W, DONE].map((it) => enveloped(seen, it)))),
    "The ferry",
  ],
  [
    "no blank lines",
    body("text/event-stream", (seen) => frame(seen, W) + frame(seen, DONE)),
    "The ferry",
  ],
  [
    "final on a working status, left open",
    (seen) =>
      seen.body.params.message
        ? events(
          seen,
          [W, { statusUpdate: { ...status("WORKING").statusUpdate, final: true } }],
          "hang",
        )
        : streaming()(seen),
    "The ferry",
  ],
  [
    "-32601 as an event, from an agent of 0.3",
    (seen) =>
      seen.body.method === "message/stream" ? events(seen, [DONE]) : events(seen, [
        `data: {"jsonrpc":"2.0","id":${seen.body.id},"error":{"code":-32601,"message":"No"}}\n\n`,
      ]),
    "The ferry",
  ],
];

for (const [name, handler, text] of STREAMS) {
  Deno.test(`a stream with ${name} gives its answer once`, async () => {
    await using server = serveAgent(handler);
    await using agent = await connect(server.url);
    assert.equal((await agent.stream("When?")).text, text);
    const { code, stdout } = await a2ash(["send", "-a", server.url, "--stream", "When?"]);
    assert.deepEqual([code, stdout], [0, `${text}\n`]);
  });
}

Deno.test("an artifact does not wait for ever behind one that has no last chunk", async () => {
  await using home = await tempDir();
  await using server = serveAgent((seen) =>
    events(seen, [W, chunk("One"), chunk("Two", false, "b")], "hang")
  );
  const child = spawnCli(["send", "-a", server.url, "--stream", "When?"], { home: home.path });
  let printed = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    if ((printed += text).endsWith("Two")) break;
  }
  child.kill("SIGKILL");
  await Promise.all([child.status, child.stdin.close(), child.stderr.cancel()]);
  assert.equal(printed, "One\nTwo");
});

Deno.test("what is printed does not depend on how the events are grouped", async () => {
  const items = [W, chunk("Draft"), chunk("The ferry"), chunk("Map", false, "a-2"), END];
  await using server = serveAgent((seen) =>
    events(
      seen,
      seen.body.params.message.parts[0].text === "apart"
        ? items
        : [items.map((item) => `${frame(seen, item)}\n`).join("")],
    )
  );
  for (const how of ["apart", "together"]) {
    assert.equal(
      (await a2ash(["send", "-a", server.url, "--stream", how])).stdout,
      "Draft\nThe ferry\nMap\n",
    );
  }
});

const PARTS: [name: string, version: string, parts: unknown[], data: unknown][] = [
  ["equal data parts", "1.0", [{ data: 1 }, { data: 1 }], [1, 1]],
  ["null as data", "1.0", [{ data: null }, { text: "", data: 2 }], [null, 2]],
  ["0.3 data with and without its wrapper", "0.3", [{ data: { data: { a: 1 } } }, {
    data: { b: 2 },
  }], [{ a: 1 }, { b: 2 }]],
];

for (const [name, version, parts, data] of PARTS) {
  Deno.test(`${name} all arrive`, async () => {
    await using server = serveAgent(
      () => Response.json({ message: { ...said(""), parts } }),
      (url) => cardFor(url, "HTTP+JSON", version),
    );
    await using agent = await connect(server.url);
    assert.deepEqual((await agent.send("When?")).data, data);
  });
}

Deno.test("a 0.3 file is decoded once, with a finding if it looks encoded twice", async () => {
  const sent = [
    btoa("hello file"),
    "hello file",
    "deadbeef01234567",
    "ReadMeNowOkay",
    "Order1234567",
  ];
  const content = sent.map((text) => ({ file: { fileWithBytes: btoa(text) } }));
  await using server = serve(() =>
    Response.json({ message: { messageId: "m", role: "ROLE_AGENT", content } })
  );
  await using agent = await connect(undefined, {
    endpoint: server.url,
    transport: "rest",
    version: "0.3",
  });
  const { files, findings } = await agent.send("Files");
  assert.deepEqual(files.map(({ bytes }) => new TextDecoder().decode(bytes)), sent);
  assert.deepEqual(findings.map(({ rule, count }) => [rule, count]), [["file-encoding", 1]]);
});

Deno.test("a card that says 0.3 for an agent of 1.0 is put right", async () => {
  await using server = serveAgent(
    (seen) =>
      seen.body.method === "SendMessage" ? answer(seen, DONE) : rpcError(seen, -32601, "No"),
    (url) => cardFor(url, "JSONRPC", "0.3"),
  );
  await using agent = await connect(server.url);
  assert.deepEqual((await agent.send("When?")).findings.map(({ rule }) => rule), [
    "card-wrong-version",
  ]);
  assert.equal(agent.endpoint.version, "1.0");
});

Deno.test("words in place of a stream are shown, and a refusal dressed as one is a refusal", async () => {
  const responses = [
    new Response("model overloaded"),
    new Response("", { status: 401, headers: { "content-type": "text/event-stream" } }),
  ];
  await using server = serveAgent(() => responses.shift());
  await using agent = await connect(server.url);
  await assert.rejects(async () => await agent.stream("When?"), /model overloaded/);
  await assert.rejects(async () => await agent.stream("When?"), { code: "unauthorized" });
});

Deno.test("a wait outlasts a gateway's error and a lost connection", async () => {
  const hitches = [
    () => new Response("", { status: 502 }),
    (seen: Seen) => new Response(events(seen, ["{"], "reset").body),
  ];
  await using server = serveAgent((seen) =>
    seen.body.params.message ? answer(seen, W) : hitches.shift()?.(seen) ?? answer(seen, DONE.task)
  );
  await using agent = await connect(server.url);
  assert.equal((await agent.send("When?")).text, "The ferry");
});

Deno.test("an answer that is no A2A fails every kind of call", async () => {
  await using server = serve(({ method }) =>
    method === "DELETE" ? new Response("<html>") : Response.json({ ok: true })
  );
  await using agent = await connect(undefined, { endpoint: server.url, transport: "rest" });
  const calls = [
    () => agent.listTasks(),
    () => agent.extendedCard(),
    () => agent.getPushConfig("t", "c"),
    () => agent.deletePushConfig("t", "c"),
  ];
  for (const call of calls) await assert.rejects(async () => await call(), { code: "protocol" });
});

Deno.test("empty pages do not go on for ever, and history does without a listing", async () => {
  let listable = true;
  await using server = serveAgent((seen) => {
    if (seen.body.method === "GetTask") return answer(seen, DONE.task);
    return listable
      ? answer(seen, { tasks: [], nextPageToken: `${seen.body.id}` })
      : rpcError(seen, -32004, "No");
  });
  await using agent = await connect(server.url);
  await assert.rejects(async () => await agent.listTasks(), /pages in a row had nothing new/);
  listable = false;
  assert.deepEqual((await agent.history("t-1")).map(({ parts }) => parts), [[{
    text: "The ferry",
  }]]);
});

Deno.test("neither a health check nor a 501 at the given path hides the card", async () => {
  for (
    const atPath of [
      () => Response.json({ status: "ok", url: "/docs" }),
      () => new Response("", { status: 501 }),
    ]
  ) {
    await using server = serveAgent(
      ({ url }) => url.pathname === "/rpc" ? atPath() : undefined,
      (url) => cardFor(`${url}/rpc`),
    );
    await using agent = await connect(`${server.url}/rpc`);
    assert.equal(agent.card.name, "Ferry Desk");
  }
});

Deno.test("the command that carries on shows no credential from the agent's address", async () => {
  await using server = serveAgent((seen) =>
    answer(seen, { task: task("INPUT_REQUIRED", "Pier?") })
  );
  const address = `${server.url.replace("//", "//bob:1%s@")}/?code=k1`;
  const { code, stderr } = await a2ash(["send", "-a", address, "When?", "--debug"]);
  assert.equal(code, 0);
  assert.match(stderr, /To answer: .*\/\/\[masked]@127.*code=\[masked]/);
  assert.doesNotMatch(stderr, /1%s|k1/);
});

Deno.test("a credential that is echoed across two chunks is not printed", async () => {
  await using server = serveAgent(
    streaming(W, chunk("It is s3cr"), ":\n", chunk("et-token, s3", true), END),
  );
  const { stdout } = await a2ash([
    "send",
    "-a",
    server.url,
    "--stream",
    "Who?",
    "--bearer",
    "s3cret-token",
  ]);
  assert.equal(stdout, "It is [masked], s3\n");
});
