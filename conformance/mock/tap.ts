/** A tap that also records what each agent answers, so that it can be saved as a mock. */

import type { SessionContext } from "../../lib/client/session/context.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import type { TapOptions } from "../../lib/server/tap/options.ts";
import { TapServer } from "../../lib/server/tap/tap.ts";
import { printedAs } from "./printed_as.ts";
import { recordingFrom } from "./record/recording.ts";
import type { Tap } from "./types.ts";

/**
 * Starts a tap.
 *
 * @throws {A2ashError} If an address cannot be read, or a port cannot be listened on.
 */
export async function openTap(
  addresses: readonly string[],
  session: SessionContext,
  options: TapOptions,
): Promise<Tap> {
  const server = await TapServer.open(addresses, session, options);
  const { addresses: agents, notes } = server;
  const close = (): Promise<void> => server.close();

  async function save(path: string, name: string = agents[0].name): Promise<number> {
    session.require("files", `save the mock "${path}"`);
    if (!agents.some((agent) => agent.name === name)) {
      const hint = `it has ${agents.map((agent) => `"${agent.name}"`).join(" and ")}`;
      throw new A2ashError("usage", `Cannot save "${name}": the tap has no such agent`, { hint });
    }
    const { checkReplaceable, saveRecording }: typeof import("./record/save.ts") = await import(
      import.meta.resolve("./record/save.ts")
    );
    await checkReplaceable(path);
    const recording = recordingFrom(session.log.exchanges, name, server.cardOf(name));
    saveRecording(path, recording, session.secrets);
    return recording.count;
  }
  const lines = agents.map(({ name, url }) => `Tap on ${JSON.stringify(name)} at ${url}`);
  return {
    url: agents[0].url,
    agents,
    notes,
    traffic: session.log.exchanges,
    save,
    close,
    [Symbol.asyncDispose]: close,
    ...printedAs(lines.join("\n")),
  };
}
