/**
 * Each convention, in events that are modelled on its framework's source. They are model-labelled.
 */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { StepBuilder } from "../../lib/client/steps/step_builder.ts";
import { connect } from "../../mod.ts";
import { stepLines } from "../../lib/view/steps.ts";
import { answer, serveAgent, task } from "../support/agents/mock.ts";
import { adkParts, END, message, piece, START, streamsInTurn, update } from "./agents.ts";

const [adk, kagent] = [adkParts(), adkParts("kagent")];
const APPEND = { append: true };
const LOOK_UP = ['→ look_up {"pier": 1}', '← look_up {"next": 9}'];
const ended = (more) => ({ task: { ...task("COMPLETED"), ...more } });
const stored = (id, parts) => piece(id, parts).artifactUpdate.artifact;
const THINKING = update("WORKING", ["Hm."], { adk_thought: true });
const NO_IDS = [[adk.call("", "look_up", { pier: 1 })], [adk.result("", "look_up", { next: 9 })]];
const linesOf = ({ steps }) => steps.flatMap((step) => stepLines({ ...step, duration: undefined }));
const gemini = (kind, part) => update("WORKING", [part], { coderAgent: { kind } });
const geminiCall = (status, more) => ({
  data: { request: { callId: "1", name: "look_up", args: { pier: 1 } }, status, ...more },
});
const scope = (type, content) => ({
  ...content,
  metadata: {
    _agentscope_block_type: type,
    _agentscope_tool_name: "look_up",
    _agentscope_tool_call_id: "1",
  },
});
const opencode = (block_type, part, event) =>
  piece("a", [part], { metadata: { shared: { stream: { block_type } } } }, event);
const opencodeCall = (more) => ({ data: { call_id: "1", tool: "look_up", ...more } });
const agno = (type) =>
  update("WORKING", undefined, {
    agno_event_type: type,
    tool_name: "look_up",
    tool_call_id: "1",
    tool_args: '{"pier": 1}',
  });

/** Streams whose answer is "At nine.", with their steps. */
const STREAMS: [name: string, events: unknown[], steps: string[]][] = [
  ["a thought marked on the event", [
    update("WORKING", ["Hm."], { adk_thought: true }),
    update("WORKING", ["At nine."]),
  ], ["· thinking: Hm."]],
  ["a thought marked on the artifact", [
    piece("a", ["Hm."], { metadata: { adk_thought: true } }),
    piece("b", ["At nine."]),
  ], ["· thinking: Hm."]],
  ["a thought marked on a message", [
    { message: message(["Hm."], { adk_thought: true }) },
    { message: message(["At nine."]) },
  ], ["· thinking: Hm."]],
  ["a part that overrides its artifact's marker", [
    piece("a", ["Hm.", { text: "At nine.", metadata: { adk_thought: false } }], {
      metadata: { adk_thought: true },
    }),
  ], ["· thinking: Hm."]],
  ["tokens of a thought and of the answer, and then both whole", [
    ...["Let", " me", " see."].map((text) => update("WORKING", [adk.thought(text)])),
    ...["At", " nine."].map((text) => update("WORKING", [text])),
    update("WORKING", [adk.thought("Let me see."), "At nine."]),
    piece("a", [adk.thought("Let me see."), "At nine."]),
  ], ["· thinking: Let me see."]],
  ["notes, and then the answer as tokens", [
    ...["Looking up", "Found it", "At", " ni", "ne."].map((text) => update("WORKING", [text])),
    piece("a", ["At nine."]),
  ], ["· Looking up", "· Found it"]],
  ["a draft and nothing after it", [
    ...["At ", "nine."].map((text) => piece("a", [text], {}, { metadata: { adk_partial: true } })),
  ], []],
  ["kagent", [
    update("WORKING", [kagent.thought("Hm."), kagent.call("1", "look_up", { pier: 1 })]),
    update("WORKING", [kagent.result("1", "look_up", { next: 9 })]),
    update("WORKING", ["At"], { kagent_adk_partial: true }),
    update("WORKING", ["At nine."]),
  ], ["· thinking: Hm.", ...LOOK_UP]],
  ["calls with no ids", [
    update("WORKING", [adk.call("", "look_up", { pier: 1 })]),
    update("WORKING", [adk.result("", "look_up", { next: 9 })]),
    piece("a", ["At nine."]),
  ], LOOK_UP],
  ["an id that is used again", [
    ...[1, 2].flatMap((pier) => [
      update("WORKING", [adk.call("0", "look_up", { pier })]),
      update("WORKING", [adk.result("0", "look_up", { next: 9 })]),
    ]),
    piece("a", ["At nine."]),
  ], [...LOOK_UP, '→ look_up {"pier": 2}', LOOK_UP[1]]],
  ["LangGraph", [
    update("WORKING", [{
      data: { tool_results: [{ toolCallId: "1", name: "look_up", content: '{"next": 9}' }] },
    }]),
    ...["At", "At nine.", "At nine."].map((text) => update("WORKING", [text])),
    piece("a", ["At nine."], { name: "Assistant Response" }),
  ], [LOOK_UP[1]]],
  ["AgentScope", [
    piece("a", [scope("thinking", { text: "H" })]),
    piece("a", [scope("thinking", { text: "m." })], {}, APPEND),
    piece("a", [scope("tool_use", { data: { pier: 1 } })], {}, APPEND),
    piece(
      "a",
      [scope("tool_result", { data: { _agentscope_tool_output: { next: 9 } } })],
      {},
      APPEND,
    ),
    piece("a", [scope("text", { text: "At nine." })], {}, APPEND),
  ], ["· thinking: Hm.", ...LOOK_UP]],
  ["Gemini CLI", [
    gemini("thought", { data: { subject: "Plan", description: "Hm." } }),
    gemini("tool-call-update", geminiCall("executing")),
    piece("tool-1-output", ["Reading"], {}, APPEND),
    gemini("tool-call-update", geminiCall("success", { response: { resultDisplay: { next: 9 } } })),
    gemini("text-content", "At nine."),
  ], ["· thinking: Plan: Hm.", ...LOOK_UP, "· Reading"]],
  ["opencode-a2a, and a last task that has lost its markers", [
    opencode("reasoning", "Hm."),
    opencode("tool_call", opencodeCall({ status: "running", input: { pier: 1 } }), APPEND),
    opencode("tool_call", opencodeCall({ status: "completed", output: { next: 9 } }), APPEND),
    opencode("text", "At nine.", APPEND),
    {
      task: {
        ...task("COMPLETED"),
        artifacts: [piece("a", ["Hm.", "At nine."]).artifactUpdate.artifact],
      },
    },
  ], ["· thinking: Hm.", ...LOOK_UP]],
  ["opencode-a2a with no extension, which marks only its artifacts' ids", [
    piece("t-1:stream:reasoning", ["H"]),
    piece("t-1:stream:reasoning", ["m."], {}, APPEND),
    piece("t-1:stream:tool:p", [opencodeCall({ status: "pending", input: {} })]),
    ...[{ status: "running", input: { pier: 1 } }, { status: "completed", output: { next: 9 } }]
      .map((call) => piece("t-1:stream:tool:p", [opencodeCall(call)], {}, APPEND)),
    piece("t-1:stream:text", ["At nine."]),
  ], ["· thinking: Hm.", ...LOOK_UP]],
  ["BeeAI", [
    ...[
      { type: "tool-call", id: "1", tool_name: "look_up", args: '{"pier":1}' },
      { type: "tool-result", tool_call_id: "1", tool_name: "look_up", result: '{"next":9}' },
    ].map((data) => update("WORKING", [{ data }])),
    piece("a", ["At nine."]),
  ], LOOK_UP],
  ["Agno", [
    agno("tool_call_started"),
    agno("tool_call_completed"),
    piece("r", ["Hm."], { metadata: { agno_content_category: "reasoning" } }),
    piece("a", ["At nine."], { metadata: { agno_content_category: "content" } }),
  ], [LOOK_UP[0], "← look_up", "· thinking: Hm."]],
  ["a hand-written agent's types", [
    piece("a", [{ text: "Hm.", metadata: { type: "thinking" } }]),
    piece("b", [{ data: { name: "look_up", args: { pier: 1 } } }], {
      metadata: { type: "toolCall" },
    }),
    piece("c", [{ data: { name: "look_up", result: { next: 9 } } }], {
      metadata: { type: "tool_result" },
    }),
    piece("d", ["At nine."], { metadata: { type: "answer" } }),
  ], ["· thinking: Hm.", ...LOOK_UP]],
  ["a thought whose marker is only on its artifact's first chunk", [
    piece("a", ["H"], { metadata: { type: "thought" } }),
    ...["m", "."].map((text) => piece("a", [text], {}, APPEND)),
    piece("b", ["At nine."]),
  ], ["· thinking: Hm."]],
  ["a thought whose chunks are the parts of one artifact", [
    piece("a", ["ha", "ha"], { metadata: { type: "thought" } }),
    piece("b", ["At nine."]),
  ], ["· thinking: haha"]],
  ["an artifact whose id looks like that of Gemini CLI's tool output", [
    piece("tool-timetable-output", ["At nine."]),
  ], []],
  ["calls at once that share an id", [
    update("WORKING", [1, 2].map((pier) => adk.call("0", "look_up", { pier }))),
    update("WORKING", [9, 10].map((next) => adk.result("0", "look_up", { next }))),
    piece("a", ["At nine."]),
  ], [...LOOK_UP, '→ look_up {"pier": 2}', '← look_up {"next": 10}']],
  ["the same call again under its id, with another result", [
    ...[9, 10].flatMap((next) => [
      update("WORKING", [adk.call("0", "look_up", { pier: 1 })]),
      update("WORKING", [adk.result("0", "look_up", { next })]),
    ]),
    piece("a", ["At nine."]),
  ], [...LOOK_UP, LOOK_UP[0], '← look_up {"next": 10}']],
  ["a call and its result, repeated in the last artifact", [
    update("WORKING", [adk.call("0", "look_up", { pier: 1 })]),
    update("WORKING", [adk.result("0", "look_up", { next: 9 })]),
    piece("a", [adk.call("0", "look_up", { pier: 1 }), adk.result("0", "look_up", { next: 9 })]),
    piece("b", ["At nine."]),
  ], LOOK_UP],
  ["a result before its call", [
    update("WORKING", [adk.result("1", "look_up", { next: 9 })]),
    update("WORKING", [adk.call("1", "look_up", { pier: 1 })]),
    piece("a", ["At nine."]),
  ], LOOK_UP],
  ["a call with no id, and a result with one", [
    update("WORKING", [adk.call("", "look_up", { pier: 1 })]),
    update("WORKING", [adk.result("1", "look_up", { next: 9 })]),
    piece("a", ["At nine."]),
  ], LOOK_UP],
  ["a call that is named in the metadata, and whose data has a name of its own", [
    update("WORKING", [{ data: { name: "Ann" } }], { type: "tool_call", name: "greet" }),
    update("WORKING", [{ data: { id: "7", name: "Bo" } }], { type: "tool_result", name: "greet" }),
    piece("a", ["At nine."]),
  ], ['→ greet {"name": "Ann"}', '← greet {"id": "7", "name": "Bo"}']],
  ["a call in OpenAI's form, with a number as its id", [
    update("WORKING", [{
      data: { id: 1, function: { name: "look_up", arguments: '{"pier": 1}' } },
    }], { type: "tool_call" }),
    update("WORKING", [{ data: { id: 1, result: { next: 9 } } }], { type: "tool_result" }),
    piece("a", ["At nine."]),
  ], LOOK_UP],
  ["a thought marked on its event, and then in a task's status", [
    THINKING,
    { task: { ...task("WORKING"), status: THINKING.statusUpdate.status } },
    update("WORKING", ["At nine."]),
  ], ["· thinking: Hm."]],
  ["a thought marked on its event, and a last task whose history has new ids", [
    THINKING,
    update("WORKING", ["At nine."]),
    ended({ history: [message(["Hm."]), message(["At nine."])] }),
  ], ["· thinking: Hm."]],
  ["a thought marked on its event, and a last task that adds the answer to it", [
    piece("a", ["Hm."], {}, { metadata: { adk_thought: true } }),
    ended({ artifacts: [stored("a", ["Hm.At nine."])] }),
  ], ["· thinking: Hm."]],
  ["a thought marked on its event, and last tasks that give each artifact a new id", [
    piece("a", ["Hm."], {}, { metadata: { adk_thought: true } }),
    piece("b", ["At nine."]),
    ...Array(2).fill(ended({ artifacts: [stored("x", ["Hm."]), stored("y", ["At nine."])] })),
  ], ["· thinking: Hm."]],
  ["a thought with no id, and a last task that joins it to the answer", [
    piece("", ["Hm."], {}, { metadata: { adk_thought: true } }),
    piece("b", ["At nine."]),
    ended({ artifacts: [stored("x", ["Hm.At nine."])] }),
  ], ["· thinking: Hm."]],
  ["a thought and the answer in one artifact, to which a last task gives a new id", [
    piece("a", ["Hm."], {}, { metadata: { adk_thought: true } }),
    piece("a", ["At nine."], {}, APPEND),
    ended({ artifacts: [stored("x", ["Hm.", "At nine."])] }),
  ], ["· thinking: Hm."]],
  ["a thought that is left out of a last task, whose answer begins with the same word", [
    piece("a", ["At"], {}, { metadata: { adk_thought: true } }),
    ended({ artifacts: [stored("x", ["At nine."])] }),
  ], ["· thinking: At"]],
  ["a call marked on its event, and a last task that gives it a new id", [
    piece("a", [{ data: { name: "greet" } }], {}, { metadata: { type: "tool_call" } }),
    ended({ artifacts: [stored("x", [{ data: { name: "greet" } }]), stored("y", ["At nine."])] }),
  ], ["→ greet {}"]],
  ["calls with no ids, and a last task that repeats them", [
    ...NO_IDS.map((parts) => update("WORKING", parts)),
    ended({ history: NO_IDS.map((it) => message(it)), artifacts: [stored("a", ["At nine."])] }),
  ], LOOK_UP],
  ["a draft with a thought in its middle", [
    update("WORKING", ["At "], { adk_partial: true }),
    THINKING,
    update("WORKING", ["nine."], { adk_partial: true }),
  ], ["· thinking: Hm."]],
  ["data that is marked as a thought", [
    piece("a", [{ data: { plan: 1 }, metadata: { type: "reasoning" } }, "At nine."]),
  ], ['· thinking: {"plan":1}']],
  ["tokens, and their text again in another artifact and in a last task", [
    piece("a", ["At "]),
    piece("a", ["nine."], {}, APPEND),
    piece("b", ["At nine."]),
    {
      task: {
        ...task("COMPLETED"),
        artifacts: ["a", "b"].map((id) => piece(id, ["At nine."]).artifactUpdate.artifact),
      },
    },
  ], []],
];

for (const [name, events, steps] of STREAMS) {
  Deno.test(`steps are told from the answer: ${name}`, async () => {
    await using server = streamsInTurn([START, ...events, END]);
    await using agent = await connect(server.url);
    const result = await agent.stream("When?");
    assert.deepEqual([result.text, result.data, linesOf(result)], ["At nine.", undefined, steps]);
  });
}

Deno.test("unmarked chunks after a thought's chunk are the answer if no other comes", async () => {
  await using server = streamsInTurn([
    START,
    piece("a", ["Hm."], { metadata: { adk_thought: true } }),
    ...["At ", "nine."].map((text) => piece("a", [text], {}, APPEND)),
    END,
  ]);
  await using agent = await connect(server.url);
  assert.equal((await agent.stream("When?")).text, "At nine.");
});

Deno.test("data that a last task adds to an artifact of steps is in the answer", async () => {
  const call = adk.call("1", "look_up", {});
  const last = ended({ artifacts: [stored("a", [call, { data: { next: 9 } }])] });
  await using server = streamsInTurn([START, piece("a", [call]), last]);
  await using agent = await connect(server.url);
  const { data, tools } = await agent.stream("When?");
  assert.deepEqual([data, tools.length], [{ next: 9 }, 1]);
});

Deno.test("data that a last task lists under a new id is in the answer once", async () => {
  const parts = [{ data: { next: 9 } }];
  const last = ended({ artifacts: [stored("x", parts)] });
  await using server = streamsInTurn([START, piece("a", parts), last]);
  await using agent = await connect(server.url);
  assert.deepEqual((await agent.stream("When?")).data, { next: 9 });
});

Deno.test("a result in the user's role does not hide the calls before it", async () => {
  await using server = serveAgent((seen) => {
    const [call, result] = NO_IDS.map((parts) => message(parts));
    const history = [seen.body.params.message, call, { ...result, role: "ROLE_USER" }];
    return answer(seen, ended({ history }));
  });
  await using agent = await connect(server.url);
  assert.deepEqual(linesOf(await agent.send("When?")), LOOK_UP);
});

Deno.test("tokens that the last status repeats, with no author, count once", async () => {
  const counts = { kagent_usage_metadata: { promptTokenCount: 50, totalTokenCount: 70 } };
  await using server = streamsInTurn([
    START,
    update("WORKING", ["At nine."], { ...counts, kagent_author: "desk" }),
    update("COMPLETED", undefined, counts),
  ]);
  await using agent = await connect(server.url);
  assert.equal((await agent.stream("When?")).usage?.total, 70);
});

Deno.test("what only looks like a marker stays in the answer", async () => {
  const values = [
    { id: "1", name: "look_up", args: {} },
    { subject: "Ferry", description: "At nine" },
    { tool_results: [{ toolCallId: "1" }], total: 1 },
    { requirements: ["a ticket"] },
    { interrupts: [] },
    { type: "tool-call", id: "1", tool_name: "look_up", args: "{}" },
  ];
  const parts = [
    { text: "Hm.", metadata: { type: "note", thought: "no" } },
    ...values.map((data) => ({ data })),
  ];
  await using server = streamsInTurn([START, piece("a", parts), END]);
  await using agent = await connect(server.url);
  const { text, data, steps } = await agent.stream("When?");
  assert.deepEqual([text, data, steps], ["Hm.", values, []]);
});

Deno.test("the task stays as it was sent, and steps hold this turn only", async () => {
  const user = (messageId) => ({ messageId, role: "ROLE_USER", parts: [{ text: "Go" }] });
  const history = [
    user("u-1"),
    message([adk.call("1", "old", {})]),
    user("u-2"),
    message([adk.call("2", "new", {})]),
  ];
  const sent = JSON.parse(JSON.stringify({ ...task("COMPLETED", "At nine."), history }));
  await using server = serveAgent((seen) => answer(seen, { task: sent }));
  await using agent = await connect(server.url);
  const result = await agent.send("Go");
  assert.deepEqual(result.tools, [{ id: "2", name: "new", args: {}, result: undefined }]);
  assert.deepEqual(result.task, sent);
});

Deno.test("usage adds up the model's calls, and counts each call's chunks once", async () => {
  const used = (input, output) => ({
    adk_usage_metadata: {
      promptTokenCount: input,
      candidatesTokenCount: output,
      totalTokenCount: input + output,
    },
  });
  await using server = streamsInTurn([
    START,
    update("WORKING", [adk.thought("H")], used(50, 1)),
    update("WORKING", [adk.call("1", "look_up", {})], used(50, 10)),
    update("WORKING", [adk.result("1", "look_up", {})]),
    update("WORKING", ["At nine."], used(70, 5)),
    END,
  ]);
  await using agent = await connect(server.url);
  assert.deepEqual((await agent.stream("When?")).usage, { input: 120, output: 15, total: 135 });
});

const BOOK = { id: "call", name: "book", args: { seat: "14A" } };
const HITL = "https://kagent.dev/extensions/hitl/v1";
const waits = (...parts) => [update("INPUT_REQUIRED", parts)];
const interrupt = (value) => [
  piece("i", [{ data: { id: "i-1", value } }], { name: "Interrupt" }),
  update("INPUT_REQUIRED"),
];

/** Requests for approval, with what the message that denies each must hold. */
const APPROVALS: [name: string, events: unknown[], denial: unknown][] = [
  ["Google ADK", waits(adk.confirm("ask", BOOK)), {
    id: "ask",
    name: "adk_request_confirmation",
    response: { confirmed: false },
  }],
  [
    "a long-running ADK tool",
    waits(adk.call("call", "book", BOOK.args, { adk_is_long_running: true })),
    {
      id: "call",
      name: "book",
      response: { status: "rejected" },
    },
  ],
  ["kagent", waits(kagent.confirm("ask", BOOK)), { decision_type: "reject" }],
  [
    "kagent's extension",
    [update("INPUT_REQUIRED", ["May I?"], {
      [HITL]: { tools: [{ ...BOOK, id: "ask", call_id: "call" }] },
    })],
    { [HITL]: { type: "tool_approval_response", approvals: [{ id: "ask", approved: false }] } },
  ],
  ["LangGraph", interrupt(BOOK.args), { resume: false }],
  ["LangChain's middleware", interrupt({ action_requests: [BOOK] }), {
    resume: { decisions: [{ type: "reject" }] },
  }],
  [
    "Strands",
    waits("May I?", {
      data: { interrupts: [{ interruptId: "ask", name: "book", reason: BOOK.args }] },
    }),
    { interruptResponse: { interruptId: "ask", response: false } },
  ],
  [
    "Mastra",
    waits({ data: { suspendPayload: { toolCallId: "call", toolName: "book", args: BOOK.args } } }),
    { approved: false },
  ],
  ["Gemini CLI", [
    gemini("tool-call-confirmation", {
      data: {
        request: { callId: "call", name: "book", args: BOOK.args },
        status: "awaiting_approval",
      },
    }),
    update("INPUT_REQUIRED"),
  ], { callId: "call", outcome: "cancel" }],
];

for (const [name, events, denial] of APPROVALS) {
  Deno.test(`a denial has the form that its framework expects: ${name}`, async () => {
    await using server = streamsInTurn([START, ...events], [START, END]);
    await using agent = await connect(server.url);
    const asked = await agent.stream("Book");
    assert.deepEqual([asked.approvals.map(({ args }) => args), asked.data], [
      [BOOK.args],
      undefined,
    ]);
    await agent.stream(asked.decision(false), { after: asked });
    const { taskId, parts, metadata } = server.requests.at(-1).body.params.message;
    assert.deepEqual([taskId, parts[0].data ?? metadata], ["t-1", denial]);
  });
}

Deno.test("a request for approval outlasts a reply of plain text", async () => {
  const asking = update("INPUT_REQUIRED", [adk.confirm("ask", BOOK)]);
  const typed = { messageId: "u", role: "ROLE_USER", parts: [{ text: "yes" }] };
  await using server = streamsInTurn([START, asking], [
    { task: { ...task("WORKING"), history: [asking.statusUpdate.status.message, typed] } },
    update("INPUT_REQUIRED", ["That was no function response."]),
  ]);
  await using agent = await connect(server.url);
  const again = await agent.stream("yes", { after: await agent.stream("Book") });
  assert.deepEqual(again.approvals.map(({ id }) => id), ["ask"]);
});

Deno.test("steps that are dropped from a very long turn are known to be missing", async () => {
  const calls = Array.from({ length: 10_001 }, (_, n) => adk.call(`${n}`, "look_up", {}));
  await using server = streamsInTurn([START, update("WORKING", calls), END]);
  await using agent = await connect(server.url);
  const { tools, outcome } = await agent.stream("When?");
  assert.equal(tools.at(-1).id, "10000");
  assert.match(outcome.missingTools, /oldest were dropped/);
});

Deno.test("however thoughts, calls and text are mixed in chunks, each comes out whole", async () => {
  let events = [];
  await using server = serveAgent((seen) =>
    new Response(
      events.map((result) =>
        `data: ${JSON.stringify({ jsonrpc: "2.0", id: seen.body.id, result })}\n\n`
      ).join(""),
      { headers: { "content-type": "text/event-stream" } },
    )
  );
  await using agent = await connect(server.url);
  const chunks = fc.array(
    fc.tuple(fc.constantFrom("text", "thought", "call"), fc.stringMatching(/^[a-c]{1,3}$/)),
  );
  await fc.assert(
    fc.asyncProperty(chunks, async (chunks) => {
      const part = ([kind, text], n) =>
        kind === "text"
          ? text
          : kind === "thought"
          ? adk.thought(text)
          : adk.call(`${n}`, text, {});
      events = [
        START,
        ...chunks.map((it, n) => piece("a", [part(it, n)], {}, { append: n > 0 })),
        END,
      ];
      const { text, steps, tools } = await agent.stream("Go");
      const sent = (wanted) => chunks.flatMap(([kind, text]) => kind === wanted ? text : []);
      assert.equal(text, sent("text").join(""));
      assert.equal(steps.map(({ text }) => text).join(""), sent("thought").join(""));
      assert.deepEqual(tools.map(({ name }) => name), sent("call"));
    }),
    { seed: 14, numRuns: 60 },
  );
});

Deno.test("tasks that repeat the chunks, under any ids, change neither answer nor steps", () => {
  const artifacts = fc.array(
    fc.record({
      thoughts: fc.array(fc.boolean(), { minLength: 1, maxLength: 3 }),
      isListed: fc.boolean(),
    }),
    { minLength: 1, maxLength: 4 },
  );
  fc.assert(
    fc.property(artifacts, fc.boolean(), fc.boolean(), (artifacts, renames, joins) => {
      const builder = new StepBuilder({}, {});
      const [listed, sent] = [[], { text: "", thought: "" }];
      builder.add(START);
      artifacts.forEach(({ thoughts, isListed }, n) => {
        const texts = thoughts.map((isThought, index) => {
          const text = `<${n}.${index}>`;
          const event = { append: index > 0, metadata: { adk_thought: isThought } };
          builder.add(piece(`a${n}`, [text], {}, event));
          sent[isThought ? "thought" : "text"] += text;
          return text;
        });
        listed.push(stored(renames ? `x${n}` : `a${n}`, joins ? [texts.join("")] : texts));
        if (isListed) builder.add({ task: { ...task("WORKING"), artifacts: [...listed] } });
      });
      builder.add(ended({ artifacts: listed }));
      const { answer, steps } = builder.outcome(builder.task);
      const thought = steps.map(({ text }) => text).join("");
      assert.deepEqual({ text: answer.text.replaceAll("\n", ""), thought }, sent);
    }),
    { seed: 14, numRuns: 300 },
  );
});
