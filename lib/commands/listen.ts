import { type Delivery, listen, type Receiver } from "../client/webhook_receiver.ts";
import { A2ashError } from "../protocol/error.ts";
import { formatDuration } from "../protocol/units.ts";
import { eventLine } from "../view/tasks.ts";
import { oneLine, paint } from "../view/text.ts";
import type { Command } from "../args/command.ts";
import { conclude } from "./runtime/report_task.ts";
import { printSeries } from "../terminal/print_data.ts";
import { id, param, type Values } from "../args/params.ts";
import { type CommandSession, sessionCommand } from "./runtime/session.ts";
import { WEBHOOK_FLAGS } from "../args/shared_flags.ts";
import { stderr, stdout } from "../terminal/channels.ts";

const PARAMS = {
  task: param("[task-id]", "the task to follow; with none, the URL and token are printed", id),
  ...WEBHOOK_FLAGS,
};

/** `listen`. */
export const command: Command = sessionCommand({
  params: PARAMS,
  examples: [
    "listen TASK_ID -a localhost:9999",
    "listen --webhook-bind 8080 --webhook-url https://tunnel.example.com",
  ],
  tidies: true,
  run: receive,
});

async function receive(
  session: CommandSession,
  { task, ...flags }: Values<typeof PARAMS>,
): Promise<number> {
  const { signal, format, settings: { timeout } } = session;
  const agent = task ? await session.connect() : undefined;
  const receiver = session.cleanup.use(await listen({ ...flags, agent, task, session }));
  if (task) stderr.line(paint("dim", `Listening for task ${oneLine(task)} at ${receiver.url}`));
  else printConfig(receiver, session);

  const stop = AbortSignal.any([signal, ...timeout ? [AbortSignal.timeout(timeout)] : []]);
  stop.addEventListener("abort", () => receiver.close());
  signal.throwIfAborted();
  let [heard, unread] = [false, false];
  // On a closed pipe, exiting at once would leave the webhook registered at the agent.
  stdout.onGone = () => unread = true;
  for await (const delivery of receiver) {
    heard = true;
    await print(delivery, session);
    if (unread) return 0;
  }
  signal.throwIfAborted();
  if (stop.aborted || !agent || !task) {
    throw new A2ashError("timeout", `Stopped listening after ${formatDuration(timeout!)}`, {
      hint: heard ? undefined : "an agent elsewhere needs --webhook-url and --webhook-bind",
    });
  }
  if (!heard && format === "text") stderr.line("The task ended before anything was pushed");
  return conclude(session, await agent.getTask(task, { historyLength: 0 }));
}

/** Prints the receiver's URL and token. The token is not masked: the user needs it to register. */
function printConfig({ config }: Receiver, { format }: CommandSession): void {
  const { url, token } = config;
  // JSON is YAML too.
  const data = `${format === "yaml" ? "---\n" : ""}${JSON.stringify(config)}\n`;
  stdout.reveal(format === "text" ? `url    ${url}\ntoken  ${token}\n` : data);
  const register = "a2ash task push-config create TASK_ID URL --auth-credentials TOKEN -a AGENT";
  stderr.line(paint("dim", `Listening until Ctrl-C. To register it: ${register}`));
}

async function print({ event }: Delivery, { format }: CommandSession): Promise<void> {
  if (format === "text") stdout.line(eventLine(event, stdout.width));
  else await printSeries([event], format);
}
