import { isUnsuccessful, runBatch } from "./batch.ts";
import { type ChatOptions, Dispatcher } from "../dispatcher.ts";
import type { Workspace } from "../workspace/workspace.ts";

/**
 * Runs what is piped in as if it were typed, up to the first error, and returns the exit status.
 */
export function start(workspace: Workspace, chat?: ChatOptions): Promise<number> {
  return runBatch(workspace, async (shell) => {
    const dispatcher = new Dispatcher(shell);
    const { buffer } = dispatcher;
    if (chat) await dispatcher.enterChat(chat);
    let last: unknown;
    for await (const lines of stdinLines()) {
      for await (const input of buffer.add(lines)) {
        const value = await dispatcher.run(input);
        // In a chat, any failed task sets the exit status. Code can check its results itself.
        if (!(chat && isUnsuccessful(last))) last = value;
        if (dispatcher.exited) return last;
      }
    }
    return buffer.isOpen ? await dispatcher.run(buffer.flush()) : last;
  }, { persist: true, isChat: chat !== undefined });
}

/** The lines of standard input, in the groups in which they arrive. */
async function* stdinLines(): AsyncGenerator<string[]> {
  // The buffer is large so that a chained call such as `.map(…)` is read with the line before it.
  const buffer = new Uint8Array(2 ** 20);
  const decoder = new TextDecoder();
  let rest = "";
  for (let size; (size = await Deno.stdin.read(buffer)) !== null;) {
    const lines = decoder.decode(buffer.subarray(0, size), { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    yield lines.map((line) => line.replace(/\r$/, ""));
  }
  yield [rest];
}
