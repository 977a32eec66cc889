import type { SendOptions } from "../client/result.ts";
import { toMessage } from "../client/parts.ts";
import { A2ashError } from "../protocol/error.ts";
import { elements, members } from "../protocol/json.ts";
import type { Message, Part } from "../protocol/types.ts";
import { abortable } from "../net/deadline.ts";
import { misuse } from "../args/parse.ts";
import type { Command, CommandLine } from "../args/command.ts";
import { type PartFlag, readObject, readPart, stdinText } from "./runtime/message_input.ts";
import { reportResult, reportStream } from "./runtime/report_task.ts";
import { id, list, orVariable, param, toggle, type Values } from "../args/params.ts";
import { sessionCommand } from "./runtime/session.ts";
import { type Settings, SHARED_FLAGS } from "../args/shared_flags.ts";

const PARAMS = {
  words: param("[text...]", 'the text to send; with none, or "-", standard input is read'),
  textPart: list(param("--text-part <text>", "add a text part; parts keep their order")),
  filePart: list(param("--file-part <path|url>", "add a file part")),
  dataPart: list(param("--data-part <json|path|->", "add a data part")),
  mediaType: param("--media-type <type>", "the media type of the part before it"),
  metadata: param("--metadata <json>", "metadata for the request"),
  requestPayload: param(
    "--request-payload <json|path|->",
    "a whole SendMessageRequest, or its message",
  ),
  taskId: orVariable(param("--task-id <id>", "continue this task", id)),
  contextId: orVariable(param("--context-id <id>", "continue this conversation", id)),
  history: SHARED_FLAGS.history,
  async: SHARED_FLAGS.async,
  wait: toggle("--wait", "wait for the task, even if the async setting is on"),
  stream: toggle("--stream", "print the answer as it arrives"),
  raw: toggle("--raw", "stream, and print each event as a line of JSON"),
};

const PART_KINDS: Partial<Record<string, PartFlag["kind"]>> = {
  textPart: "text",
  filePart: "file",
  dataPart: "data",
};

/** `send`. */
export const command: Command = sessionCommand({
  params: PARAMS,
  examples: [
    'send -a demo "book a ferry"',
    "send -a demo --stream story",
    `send -a demo "Check this" --data-part '{"pages": 3}' -o json`,
  ],
  async run(session, flags, line): Promise<number> {
    const conflicting = flags.async &&
      (["stream", "raw", "wait"] as const).find((name) => flags[name]);
    if (conflicting) throw misuse(`Cannot use --async with --${conflicting}`);
    // Ctrl-C cannot stop a read of standard input or of a named pipe.
    const composing = compose(flags, partFlagsOf(line), session.settings);
    const { message, tenant, options } = await abortable(composing, session.signal);
    const agent = await session.connect(undefined, tenant ? { tenant } : {});
    const { stream, raw } = flags;
    return stream || raw
      ? await reportStream(session, agent, agent.stream(message, options), { raw, message })
      : await reportResult(session, agent, () => agent.send(message, options), {
        message,
        isAsync: options.configuration?.returnImmediately,
      });
  },
});

function partFlagsOf({ flags }: CommandLine): PartFlag[] {
  const parts: PartFlag[] = [];
  for (const { name, text } of flags) {
    const kind = PART_KINDS[name];
    if (kind) parts.push({ kind, value: text });
    if (name !== "mediaType") continue;
    if (parts.length === 0) {
      throw misuse("Cannot use --media-type before the part that it describes");
    }
    parts.at(-1)!.mediaType = text;
  }
  return parts;
}

async function compose(
  flags: Values<typeof PARAMS>,
  partFlags: PartFlag[],
  settings: Settings,
): Promise<{ message: Message; tenant?: string; options: SendOptions }> {
  const payload = flags.requestPayload
    ? await readObject(flags.requestPayload, "--request-payload")
    : {};
  const { message = payload, ...request } = "message" in payload ? payload : {};
  const parts = elements(members(message).parts) as Part[];
  const typed = flags.words.join(" ");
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
