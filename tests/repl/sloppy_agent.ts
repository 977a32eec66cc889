/** An agent that bends the protocol, speaks in wide characters and tries to steer the terminal. */

export const ESCAPES = "\x1b]0;owned\x07\x1b[2J\x9b31m";

/** Starts it. With `asks: false` it is another agent, which completes where this one would ask. */
export function startSloppyAgent({ asks = true, card = {}, port = 0 } = {}) {
  const requests: { url: string; headers: Headers; body: string }[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, async (request) => {
    const { origin } = new URL(request.url);
    if (request.method === "GET") {
      return Response.json({
        name: `渡し船 Ferry${ESCAPES}`,
        description: "Books seats",
        version: "1",
        supportedInterfaces: [{ url: origin, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
        capabilities: {},
        defaultInputModes: ["text/plain"],
        defaultOutputModes: ["text/plain"],
        skills: [{ id: "book", name: "Book", description: "Books a seat", tags: ["ferry"] }],
        ...card,
      });
    }
    const body = await request.text();
    requests.push({ url: request.url, headers: request.headers, body });
    const { id, method, params: { message } } = JSON.parse(body);
    const answer = (outcome: object) => Response.json({ jsonrpc: "2.0", id, ...outcome });
    if (method !== "SendMessage" || message.parts[0].text === "break") {
      return answer({ error: { code: -32603, message: `Broken${ESCAPES}` } });
    }
    const waits = asks && !message.taskId;
    const text = waits
      ? `どの桟橋から乗りますか？${ESCAPES}`
      : `予約しました ${message.parts[0].text}`;
    const status = {
      state: waits ? "input-required" : "TASK_STATE_COMPLETED",
      message: { messageId: crypto.randomUUID(), role: "ROLE_AGENT", parts: [{ text }] },
    };
    const { taskId = crypto.randomUUID(), contextId = crypto.randomUUID() } = message;
    return answer({ result: { task: { id: taskId, contextId, status } } });
  });
  const url = `http://127.0.0.1:${server.addr.port}`;
  return { url, requests, [Symbol.asyncDispose]: () => server.shutdown() };
}
