/** A hand-made agent whose answers have every kind of content, and a few faults. */
import { answer, cardFor, events, type Seen, serveAgent } from "./mock.ts";

export const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mOUjjnyHwAEGgI8ZzW2bQAAAABJRU5ErkJggg==";
/** A WAV file with eight silent samples. */
const WAV = "UklGRiwAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQgAAACAgICAgICAgA==";
const SCRIPT = "<script>window.PWNED = 1</script><img src=x onerror='window.PWNED = 1'>";

const MARKDOWN = `## Sailings today

The **North** pier has the *earliest* boat. Use \`book\` to get a seat:

| Pier | Departs |
| --- | --: |
| North | 09:00 |
| South | 09:30 |

1. Pick a pier
2. See [the fares](https://ferry.example.com/fares)

\`\`\`sh
book --pier North
\`\`\``;

const FORM = {
  type: "form",
  instructions: "Tell us about the trip",
  form: {
    type: "object",
    required: ["name"],
    properties: {
      name: { type: "string", title: "Passenger" },
      pier: { enum: ["North", "South"] },
      ticket: { type: "integer", description: "The number on your pass" },
      bicycle: { type: "boolean" },
    },
  },
  form_data: { pier: "South" },
};

function partsFor(text: string, seen: Seen): unknown[] {
  const { origin } = seen.url;
  const answers: Record<string, unknown[]> = {
    markdown: [{ text: MARKDOWN }],
    media: [
      { raw: PNG, filename: "map.png", mediaType: "image/png" },
      { raw: WAV, filename: "horn.wav", mediaType: "audio/wav" },
      { url: `${origin}/deck.png`, filename: "deck.png" },
    ],
    hostile: [
      { text: `${SCRIPT} [run](javascript:PWNED=1) [api](/api/feed) ![pixel](${origin}/deck.png)` },
      { raw: btoa(SCRIPT), filename: "page.html", mediaType: "text/html" },
      { raw: btoa(`<svg>${SCRIPT}</svg>`), filename: "logo.svg", mediaType: "image/svg+xml" },
      { url: "javascript:PWNED=1", filename: SCRIPT },
      { data: { [SCRIPT]: SCRIPT } },
    ],
    form: [{ data: FORM }],
    long: [{ text: `${"All aboard. ".repeat(10_000)}The end.` }],
    headers: [{ text: JSON.stringify(Object.fromEntries(seen.headers)) }, {
      raw: btoa(JSON.stringify(Object.fromEntries(seen.headers))),
    }],
  };
  return answers[text] ?? [{ text: "Noted." }];
}

/** Say `markdown`, `media`, `hostile`, `form`, `long`, `headers` or `faulty`. */
export function showcaseAgent(card: (origin: string) => unknown = cardFor) {
  let count = 0;
  return serveAgent((seen) => {
    if (seen.url.pathname === "/deck.png") {
      return new Response(Uint8Array.fromBase64(PNG), { headers: { "content-type": "image/png" } });
    }
    const { message } = seen.body.params ?? {};
    if (!message) {
      const error = seen.body.method === "GetTask"
        ? { code: -32001, message: "Task not found" }
        : { code: -32601, message: "Method not found" };
      return Response.json({ jsonrpc: "2.0", id: seen.body.id, error });
    }
    const { text } = message.parts[0];
    const parts = partsFor(text, seen);
    const [id, contextId] = [message.taskId ?? `t-${++count}`, message.contextId ?? `c-${count}`];
    const asking = { messageId: `m-${count}`, role: "ROLE_AGENT", parts };
    const task = text === "form"
      ? { id, contextId, status: { state: "TASK_STATE_INPUT_REQUIRED", message: asking } }
      : {
        id,
        contextId,
        status: { state: text === "faulty" ? "completed" : "TASK_STATE_COMPLETED" },
        artifacts: [{ artifactId: text === "faulty" ? undefined : "a-1", parts }],
      };
    const streams = seen.body.method === "SendStreamingMessage";
    return streams ? events(seen, [{ task }]) : answer(seen, { task });
  }, card);
}
