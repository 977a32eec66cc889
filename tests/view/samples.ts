/** Traffic to look at, and the worst text that an agent could put in it. */
import type { Exchange } from "../../lib/protocol/exchange.ts";
import { TrafficLog } from "../../lib/wire/traffic/log.ts";
import { connect, listen, startDemoAgent } from "../../mod.ts";
import { chunk } from "../support/agents/mock.ts";

/** A credential that escaping would change, so that masking afterwards would miss it. */
export const SECRET = 'hunter2<&"_*%>hunter2';

/** Text that tries to be markup in every format. `PWNED` marks what it would add. */
export const HOSTILE = [
  `</script></template></pre></title><script>globalThis.PWNED=1</script><!--<script>`,
  `"'><img id=PWNED src=x onerror="globalThis.PWNED=1">]]>&amp;`,
  "\x1b]0;PWNED\x07\x1b[2J\r\x00\ufffe\uffff\ud800\u202e",
  "```\n# PWNED | [PWNED](https://example.test) www.example.test @PWNED a@example.test",
  "::error::PWNED 100%0A",
  SECRET,
].join("\n");

/** A log of one stream with the hostile text in every place that an agent fills. */
export function hostileTraffic() {
  // The log masks nothing, as when a token becomes known only after it has crossed the wire.
  const log = new TrafficLog();
  const exchange = log.begin({
    operation: "send_streaming_message",
    binding: "rest",
    version: "1.0",
    request: {
      method: "POST",
      url: "http://agent.test/message:stream?a=<b>",
      headers: { "x-note": HOSTILE },
      body: JSON.stringify({ message: { parts: [{ text: HOSTILE }] } }),
    },
  });
  log.respond(exchange, 200, { "x-<b>": HOSTILE });
  log.stream(exchange, [{ text: JSON.stringify(chunk(HOSTILE)) }, {
    text: HOSTILE,
    name: HOSTILE,
  }]);
  log.find(exchange, {
    rule: "json-syntax",
    level: "error",
    path: HOSTILE,
    message: HOSTILE,
    spec: "A2A §9",
    fix: "send JSON",
    count: 1,
  });
  log.end(exchange, { failure: HOSTILE, trailers: { "x-end": HOSTILE } });
  log.secrets.add(SECRET);
  return log;
}

/** A finished stream of numbered chunks, made without a log so that none is dropped. */
export function longStream(length: number): Exchange {
  return {
    id: 1,
    operation: "send_streaming_message",
    binding: "rest",
    version: "1.0",
    startedAt: 0,
    duration: length + 1,
    request: { method: "POST", url: "http://agent.test/message:stream", headers: {} },
    response: { status: 200, headers: {}, at: 0 },
    events: Array.from({ length }, (_, index) => ({
      at: index + 1,
      text: JSON.stringify(chunk(`word-${index + 1}.`, true)),
    })),
    droppedEvents: 0,
    findings: [],
  };
}

/** The demo agent's traffic: a card, a question, a stream, an error over gRPC, and pushes. */
export async function demoTraffic() {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url, { bearer: "demo-bearer-token" });
  const asked = await agent.send("book a ferry");
  await agent.stream("Good morning");
  await agent.using({ transport: "grpc" }).getTask("no-such-task").catch(() => {});
  await using receiver = await listen({ agent, task: asked });
  await asked.reply("North");
  await Array.fromAsync(receiver);
  return agent.log;
}
