/** `tap()` and `mock()`. Their calls join the session's traffic, and they stop when it ends. */
import {
  type Mock,
  type MockOptions,
  type MockScript,
  startMock,
  startTap,
  type Tap,
  type TapOptions,
} from "../../conformance/mock/mod.ts";
import { unansweredView } from "../../conformance/mock/unanswered_view.ts";
import type { CommandSession } from "../../lib/commands/runtime/session.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { resolveTapped } from "../../lib/settings/resolve_tapped.ts";
import { stderr } from "../../lib/terminal/channels.ts";

/** Starts a tap in front of agents, which are named as for `connect`. */
export async function tapIn(
  session: CommandSession,
  agents: string | string[],
  given?: TapOptions,
): Promise<Tap> {
  if (!agents) {
    const hint = 'name the agent that yours calls: tap("localhost:9101", { port: 9100 })';
    throw new A2ashError("usage", "Cannot tap: no agent is named", { hint });
  }
  const names = [agents].flat().map(String);
  const { addresses, options } = await resolveTapped(names, (name) => session.resolve(name));
  const onNote = (text: string): void => session.note(text);
  return session.cleanup.use(await startTap(addresses, { ...options, onNote, ...given, session }));
}

/** Starts a mock. */
export async function mockIn(
  session: CommandSession,
  source: string | MockScript,
  given?: MockOptions,
): Promise<Mock> {
  if (!source) {
    const hint = 'name a file, or give its replies: mock({ replies: [{ say: "90 EUR" }] })';
    throw new A2ashError("usage", "Cannot start a mock: it has no script", { hint });
  }
  const options: MockOptions = {
    onNote: (text) => session.note(text),
    onUnanswered: (unanswered) => stderr.line(unansweredView(unanswered)),
  };
  return session.cleanup.use(await startMock(source, { ...options, ...given, session }));
}
