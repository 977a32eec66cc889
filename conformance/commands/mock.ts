import type { Command } from "../../lib/args/command.ts";
import { HOST, portNumber, servedBindings } from "../../lib/args/listen_flags.ts";
import { byDefault, param } from "../../lib/args/params.ts";
import { SHARED_FLAGS } from "../../lib/args/shared_flags.ts";
import { sessionCommand } from "../../lib/commands/runtime/session.ts";
import { announce, printCalls } from "../../lib/commands/runtime/serving.ts";
import { refuseSharedPaths } from "../../lib/store/output_file.ts";
import { stderr } from "../../lib/terminal/channels.ts";
import { maskPosition } from "../masking.ts";
import { openMock } from "../mock/mock.ts";
import { readScript } from "../mock/script.ts";
import { unansweredView } from "../mock/unanswered_view.ts";
import { showingMistakes } from "./print_mistakes.ts";

const serve = sessionCommand({
  params: {
    file: param("<file>", "a mock file, or a HAR file"),
    port: byDefault("0", param("--port <n>", "the port; 0 picks a free one", portNumber)),
    host: HOST,
    transport: { ...SHARED_FLAGS.transport, help: "serve this binding, or all (repeatable)" },
    agent: param("--agent <name>", "the agent to play, if a HAR file has several"),
  },
  sharedFlags: ["output", "debug", "har", "trace"],
  examples: [
    "mock worker.mock.yaml --port 9100",
    "mock calls.har --agent worker",
    "mock worker.mock.yaml --transport all",
  ],
  tidies: true,
  async run(session, { file, port, host: hostname, agent }): Promise<void> {
    const { settings, sources, secrets } = session;
    // A binding that the config file prefers for calling says nothing about what to serve.
    const isAsked = sources.transport?.startsWith("--");
    const transports = servedBindings(isAsked ? settings.transport : []);
    const script = await showingMistakes(readScript(file, agent), "start the mock");
    await using mock = await openMock(script, session, {
      port,
      hostname,
      transports,
      onNote: (text) => session.note(text),
      onMiss: (unanswered, position) =>
        stderr.line(unansweredView(unanswered, position && maskPosition(position, secrets))),
    });
    announce([{ url: mock.url, role: `plays ${mock.name}` }]);
    printCalls(session);
    await session.untilStopped();
  },
});

/** `mock`. */
export const command: Command = {
  ...serve,
  run(values, line) {
    // This must come before the session, which writes its HAR file even after an error.
    const har = line.flags.findLast(({ name }) => name === "har")?.text;
    refuseSharedPaths([String(values.file), har]);
    return serve.run!(values, line);
  },
};
