import type { SendOptions } from "../client/options.ts";
import { toMessage } from "../client/parts.ts";
import { type Command, InvalidArgumentError, Option } from "../deps/commander.ts";
import { A2ashError } from "../protocol/error.ts";
import { elements, members } from "../protocol/json.ts";
import type { Message, Part } from "../protocol/types.ts";
import { abortable } from "../wire/abortable.ts";
import { examples, id } from "./flags.ts";
import { type PartFlag, readObject, readPart, stdinText } from "./message_input.ts";
import { reportResult, reportStream } from "./outcome.ts";
import { runSession } from "./session.ts";
import { type Settings, SHARED_FLAGS } from "./shared_flags.ts";

interface SendFlags {
  metadata?: string;
  requestPayload?: string;
  taskId?: string;
  contextId?: string;
  wait?: boolean;
  stream?: boolean;
  raw?: boolean;
}

/** Declares `send`. */
export function define(command: Command): void {
  const { history, async } = SHARED_FLAGS;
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
    .option("--task-id <id>", "continue this task", id)
    .option("--context-id <id>", "continue this conversation", id)
    .option(history.usage, history.help)
    .addOption(new Option(async.usage, async.help).conflicts(["stream", "raw", "wait"]))
    .option("--wait", "wait for the task, even if the async setting is on")
    .option("--stream", "print the answer as it arrives")
    .option("--raw", "stream, and print each event as a line of JSON")
    .action((words: string[], flags: SendFlags) =>
      runSession(command, async (session) => {
        const { settings, signal } = session;
        // Ctrl-C cannot stop a read of standard input or of a named pipe.
        const composing = compose(words, parts, flags, settings);
        const { message, tenant, options } = await abortable(composing, signal);
        const agent = await session.connect(undefined, tenant ? { tenant } : {});
        return flags.stream || flags.raw
          ? await reportStream(session, agent, agent.stream(message, options), {
            raw: flags.raw,
            message,
          })
          : await reportResult(session, agent, () => agent.send(message, options), { message });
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
  settings: Settings,
): Promise<{ message: Message; tenant?: string; options: SendOptions }> {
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

  const { taskId, contextId, wait, stream, raw } = flags;
  const metadata = flags.metadata && await readObject(flags.metadata, "--metadata");
  const configuration = {
    ...members(request.configuration),
    ...settings.async && !wait && !stream && !raw && { returnImmediately: true },
    ...settings.history !== undefined && { historyLength: settings.history },
  };
  return {
    message: toMessage({ ...members(message), ...taskId && { taskId }, parts }),
    tenant: settings.tenant ?? request.tenant as string | undefined,
    options: {
      contextId,
      metadata: metadata || request.metadata
        ? { ...members(request.metadata), ...members(metadata) }
        : undefined,
      configuration: Object.keys(configuration).length > 0 ? configuration : undefined,
    },
  };
}
