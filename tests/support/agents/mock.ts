/** Hand-made agents on loopback, for answers that no SDK would give. */

export interface Seen {
  method: string;
  url: URL;
  headers: Headers;
  /** The JSON body, or an empty object. */
  // deno-lint-ignore no-explicit-any
  body: any;
}

export type Handler = (seen: Seen) => Response | undefined | Promise<Response | undefined>;

/** A lawful 1.0 card with one interface. */
export function cardFor(url: string, protocolBinding = "JSONRPC", protocolVersion = "1.0") {
  return {
    name: "Ferry Desk",
    description: "Answers questions about the harbour ferry.",
    version: "1.0.0",
    supportedInterfaces: [{ url, protocolBinding, protocolVersion }],
    capabilities: { streaming: true },
    defaultInputModes: ["text/plain"],
    defaultOutputModes: ["text/plain"],
    skills: [{ id: "times", name: "Times", description: "Says when boats go.", tags: ["ferry"] }],
  };
}

/** Serves a handler, and keeps each request. What it does not answer is a 404. */
export function serve(handler: Handler, hostname = "127.0.0.1") {
  const requests: Seen[] = [];
  const stop = new AbortController();
  const stopped = new Promise<undefined>((resolve) =>
    stop.signal.onabort = () => resolve(undefined)
  );
  const server = Deno.serve({
    hostname,
    port: 0,
    signal: stop.signal,
    onListen() {},
    onError: () => new Response(null, { status: 500 }),
  }, async (request) => {
    const { method, headers } = request;
    const seen = {
      method,
      headers,
      url: new URL(request.url),
      body: JSON.parse(await request.text() || "{}"),
    };
    requests.push(seen);
    return await Promise.race([handler(seen), stopped]) ??
      new Response("no route", { status: 404 });
  });
  return {
    url: `http://${hostname}:${server.addr.port}`,
    requests,
    async [Symbol.asyncDispose]() {
      stop.abort();
      await server.finished;
    },
  };
}

/** Serves a card at the well-known path, and a handler for the rest. */
export function serveAgent(handler: Handler, card: (origin: string) => unknown = cardFor) {
  return serve((seen) =>
    seen.url.pathname === "/.well-known/agent-card.json"
      ? Response.json(card(seen.url.origin))
      : handler(seen)
  );
}

/** A task in a state such as `COMPLETED`, with one text artifact if there is text. */
export function task(state: string, text?: string) {
  const artifacts = text === undefined ? undefined : [{ artifactId: "a-1", parts: [{ text }] }];
  return { id: "t-1", contextId: "c-1", status: { state: `TASK_STATE_${state}` }, artifacts };
}

export function said(text: string, messageId = "m-1") {
  return { messageId, contextId: "c-1", role: "ROLE_AGENT", parts: [{ text }] };
}

export function status(state: string, message?: unknown) {
  return {
    statusUpdate: {
      taskId: "t-1",
      contextId: "c-1",
      status: { state: `TASK_STATE_${state}`, message },
    },
  };
}

export function chunk(text: string, append = false, artifactId = "a-1") {
  return {
    artifactUpdate: {
      taskId: "t-1",
      contextId: "c-1",
      artifact: { artifactId, parts: [{ text }] },
      append,
    },
  };
}

/** A stream whose events all arrive in one write. */
export function eventsAtOnce(seen: Seen, sent: unknown[]) {
  return events(seen, [
    sent.map((it) => `data: ${JSON.stringify(enveloped(seen, it))}\n\n`).join(""),
  ]);
}

/** A result in the envelope of the request's binding. */
export function enveloped({ body }: Seen, result: unknown) {
  return body.jsonrpc ? { jsonrpc: "2.0", id: body.id, result } : result;
}

export function answer(seen: Seen, result: unknown) {
  return Response.json(enveloped(seen, result));
}

export function rpcError({ body }: Seen, code: number, message: string, data?: unknown) {
  return Response.json({ jsonrpc: "2.0", id: body.id, error: { code, message, data } });
}

/** A body sent in separate writes. It is then closed, left open, or broken off. */
export function inWrites(
  writes: (string | Uint8Array)[],
  ending: "close" | "hang" | "reset" = "close",
) {
  const left = [...writes];
  return new ReadableStream<Uint8Array>({
    async pull(controller) {
      if (left.length === 0 && ending === "hang") return new Promise(() => {});
      await new Promise((resolve) =>
        setTimeout(resolve, left.length === 0 && ending === "reset" ? 100 : 1)
      );
      const next = left.shift();
      try {
        if (next !== undefined) {
          controller.enqueue(typeof next === "string" ? new TextEncoder().encode(next) : next);
        } else if (ending === "reset") controller.error(new Error("reset"));
        else controller.close();
      } catch {
        // The client has hung up.
      }
    },
  });
}

/** Server-Sent Events. A string is sent as it is. */
export function events(seen: Seen, items: unknown[], ending?: "close" | "hang" | "reset") {
  const writes = items.map((item) =>
    typeof item === "string" ? item : `data: ${JSON.stringify(enveloped(seen, item))}\n\n`
  );
  return new Response(inWrites(writes, ending), {
    headers: { "content-type": "text/event-stream" },
  });
}
