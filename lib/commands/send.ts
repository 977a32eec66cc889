import type { Agent } from "../client/agent.ts";
import type { SendOptions } from "../client/result.ts";
import { toMessage } from "../client/parts.ts";
import { A2ashError } from "../protocol/error.ts";
import { elements, excerpt, members, parseJson } from "../protocol/json.ts";
import type { Message, Part } from "../protocol/types.ts";
import { abortable } from "../net/deadline.ts";
import { misuse } from "../args/parse.ts";
import type { Command, CommandLine } from "../args/command.ts";
import { type PartFlag, readObject, readPart, stdinText } from "./runtime/message_input.ts";
import { reportResult, reportStream } from "./runtime/report_task.ts";
import { grouped, id, list, orVariable, param, toggle, type Values } from "../args/params.ts";
import { sessionCommand } from "./runtime/session.ts";
import { type Settings, SHARED_FLAGS } from "../args/shared_flags.ts";

const PARAMS = {
  words: param("[text...]", 'the text to send; with none, or "-", standard input is read'),
  ...grouped("Message", {
    textPart: list(param("--text-part <text>", "add a text part; parts keep their order")),
    filePart: list(param("--file-part <path|url>", "add a file part")),
    dataPart: list(param("--data-part <json|path|->", "add a data part")),
    mediaType: param("--media-type <type>", "the media type of the part before it"),
    partMetadata: param(
      "--part-metadata <json>",
      "metadata for the part before it, or for the text",
    ),
    messageMetadata: param("--message-metadata <json>", "metadata for the message"),
    metadata: param("--metadata <json>", "metadata for the request"),
    requestPayload: param(
      "--request-payload <json|path|->",
      "a whole SendMessageRequest, or its message",
    ),
  }),
  ...grouped("Continuing a task", {
    taskId: orVariable(param("--task-id <id>", "continue this task", id)),
    contextId: orVariable(param("--context-id <id>", "continue this conversation", id)),
    approve: toggle("--approve", "approve the pending tool call; any text is sent as its value"),
    deny: toggle("--deny", "deny that tool call"),
  }),
  ...grouped("Answer", {
    history: SHARED_FLAGS.history,
    async: SHARED_FLAGS.async,
    wait: toggle("--wait", "wait for the task, even if the async setting is on"),
    stream: toggle("--stream", "print the answer as it arrives"),
    raw: toggle("--raw", "stream, and print each event as a line of JSON"),
  }),
};

const PART_KINDS: Partial<Record<string, PartFlag["kind"]>> = {
  textPart: "text",
  filePart: "file",
  dataPart: "data",
};

const REQUEST_FIELDS = ["configuration", "metadata", "tenant"];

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
    const decides = flags.approve || flags.deny;
    if (decides) checkDecision(flags, line);
    // Ctrl-C cannot stop a read of standard input or of a named pipe.
    const composed = await abortable(compose(flags, line, session.settings), session.signal);
    const { tenant } = composed;
    const agent = await session.connect(undefined, tenant ? { tenant } : {});
    const { message, options } = decides ? await asDecision(composed, flags, agent) : composed;
    const { stream, raw } = flags;
    return stream || raw
      ? await reportStream(session, agent, agent.stream(message, options), { raw, message })
      : await reportResult(session, agent, () => agent.send(message, options), {
        message,
        isAsync: options.configuration?.returnImmediately,
      });
  },
});

/** A message, and how to send it. */
interface Composed {
  message: Message;
  tenant?: string;
  options: SendOptions;
}

function checkDecision(
  { approve, deny, taskId, words }: Values<typeof PARAMS>,
  line: CommandLine,
): void {
  const flag = approve ? "--approve" : "--deny";
  if (approve && deny) throw misuse("Cannot use --approve with --deny");
  if (!taskId) {
    throw misuse(`Cannot use ${flag} without --task-id`, "name the task that is waiting");
  }
  const hasParts = line.flags.some(({ name }) =>
    PART_KINDS[name] || name === "requestPayload" || name === "partMetadata"
  );
  if (hasParts || (deny && words.length > 0)) {
    throw misuse(`Cannot add to the message of ${flag}`, "the agent's framework decides its form");
  }
}

/** Reads what the task is waiting on, and makes the message its approval or denial. */
async function asDecision(
  { message, options }: Composed,
  { approve, taskId }: Values<typeof PARAMS>,
  agent: Agent,
): Promise<Composed> {
  const after = await agent.getTask(taskId!);
  const text = message.parts[0]?.text;
  const decision = after.decision(approve === true, text ? parseJson(text) ?? text : undefined);
  const metadata = message.metadata
    ? { ...message.metadata, ...decision.metadata }
    : decision.metadata;
  return { message: { ...decision, taskId, metadata }, options: { ...options, after } };
}

/** The flags that add parts, and the metadata for the text that is given as arguments. */
function partFlagsOf({ flags }: CommandLine): { parts: PartFlag[]; textMetadata?: string } {
  const parts: PartFlag[] = [];
  let textMetadata: string | undefined;
  for (const { name, text } of flags) {
    const kind = PART_KINDS[name];
    if (kind) parts.push({ kind, value: text });
    if (name === "partMetadata" && parts.length > 0) parts.at(-1)!.metadata = text;
    else if (name === "partMetadata") textMetadata = text;
    if (name !== "mediaType") continue;
    if (parts.length === 0) {
      throw misuse("Cannot use --media-type before the part that it describes");
    }
    parts.at(-1)!.mediaType = text;
  }
  return { parts, textMetadata };
}

async function compose(
  flags: Values<typeof PARAMS>,
  line: CommandLine,
  settings: Settings,
): Promise<Composed> {
  const { parts: partFlags, textMetadata } = partFlagsOf(line);
  const decides = flags.approve || flags.deny;
  const payload = flags.requestPayload
    ? await readObject(flags.requestPayload, "--request-payload")
    : {};
  const { message = payload, ...request } = "message" in payload ? payload : {};
  const stray = Object.keys(request).find((key) => !REQUEST_FIELDS.includes(key));
  if (stray !== undefined) {
    const hint = `beside "message", a request has only ${REQUEST_FIELDS.join(", ")}`;
    throw misuse(`Cannot send the field ${excerpt(stray)} of --request-payload`, hint);
  }
  const parts = elements(members(message).parts) as Part[];
  const typed = flags.words.join(" ");
  const piped = !typed && !decides && !flags.requestPayload && partFlags.length === 0 &&
    !Deno.stdin.isTerminal();
  const text = piped || typed === "-" ? await stdinText() : typed;
  if (text) parts.push(await readPart({ kind: "text", value: text, metadata: textMetadata }));
  else if (textMetadata) {
    throw misuse("Cannot use --part-metadata before the part that it describes");
  }
  for (const flag of partFlags) parts.push(await readPart(flag));
  if (parts.length === 0 && !decides) {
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
  const ownMetadata = flags.messageMetadata && {
    metadata: {
      ...members(members(message).metadata),
      ...await readObject(flags.messageMetadata, "--message-metadata"),
    },
  };
  return {
    // A decision's parts are made later, from the task; until then an empty text stands for them.
    message: toMessage({
      ...members(message),
      ...ownMetadata,
      ...taskId && { taskId },
      parts: parts.length > 0 ? parts : [{ text: "" }],
    }),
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
