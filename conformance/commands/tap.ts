import type { Command } from "../../lib/args/command.ts";
import { HOST, portNumber } from "../../lib/args/listen_flags.ts";
import { list, param, type Values } from "../../lib/args/params.ts";
import { type CommandSession, sessionCommand } from "../../lib/commands/runtime/session.ts";
import { announce, printCalls } from "../../lib/commands/runtime/serving.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { TapServer } from "../../lib/server/tap/tap.ts";
import { resolveTapped } from "../../lib/settings/resolve_tapped.ts";
import { refuseSharedPaths } from "../../lib/store/output_file.ts";
import { fail } from "../../lib/terminal/exit.ts";

const PARAMS = {
  agents: param("[agent...]", "the agents to stand in front of"),
  port: list(param("--port <n>", "the port for each agent in turn; free by default", portNumber)),
  host: HOST,
  save: list(param("--save <file>", "write each agent's answers as a mock file")),
};

/** `tap`. */
export const command: Command = sessionCommand({
  params: PARAMS,
  sharedFlags: [
    "agentCard",
    "mapOrigin",
    "caCert",
    "insecure",
    "output",
    "debug",
    "har",
    "trace",
    "agentsDir",
    "config",
  ],
  examples: [
    "tap localhost:9101 --port 9100 --save worker.mock.yaml",
    "tap localhost:9000 localhost:9101 --port 8000 --port 9100 --trace calls.html",
  ],
  tidies: true,
  run: tap,
});

async function tap(session: CommandSession, values: Values<typeof PARAMS>): Promise<void> {
  const { port, host: hostname, save = [] } = values;
  const names = values.agents.length > 0 ? values.agents : [session.settings.agentCard];
  if (save.length > 1 && save.length !== names.length) {
    throw new A2ashError("usage", "Cannot save: give --save once, or once for each agent");
  }
  refuseSharedPaths([...save, session.settings.har, session.settings.trace]);

  const { addresses, options } = await resolveTapped(names, (name) => session.resolve(name));
  const onNote = (text: string): void => session.note(text);
  const server = await TapServer.open(addresses, session, {
    ...options,
    port,
    hostname,
    onNote,
  });
  await using running = new AsyncDisposableStack();
  running.defer(() => server.close());
  if (save.length > 0) {
    const { keepSaving }: typeof import("../mock/record/keep_saving.ts") = await import(
      import.meta.resolve("../mock/record/keep_saving.ts")
    );
    const finish = await keepSaving(server, save, onNote);
    // This runs after the tap has closed, so that the last calls are saved too.
    session.cleanup.defer(async () => {
      try {
        finish();
      } catch (error) {
        Deno.exitCode = await fail(error, session.format);
      }
    });
  }
  announce(server.addresses.map(({ name, url, target }) => ({
    url,
    role: `stands in front of ${name} at ${target}`,
  })));
  printCalls(session);
  await session.untilStopped();
}
