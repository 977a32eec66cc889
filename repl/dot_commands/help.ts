/** The help for each built-in name, and the functions that format help. */
import { A2ashError } from "../../lib/protocol/error.ts";
import { suggest } from "../../lib/view/suggest.ts";
import { table } from "../../lib/view/table.ts";
import { paint } from "../../lib/view/text.ts";
import type { Scope } from "../scope.ts";
import type { Topic } from "./parse.ts";

/** The help for each built-in name. Its type makes a name without help a compile error. */
export const NAMES: Readonly<Record<keyof Scope, Topic>> = {
  send: {
    usage: "(input, options?): Promise<Result>",
    about: "Begin a conversation, and wait for the answer",
    example: 'send(["Summarise this", file("report.pdf")], { timeout: "30s" })',
  },
  reply: {
    usage: "(input, options?): Promise<Result>",
    about: "Continue the latest conversation, and its task if that is waiting",
    example: 'const r = await reply("North")',
  },
  approve: {
    usage: "(value?, options?): Promise<Result>",
    about: "Approve the tool call that the latest task is waiting on",
    example: "(await approve()).tools",
  },
  deny: { usage: "(options?): Promise<Result>", about: "Deny that tool call", example: "deny()" },
  stream: {
    usage: "(input, options?): EventStream",
    about: "Send, and show the answer as it arrives",
    example: 'for await (const event of stream("story")) console.log(event)',
  },
  getTask: {
    usage: "(task?, options?): Promise<Result>",
    about: "Read a task's current state",
    example: '(await getTask("3f2a", { historyLength: 2 })).task',
  },
  listTasks: {
    usage: "(options?): Listing<Task>",
    about: "List the agent's tasks",
    example: 'listTasks({ state: "working", limit: 10 })',
  },
  cancel: { usage: "(task?): Promise<Result>", about: "Cancel a task", example: "cancel()" },
  subscribe: {
    usage: "(task?): EventStream",
    about: "Stream what happens to a task",
    example: "subscribe()",
  },
  wait: {
    usage: "(task?, options?): Promise<Result>",
    about: "Poll a task until it has ended or needs input",
    example: 'wait(await send("slow 2", { configuration: { returnImmediately: true } }))',
  },
  history: {
    usage: "(context?): Promise<Message[]>",
    about: "What was said in a conversation",
    example: "history()",
  },
  listen: {
    usage: "(task?, options?): Promise<Receiver>",
    about: "Receive a task's push notifications; null registers no task",
    example: "for await (const { event } of await listen()) console.log(event)",
  },
  tap: {
    usage: "(agents, options?): Promise<Tap>",
    about: "Show what others ask an agent, in this traffic log",
    example: 'const t = await tap("localhost:9101", { port: 9100 })',
  },
  mock: {
    usage: "(file | script, options?): Promise<Mock>",
    about: "Run a scripted agent for others to call",
    example: 'await mock({ replies: [{ say: "90 EUR" }] }, { port: 9100 })',
  },
  request: {
    usage: "(exchange?): Draft",
    about: "A copy of a request in the traffic log, to edit",
    example: "const draft = request(2); delete draft.body.params.message.role",
  },
  resend: {
    usage: "(draft?): Promise<Exchange>",
    about: "Send a request exactly as it is written",
    example: "resend(draft)",
  },
  connect: {
    usage: "(agent, options?): Promise<Agent>",
    about: "Open another agent",
    example: 'const other = await connect("localhost:9998", { bearer: Deno.env.get("TOKEN") })',
  },
  file: {
    usage: "(path | url | bytes): Part",
    about: "A file to send",
    example: 'send(file("a.csv"))',
  },
  data: { usage: "(value): Part", about: "JSON to send", example: "send(data({ pages: 3 }))" },
  agent: {
    usage: ": Agent",
    about: "The agent that these functions call; assign to change it",
    example: 'agent.call("GetTask", { id: "nope" })',
  },
  card: {
    usage: ": AgentCard",
    about: "The agent's card",
    example: "card.skills.map((it) => it.id)",
  },
  client: {
    usage: ": Client",
    about: "The official SDK's client for the agent",
    example: "client.getTask({ id: r.taskId })",
  },
  traffic: {
    usage: ": Exchange[]",
    about: "The latest exchanges",
    example: "traffic.flatMap((it) => it.findings)",
  },
  assert: { about: "node:assert/strict", example: 'assert.equal(r.state, "completed")' },
  _: { about: "The last value, in full", example: "_.task" },
};

/** Topics in a table, each with its name and, for a command, its arguments. */
export function topicsView(topics: Record<string, Topic>, width: number): string {
  const rows = Object.entries(topics).map(([name, { usage = "", about }]) => [
    `  ${paint("cyan", name)}${/^\w/.test(name) ? usage.startsWith("(") ? "()" : "" : ` ${usage}`}`,
    about,
  ]);
  return table(rows, { width });
}

/**
 * One topic with its signature and example. A command's leading `.` or `/` may be left off.
 *
 * @throws {A2ashError} If there is no such topic.
 */
export function topicView(typed: string, topics: Record<string, Topic>): string {
  const bare = typed.replace(/\(\)$/, "");
  const names = [bare, `.${bare}`, `/${bare}`].filter((name) => Object.hasOwn(topics, name));
  if (names.length === 0) {
    const meant = suggest(bare, Object.keys(topics));
    throw new A2ashError("usage", `Cannot find help on "${typed}"`, {
      hint: meant && `did you mean ${meant}?`,
    });
  }
  return names.flatMap((name) => {
    const { usage = "", about, example } = topics[name];
    const signature = `${paint("cyan", name)}${/^\w/.test(name) ? "" : " "}${usage}`;
    return [
      signature,
      `  ${about}`,
      ...example ? [`  ${paint("dim", "Example:")} ${example}`] : [],
    ];
  }).join("\n");
}
