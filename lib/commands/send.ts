import type { SendOptions } from "../client/options.ts";
import type { Input } from "../client/parts.ts";
import { type Command, InvalidArgumentError, Option } from "../deps/commander.ts";
import { A2ashError } from "../protocol/error.ts";
import { elements, members } from "../protocol/json.ts";
import type { Part } from "../protocol/types.ts";
import { examples, wholeNumber } from "./flags.ts";
import { type PartFlag, readObject, readPart, stdinText } from "./message_input.ts";
import { reportResult, reportStream } from "./outcome.ts";
import { runSession } from "./session.ts";

interface SendFlags {
  metadata?: string;
  requestPayload?: string;
  taskId?: string;
  contextId?: string;
  history?: number;
  async?: boolean;
  stream?: boolean;
  raw?: boolean;
}

/** Declares `send`. */
export function define(command: Command): void {
  const parts: PartFlag[] = [];
  const add = (kind: PartFlag["kind"]) => (value: string): void => void parts.push({ kind, value });
  function typeLastPart(mediaType: string): void {
    if (parts.length === 0) {
      throw new InvalidArgumentError("Put it after the part that it describes.");
    }
    parts.at(-1)!.mediaType = mediaType;
  }

  command
    .argument("[text...]", 'the text to send; with none, or "-", standard input is read')
    .option("--text-part <text>", "add a text part (repeatable, in order)", add("text"))
    .option("--file-part <path|url>", "add a file part", add("file"))
    .option("--data-part <json|path|->", "add a data part", add("data"))
    .option("--media-type <type>", "the media type of the part before it", typeLastPart)
    .option("--metadata <json>", "metadata for the request")
    .option("--request-payload <json|path|->", "a whole SendMessageRequest, or its message")
    .option("--task-id <id>", "continue this task")
    .option("--context-id <id>", "continue this conversation")
    .option("--history <n>", "include at most this many messages of history", wholeNumber)
    .addOption(
      new Option("--async", "return at once, without waiting").conflicts(["stream", "raw"]),
    )
    .option("--stream", "print the answer as it arrives")
    .option("--raw", "stream, and print each event as a line of JSON")
    .action((words: string[], flags: SendFlags) =>
      runSession(command, async (session) => {
        const [input, options] = await compose(words, parts, flags);
        const agent = await session.connect();
        return flags.stream || flags.raw
          ? await reportStream(session, agent, agent.stream(input, options), flags.raw)
          : await reportResult(session, agent, () => agent.send(input, options));
      })
    );
  examples(
    command,
    'send -a demo "book a ferry"',
    "send -a demo --stream story",
    `send -a demo "Check this" --data-part '{"pages": 3}' -o json`,
  );
}

async function compose(
  words: string[],
  partFlags: PartFlag[],
  flags: SendFlags,
): Promise<[Input, SendOptions]> {
  const payload = flags.requestPayload
    ? await readObject(flags.requestPayload, "--request-payload")
    : {};
  const { message = payload, ...request } = "message" in payload ? payload : {};
  const parts = elements(members(message).parts) as Part[];
  const typed = words.join(" ");
  const piped = !typed && !flags.requestPayload && partFlags.length === 0 &&
    !Deno.stdin.isTerminal();
  const text = piped || typed === "-" ? await stdinText() : typed;
  if (text) parts.push({ text });
  for (const flag of partFlags) parts.push(await readPart(flag));
  if (parts.length === 0) {
    throw new A2ashError("usage", "Cannot send an empty message", {
      hint: "give the text as an argument or on standard input, or add a part with --file-part",
    });
  }
  for (const name of ["taskId", "contextId"] as const) {
    // An empty variable in a script must not start a new conversation unnoticed.
    if (flags[name] === "") throw new A2ashError("usage", `Cannot continue with an empty ${name}`);
  }

  const metadata = flags.metadata ? await readObject(flags.metadata, "--metadata") : undefined;
  const configuration = {
    ...members(request.configuration),
    ...flags.async && { returnImmediately: true },
    ...flags.history !== undefined && { historyLength: flags.history },
  };
  return [{ ...members(message), parts }, {
    taskId: flags.taskId,
    contextId: flags.contextId,
    metadata: metadata || request.metadata
      ? { ...members(request.metadata), ...metadata }
      : undefined,
    configuration: Object.keys(configuration).length > 0 ? configuration : undefined,
  }];
}
