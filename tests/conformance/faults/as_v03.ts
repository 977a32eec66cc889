/** Makes an agent of A2A 1.0 look like one of 0.3, so that one table of faults serves both. */
import { OPERATIONS } from "../../../lib/protocol/operations.ts";
import { identify } from "../../../lib/wire/requests.ts";

type Json = ReturnType<typeof JSON.parse>;

/** A card of 1.0 in the form of 0.3, with the interfaces that it declares for `version`. */
export function cardIn03(card: Json, version = "0.3") {
  const { supportedInterfaces, securitySchemes, securityRequirements, capabilities, ...rest } =
    card;
  const interfaces = supportedInterfaces.filter((it: Json) => it.protocolVersion === version)
    .map(({ url, protocolBinding: transport }: Json) => ({ url, transport }));
  const schemes = Object.keys(securitySchemes ?? {}).map((name) => [name, BEARER]);
  return {
    ...rest,
    protocolVersion: "0.3.0",
    url: interfaces[0].url,
    preferredTransport: interfaces[0].transport,
    additionalInterfaces: interfaces,
    capabilities: { ...capabilities, extendedAgentCard: undefined },
    supportsAuthenticatedExtendedCard: capabilities.extendedAgentCard,
    securitySchemes: Object.fromEntries(schemes),
    security: securityRequirements?.map((it: Json) =>
      Object.fromEntries(Object.keys(it.schemes).map((name) => [name, []]))
    ),
  };
}

const BEARER = { type: "http", scheme: "bearer" };

const word = (name: unknown) =>
  typeof name === "string"
    ? name.replace(/^(ROLE|TASK_STATE)_/, "").toLowerCase().replace("_", "-")
    : name;

function part({ text, data, raw, url, filename, mediaType }: Json) {
  if (text !== undefined) return { kind: "text", text };
  if (data !== undefined) return { kind: "data", data };
  return { kind: "file", file: { bytes: raw, uri: url, name: filename, mimeType: mediaType } };
}

const artifact = (it: Json) => ({ ...it, parts: it.parts?.map(part) });
const message = (it: Json) => it && { ...artifact(it), kind: "message", role: word(it.role) };
const status = (it: Json) => it && { ...it, state: word(it.state), message: message(it.message) };
const config = ({ taskId, ...rest }: Json) => ({ taskId, pushNotificationConfig: rest });

function task(it: Json) {
  const [artifacts, history] = [it.artifacts?.map(artifact), it.history?.map(message)];
  return { ...it, kind: "task", status: status(it.status), artifacts, history };
}

function event({ task: whole, message: reply, statusUpdate: update, artifactUpdate: chunk }: Json) {
  if (chunk) return { ...chunk, kind: "artifact-update", artifact: artifact(chunk.artifact) };
  if (!update) return whole ? task(whole) : message(reply) ?? {};
  const final = !/SUBMITTED|WORKING|AUTH/.test(update.status.state);
  return { ...update, kind: "status-update", status: status(update.status), final };
}

const RESULTS: Record<string, (result: Json) => unknown> = {
  SendMessageResponse: event,
  StreamResponse: event,
  Task: task,
  TaskPushNotificationConfig: config,
  ListTaskPushNotificationConfigsResponse: ({ configs = [] }) => configs.map(config),
  AgentCard: (card) => cardIn03(card, "1.0"),
  Empty: () => null,
};

/** Serves JSON-RPC in 0.3, by translating each call to the 1.0 agent at `origin`. */
export function startV03Bridge(origin: string) {
  const closing = new AbortController();

  async function serve(request: Request) {
    const target = request.url.replace(url, origin);
    if (request.method === "GET") {
      const response = await fetch(target);
      if (!response.ok) return response;
      const card = cardIn03(JSON.parse((await response.text()).replaceAll(origin, url)), "1.0");
      const headers = { "content-type": response.headers.get("content-type")! };
      return new Response(JSON.stringify(card), { headers });
    }
    let body = await request.text();
    const { operation, params } = identify({ method: "POST", url, headers: {}, body }, "jsonrpc");
    if (operation) {
      const call = JSON.parse(body);
      const method = OPERATIONS[operation]["1.0"].jsonrpc;
      body = JSON.stringify({
        ...call,
        method,
        params: typeof call.params === "object" ? params : call.params,
      });
    }
    const headers = new Headers(request.headers);
    headers.set("a2a-version", "1.0");
    headers.delete("content-length");
    const { signal } = closing;
    const response = await fetch(target, { method: "POST", headers, body, signal });

    function translate(text: string) {
      const envelope = JSON.parse(text);
      if (!envelope.result || !operation) return text;
      const result = RESULTS[OPERATIONS[operation].response](envelope.result);
      return JSON.stringify({ ...envelope, result });
    }
    const head = { status: response.status, headers: new Headers(response.headers) };
    head.headers.delete("content-length");
    if (!head.headers.get("content-type")?.startsWith("text/event-stream")) {
      const text = await response.text();
      return new Response(text.startsWith("{") ? translate(text) : text, head);
    }
    const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    const events = new ReadableStream({
      async pull(controller) {
        while (!rest.includes("\n\n")) {
          const { value } = await reader.read().catch(() => ({ value: undefined }));
          if (value === undefined) return controller.close();
          rest += value;
        }
        const end = rest.lastIndexOf("\n\n") + 2;
        const whole = rest.slice(0, end).replace(/(?<=^data: ).*/gm, translate);
        rest = rest.slice(end);
        controller.enqueue(new TextEncoder().encode(whole));
      },
      // An abort would not do: Deno's fetch forgets its signal once the Response is collected.
      cancel: () => reader.cancel().catch(() => {}),
    });
    return new Response(events, head);
  }

  const server = Deno.serve({
    hostname: "127.0.0.1",
    port: 0,
    onListen() {},
    onError: (error) => new Response(String(error), { status: 502 }),
  }, serve);
  const url: string = `http://127.0.0.1:${server.addr.port}`;
  return {
    url,
    async [Symbol.asyncDispose]() {
      closing.abort();
      await server.shutdown();
    },
  };
}
