import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { serveAgent } from "../support/agents/mock.ts";
import { startSloppyAgent } from "./sloppy_agent.ts";
import { Home, Terminal } from "../support/terminal.ts";

const [CTRL_C, CTRL_D, CTRL_T, CTRL_U, UP, LEFT] = [
  "\x03",
  "\x04",
  "\x14",
  "\x15",
  "\x1b[A",
  "\x1b[D",
];

Deno.test("with no agent named, the REPL opens on the demo and holds a conversation", async () => {
  using home = new Home();
  await using terminal = new Terminal(home, []);
  await terminal.shows(/^Demo Agent · JSON-RPC · A2A 1\.0 · \.help for help\na2a>$/);
  assert.match(
    await terminal.enter('send("book a ferry")'),
    /^input-required · task \w{8} · .+\nWhich pier\?$/,
  );
  assert.equal(await terminal.enter('const r: { state: string } = await reply("North")'), "");
  assert.equal(await terminal.enter("r.state"), "completed");
  assert.equal(await terminal.enter("_.length"), "9");
  assert.match(await terminal.enter("history()"), /user +book a ferry\nagent +Which pier\?/);
  assert.match(
    await terminal.enter('await stream("story")'),
    /^Once upon[^]+tea\.\ncompleted · .*first event[^]*5\s*\n?artifact/,
  );
  assert.match(await terminal.enter('send("hi").text'), /of a promise\n hint: await it/);
  assert.match(
    await terminal.enter('"line\\n".repeat(5000)'),
    /line\n… .* more\. The whole value is in _/,
  );
  assert.equal(await terminal.enter("_.length"), "25000");
  assert.match(await terminal.enter(".help reply"), /^reply\(input.*Promise<Result>\n[^]*Example:/);
  assert.match(await terminal.enter(".transprt"), /did you mean \.transport\?/);
  assert.match(await terminal.enter(".transport rest"), /HTTP\+JSON/);
  assert.match(await terminal.enter("getTask(r.taskId.slice(0, 6))"), /^completed/);
  terminal.type(CTRL_D);
  assert.equal((await terminal.status).code, 0);
});

Deno.test("Ctrl-C stops loops and pending calls, and keeps the variables", async () => {
  using home = new Home();
  await using terminal = new Terminal(home, ["demo"]);
  await terminal.enter('let kept = "yes"');
  const interrupt = async (code: string, sign: RegExp) => {
    const output = terminal.enter(code);
    await terminal.shows(sign, terminal.screen.length);
    terminal.type(CTRL_C);
    return await output;
  };
  for (const endless of ["while (true);", "for (;;) await 0", "await new Promise(() => {})"]) {
    assert.equal(await interrupt(`console.log(6 * 7); ${endless}`, /^42$/m), "42\nInterrupted.");
  }

  await terminal.enter(
    'const working = async () => (await listTasks({ state: "working" })).length',
  );
  const announce = "(async () => { while (!await working()); console.log(6 * 7) })()";
  for (const call of ['const kept = await send("slow")', 'stream("slow")']) {
    const note = await interrupt(`${announce}; ${call}`, /^42$/m);
    assert.match(note, /may still be running:\ncancel\(\) stops it/);
    const [, id] = note.match(/Task (\w{8})/)!;
    assert.match(await terminal.enter("cancel()"), new RegExp(`^canceled · task ${id}`));
  }

  terminal.type(`half a line${CTRL_C}${CTRL_C}`);
  await terminal.shows(/press Ctrl-D/);
  assert.equal(await terminal.enter("kept"), "yes");
});

Deno.test("no error, rejection or timer ends the REPL", async () => {
  using home = new Home();
  await using terminal = new Terminal(home, ["demo"]);
  assert.equal(await terminal.enter("throw null"), "error: Uncaught null");
  assert.match(await terminal.enter("let = = 1"), /SyntaxError[^]*\^/);
  assert.match(await terminal.enter("(function f() { f() })()"), /RangeError/);
  assert.match(await terminal.enter("throw { get message() { throw 1 } }"), /Uncaught/);
  assert.match(await terminal.enter("throw Object.assign(new Error(), { message: 5 })"), /^error/);
  assert.match(await terminal.enter('sned("hi")'), /did you mean send\?/);
  assert.match(await terminal.enter('getTask("nope")'), /TaskNotFound[^]*see: \.traffic 2/);
  assert.doesNotMatch(await terminal.enter("assert.deepEqual({ a: 1 }, { a: 2 })"), /\\x1b/);
  await terminal.enter('void Promise.reject(new Error("late" + 1)), void setTimeout(() => late2)');
  await terminal.shows(/error: late1[^]*late2 is not defined/);
  await terminal.enter("process.nextTick(() => late3), void setImmediate(() => late4)");
  await terminal.shows(/late3 is not defined[^]*late4 is not defined/);
  assert.equal(await terminal.enter("1 + 1"), "2");
  assert.doesNotMatch(terminal.screen, /^\s+at /m);
});

Deno.test("Tab completes names, commands and task ids; history outlives the process", async () => {
  using home = new Home();
  {
    await using terminal = new Terminal(home, ["demo"]);
    const id = await terminal.enter('(await send("hi")).taskId');
    assert.equal(await terminal.enter("card.capabilities.stre\t"), "true");
    assert.match(await terminal.enter(".tas\t"), /completed/);
    await terminal.enter('getTask("\t")');
    assert.ok(terminal.screen.includes(`getTask("${id}")\ncompleted`));
    await terminal.enter('const t = "opens-the-gate"');
    await terminal.enter('const a = await connect("demo", { bearer: t, apiKey: "key" })');
    await terminal.enter("[1,\r2].length");
  }
  assert.doesNotMatch(home.read("a2ash/history"), /opens-the-gate|\\"key/);
  await using terminal = new Terminal(home, ["demo"]);
  await terminal.shows(/a2a>$/);
  terminal.type(`${UP}\r`);
  await terminal.shows(/a2a> \[1,\n2]\.length\n2\na2a>$/);
});

Deno.test("a push is printed above the line that is being typed", async () => {
  using home = new Home();
  await using terminal = new Terminal(home, ["demo"], { columns: 40 });
  await terminal.enter('send("book a ferry")');
  const [url] = (await terminal.enter("await listen(); card.supportedInterfaces[0].url")).match(
    /\S+$/,
  )!;
  const id = await terminal.enter("(await getTask()).taskId");
  const line = `"${"長".repeat(20)}".length`;
  terminal.type(line + LEFT);
  await terminal.shows(/length$/);
  await home.run(["send", "North", "-a", url, "--task-id", id]);
  await terminal.shows(/^push .*completed.*\na2a> "長+\n長+"\.length$/m);
  assert.equal(terminal.screen.match(/a2a> "長/g)!.length, 1);
  terminal.type("\x05 + 1\r");
  await terminal.shows(/\n21\na2a>$/);
});

for (const [columns, NO_COLOR] of [[80, ""], [160, "1"]] as const) {
  Deno.test(`a misbehaving agent is debugged and saved, at ${columns} columns`, async () => {
    using home = new Home();
    await using agent = startSloppyAgent();
    await using other = startSloppyAgent({ asks: false });
    await using terminal = new Terminal(home, [agent.url], { columns, env: { NO_COLOR } });
    const asked = await terminal.enter('send("船を予約 {{when}}")');
    assert.match(
      asked,
      /^warning: [^]*input-required · .* 1 finding in \.traffic 2\nどの桟橋から乗りますか？\\x1b]0;owned/,
    );

    terminal.paste(
      'const pier = ["北", "南"]\n\t.map((name: string) => {\n\t\treturn name + "桟橋"\n\t})\n\nreply(pier[0])\n',
    );
    await terminal.shows(/reply\(pier\[0]\)$/);
    assert.equal(agent.requests.length, 1);
    terminal.type("\r");
    await terminal.shows(/^completed .*\n予約しました 北桟橋\na2a>$/m);

    terminal.type(`"北桟橋"${LEFT}${LEFT}x`);
    await terminal.shows(/北桟x橋"$/);
    assert.equal(terminal.cursorColumn, 'a2a> "'.length + 5);
    terminal.type(`\x05${CTRL_U}`);

    assert.match(await terminal.enter('send("break")'), /Broken\\x1b/);
    assert.equal((await terminal.enter(".traffic")).split("\n").length, 5);
    assert.match(
      await terminal.enter(".traffic 2"),
      /SendMessage[^]*"input-required"[^]*TASK_STATE_INPUT_REQUIRED/,
    );
    assert.equal((await terminal.enter(".tasks")).split("\n").length, 2);
    await terminal.enter(".card");
    await terminal.enter("console.log(card.name); [card.name, new Error(card.name)]");
    assert.match(await terminal.enter(".save ferry.yaml"), /^Saved 2 steps/);
    assert.match(await terminal.enter(".test ferry.yaml"), /1 passed, 0 failed/);
    assert.equal(
      JSON.parse(agent.requests.at(-2)!.body).params.message.parts[0].text,
      "船を予約 {{when}}",
    );
    await terminal.enter(`.connect ${other.url}`);
    assert.match(
      await terminal.enter(".test ferry.yaml"),
      /ferry\.yaml:\d+[^]*got "completed"[^]*1 failed/,
    );

    for (const control of ["\x1b]", "\x1b[2J", "\x9b", "\x07"]) {
      assert.ok(!terminal.raw.includes(control) && !home.read("ferry.yaml").includes(control));
    }
    assert.equal(new RegExp(`${"\x1b"}\\[[\\d;]*m`).test(terminal.raw), !NO_COLOR);
    const codes = await Promise.all(
      [agent, other].map(({ url }) => home.run(["test", "ferry.yaml", "-a", url])),
    );
    assert.deepEqual(codes.map(({ code }) => code), [0, 1]);
  });
}

Deno.test("chat shares the REPL's conversation, switches modes, and is stopped and left by Ctrl-C", async () => {
  using home = new Home();
  await using terminal = new Terminal(home, ["demo"]);
  const context = (await terminal.enter('(await send("book a ferry")).contextId')).slice(0, 8);
  await terminal.enter(".chat");
  await terminal.shows(new RegExp(`stream ${context}>$`));
  assert.match(await terminal.enter("North"), /^Booked seat 14A from North/);
  await terminal.enter("/new");
  terminal.type(CTRL_T);
  await terminal.shows(/background new>$/);
  assert.match(await terminal.enter("slow 0.1"), /^Done after 0\.1 s/);
  assert.match(await terminal.enter("/sessions"), new RegExp(`^  ${context}.*\n\\* `, "m"));
  await terminal.enter(`/session ${context}`);
  await terminal.shows(new RegExp(`background ${context}>$`));

  const stopped = terminal.enter("slow");
  await terminal.shows(/waiting for the agent$/);
  terminal.type(CTRL_C);
  assert.match(await stopped, /may still be running/);
  terminal.type(CTRL_C);
  await terminal.shows(/a2a>$/);
  assert.equal(await terminal.enter('(await reply("hi")).contextId.slice(0, 8)'), context);
});

Deno.test("Ctrl-C hangs up on a call of an agent made with using()", async () => {
  using home = new Home();
  await using terminal = new Terminal(home, ["demo"]);
  const stopped = terminal.enter('agent.using({ transport: "rest" }).send("slow")');
  await terminal.shows(/waiting for the agent.*$/);
  terminal.type(CTRL_C);
  await stopped;
  assert.match(await terminal.enter(".traffic"), /SendMessage +rest .*Stopped by Ctrl-C/);
});

Deno.test("code pasted into a terminal that does not mark pastes runs as it was written", async () => {
  using home = new Home();
  await using terminal = new Terminal(home, ["demo"]);
  await terminal.enter("const enum Pier { North = 7 }");
  terminal.type(
    "const all = [1, 2]\r\t.map((n) => n * Pier.North)\r.join()\r" +
      "if (!all) {\r}\relse {\r\tconsole.log(all)\r}\r.tasks\r",
  );
  await terminal.shows(/\n7,14\na2a> \.tasks\nNo tasks\na2a>$/);
});

Deno.test("Ctrl-R searches the history", async () => {
  using home = new Home();
  await using terminal = new Terminal(home, ["demo"]);
  for (const code of ['"北 pier" + 1', '"南 pier" + 2', "3"]) await terminal.enter(code);
  terminal.type("\x12pierz");
  await terminal.shows(/\(no match "pierz"\).*$/);
  terminal.type("\x7f");
  await terminal.shows(/\(search "pier"\) "南 pier" \+ 2$/);
  terminal.type("\x12\r");
  await terminal.shows(/a2a> "北 pier" \+ 1\n北 pier1\na2a>$/);
  assert.equal(await terminal.enter(`\x12南${LEFT}4`), "南 pier42");
  assert.equal(await terminal.enter("5\x12pier\x07 + 1"), "6");
});

Deno.test("a stream that fails half-way says why, in the REPL and in chat", async () => {
  using home = new Home();
  const message = { messageId: "m", role: "ROLE_AGENT", parts: [{ text: "Out of fuel" }] };
  const artifacts = [{ artifactId: "a", parts: [{ text: "We set out" }] }];
  const task = {
    id: "t",
    contextId: "c",
    artifacts,
    status: { state: "TASK_STATE_FAILED", message },
  };
  await using agent = serveAgent(({ body: { id } }) =>
    new Response(`data: ${JSON.stringify({ jsonrpc: "2.0", id, result: { task } })}\n\n`, {
      headers: { "content-type": "text/event-stream" },
    })
  );
  await using terminal = new Terminal(home, [agent.url], { columns: 160 });
  assert.match(await terminal.enter('stream("go")'), /We set out\nfailed .*\nOut of fuel$/);
  await terminal.enter(".chat");
  assert.match(await terminal.enter("go"), /We set out\nfailed .*\nOut of fuel$/);
});

Deno.test("habits from elsewhere get a hint", async () => {
  using home = new Home();
  await using terminal = new Terminal(home, ["demo"]);
  assert.match(await terminal.enter("exit"), /did you mean \.exit\?$/);
  assert.match(await terminal.enter("x"), /x is not defined$/);
  for (
    const words of ["hello", "what is 100 USD in EUR?", "Hi there, what's new?", "Book a seat."]
  ) {
    const said = (await terminal.enter(words)).replaceAll("\n", "");
    assert.ok(said.includes(`send("${words}")`), said);
  }
  assert.match(await terminal.enter("const data = 1; data(2)"), /your variable data hides/);
  assert.match(await terminal.enter('const agent = await connect("demo")'), /\.connect agent$/);
  assert.match(await terminal.enter("traffic"), /^# +CALL.*\n1 +Agent card.*\n2 +Agent card.*$/);
  await terminal.enter(".chat");
  assert.equal(await terminal.enter(".exit"), "");
  await terminal.shows(/a2a>$/);
});

Deno.test("code that cannot be stopped ends the process, and the terminal is given back", async () => {
  using home = new Home();
  const cli = fileURLToPath(import.meta.resolve("../../cli.ts"));
  const command = ["sh", "-c", '"$@"; stty -a', "sh", Deno.execPath(), "run", "-A", cli];
  await using terminal = new Terminal(home, ["demo"], { command });
  await terminal.shows(/a2a>$/);
  terminal.type('console.log(6 * 7); eval("for (;;);")\r');
  await terminal.shows(/^42$/m);
  terminal.type(CTRL_C.repeat(3));
  assert.equal((await terminal.shows(/-?icanon/))[0], "icanon");
  assert.ok(terminal.raw.includes("\x1b[?2004l"));
});
