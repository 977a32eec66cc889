import type { Agent } from "../lib/client/agent.ts";
import type { Connection } from "../lib/client/calls/connection.ts";
import {
  AgentCard,
  type Client,
  ClientFactory,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from "../lib/deps/sdk_client.ts";
import { BINDINGS } from "../lib/protocol/endpoint.ts";
import type { Reply } from "../lib/wire/wire.ts";

/**
 * The official SDK's client for an agent, if it has an HTTP interface. Its requests go through the
 * agent's connection, so they carry its credentials and are logged and checked like any other.
 */
export async function createClient(agent: Agent): Promise<Client | undefined> {
  const transport = agent.endpoints.map(({ binding }) => binding)
    .filter((binding) => BINDINGS[binding].http);
  if (transport.length === 0) return undefined;
  const { connection, endpoint: { url, binding, version, tenant } } =
    BINDINGS[agent.endpoint.binding].http ? agent : agent.using({ transport });
  const options = {
    fetchImpl: (...args: Parameters<typeof fetch>) => relay(connection, new Request(...args)),
    legacyCompat: { enabled: version === "0.3" },
  };
  const card = AgentCard.fromJSON({
    ...agent.card,
    capabilities: { ...agent.card.capabilities, streaming: agent.canStream },
    supportedInterfaces: [{
      url,
      protocolBinding: BINDINGS[binding].card,
      protocolVersion: version,
      tenant,
    }],
  });
  const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)];
  return await new ClientFactory({ transports }).createFromAgentCard(card);
}

async function relay(connection: Connection, request: Request): Promise<Response> {
  const { method, url, signal } = request;
  const headers = Object.fromEntries(request.headers);
  const body = request.body ? await request.text() : undefined;
  using cleanup = new DisposableStack();
  const operation = headers.accept === "text/event-stream"
    ? "send_streaming_message"
    : "send_message";
  const deadline = cleanup.use(connection.deadline(operation, { signal }));
  const reply = await connection.request({ method, url, headers, body }, {
    deadline,
    credentials: true,
  });
  const content = reply.body
    ? reply.body.text || null
    : ReadableStream.from(events(reply, cleanup.move()));
  return new Response(content, reply);
}

/** Writes a stream's frames as server-sent events again. */
async function* events(reply: Reply, cleanup: Disposable): AsyncGenerator<Uint8Array> {
  using _ = cleanup;
  for await (const frames of reply.frames) {
    const texts = frames.map(({ name, text }) =>
      `${name ? `event: ${name}\n` : ""}data: ${text.replaceAll("\n", "\ndata: ")}\n\n`
    );
    yield new TextEncoder().encode(texts.join(""));
  }
}
