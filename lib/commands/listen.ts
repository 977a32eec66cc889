import { type Delivery, listen, type ListenOptions, type Receiver } from "../client/receiver.ts";
import type { Command } from "../deps/commander.ts";
import { A2ashError } from "../protocol/error.ts";
import { formatDuration } from "../protocol/units.ts";
import { eventLine } from "../view/tasks.ts";
import { oneLine, paint } from "../view/text.ts";
import { examples, id } from "./flags.ts";
import { conclude } from "./outcome.ts";
import { printData } from "./output.ts";
import { runSession, type Session } from "./session.ts";
import { stderr, stdout } from "./terminal.ts";

type ListenFlags = Pick<ListenOptions, "webhookUrl" | "webhookBind">;

/** Declares `listen`. */
export function define(command: Command): void {
  command
    .argument("[task-id]", "the task to follow; with none, the URL and token are printed", id)
    .option("--webhook-url <url>", "where agents reach the receiver, such as a tunnel")
    .option("--webhook-bind <host:port>", "where to listen (default: a free loopback port)")
    .action((task: string | undefined, flags: ListenFlags) =>
      runSession(command, (session) => receive(session, task, flags))
    );
  examples(
    command,
    "listen TASK_ID -a localhost:9999",
    "listen --webhook-bind 8080 --webhook-url https://tunnel.example.com",
  );
}

async function receive(
  session: Session,
  task: string | undefined,
  flags: ListenFlags,
): Promise<number> {
  const { log, signal, format, settings: { timeout } } = session;
  const agent = task ? await session.connect() : undefined;
  const receiver = session.cleanup.use(await listen({ ...flags, agent, task, log }));
  if (task) stderr.line(paint("dim", `Listening for task ${oneLine(task)} at ${receiver.url}`));
  else introduce(receiver, session);

  const stop = AbortSignal.any([signal, ...timeout ? [AbortSignal.timeout(timeout)] : []]);
  stop.addEventListener("abort", () => receiver.close());
  signal.throwIfAborted();
  let heard = false;
  for await (const delivery of receiver) {
    heard = true;
    await print(delivery, session);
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

/** The token was made for this receiver a moment ago, and is of no use unless it is shown. */
function introduce({ config }: Receiver, { format }: Session): void {
  const { url, token } = config;
  // JSON is YAML too.
  const data = `${format === "yaml" ? "---\n" : ""}${JSON.stringify(config)}\n`;
  stdout.reveal(format === "text" ? `url    ${url}\ntoken  ${token}\n` : data);
  const register = "a2ash task push-config create TASK_ID URL --auth-credentials TOKEN -a AGENT";
  stderr.line(paint("dim", `Listening until Ctrl-C. To register it: ${register}`));
}

async function print({ event }: Delivery, { format }: Session): Promise<void> {
  if (format === "text") stdout.line(eventLine(event, stdout.width));
  else await printData(event, format, { series: true });
}
