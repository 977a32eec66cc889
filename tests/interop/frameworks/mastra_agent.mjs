// A Mastra agent that asks before it books a seat. Its model follows the script in script.py.
// Node finds packages beside a script, so this file is copied to the folder that has them.
import process from "node:process";

process.env.MASTRA_TELEMETRY_DISABLED = "1";
const { serve } = await import("@hono/node-server");
const { Mastra } = await import("@mastra/core");
const { Agent } = await import("@mastra/core/agent");
const { InMemoryStore } = await import("@mastra/core/storage");
const { createTool } = await import("@mastra/core/tools");
const { MastraServer } = await import("@mastra/hono");
const { InMemoryTaskStore } = await import("@mastra/server/a2a/store");
const { Hono } = await import("hono");
const { z } = await import("zod");

function next(prompt) {
  const { role, content } = prompt.at(-1);
  const said = JSON.stringify(content);
  const text = (text) => ({ type: "text", text });
  const call = (toolName, args) => ({
    type: "tool-call",
    toolCallId: crypto.randomUUID(),
    toolName,
    input: JSON.stringify(args),
  });
  if (role === "tool") {
    if (said.includes("currency")) return text("That is 90 EUR.");
    return text(said.includes("booked") ? "Seat 14A is booked." : "Nothing was booked.");
  }
  if (said.includes("convert")) return call("convert", { amount: 100, to: "EUR" });
  if (said.includes("book")) return call("book_seat", { seat: "14A" });
  return text("Hello from the ferry desk.");
}

const ending = ({ type }) => ({
  finishReason: type === "text" ? "stop" : "tool-calls",
  usage: { inputTokens: 60, outputTokens: 10, totalTokens: 70 },
});

const model = {
  specificationVersion: "v2",
  provider: "scripted",
  modelId: "scripted",
  supportedUrls: {},
  doGenerate({ prompt }) {
    const part = next(prompt);
    return Promise.resolve({ content: [part], warnings: [], ...ending(part) });
  },
  doStream({ prompt }) {
    const part = next(prompt);
    const pieces = part.type !== "text" ? [part] : [
      { type: "text-start", id: "t" },
      ...part.text.match(/\s*\S+/g).map((delta) => ({ type: "text-delta", id: "t", delta })),
      { type: "text-end", id: "t" },
    ];
    const stream = ReadableStream.from([...pieces, { type: "finish", ...ending(part) }]);
    return Promise.resolve({ stream });
  },
};

const desk = new Agent({
  id: "desk",
  name: "Ferry Desk",
  instructions: "Books ferry seats.",
  model,
  tools: {
    convert: createTool({
      id: "convert",
      description: "Converts US dollars to another currency.",
      inputSchema: z.object({ amount: z.number(), to: z.string() }),
      execute: ({ amount, to }) => ({ amount: amount * 0.9, currency: to }),
    }),
    book_seat: createTool({
      id: "book_seat",
      description: "Books a seat on the ferry.",
      inputSchema: z.object({ seat: z.string() }),
      requireApproval: true,
      execute: ({ seat }) => ({ booked: seat }),
    }),
  },
});

const app = new Hono();
const mastra = new Mastra({ agents: { desk }, storage: new InMemoryStore(), logger: false });
await new MastraServer({ app, mastra, taskStore: new InMemoryTaskStore() }).init();
serve(
  { fetch: app.fetch, hostname: "127.0.0.1", port: 0 },
  ({ port }) => console.log(`http://127.0.0.1:${port}/api/.well-known/desk/agent-card.json`),
);
