import { runBatch } from "./batch.ts";
import { type ChatOptions, Dispatcher } from "./dispatcher.ts";
import type { Workspace } from "./workspace.ts";

/** Runs what is piped in as if it were typed, up to the first error, and gives the exit status. */
export async function start(opening: Promise<Workspace>, chat?: ChatOptions): Promise<number> {
  return await runBatch(await opening, async (shell) => {
    const dispatcher = new Dispatcher(shell);
    const { buffer } = dispatcher;
    if (chat) await dispatcher.enterChat(chat);
    let last: unknown;
    for await (const lines of stdinLines()) {
      for (const input of buffer.add(lines)) {
        last = await dispatcher.run(input) ?? last;
        if (dispatcher.exited) return last;
      }
    }
    return buffer.isOpen ? await dispatcher.run(buffer.flush()) : last;
  }, { persist: true });
}

/** The lines of standard input, in the groups in which they arrive. */
async function* stdinLines(): AsyncGenerator<string[]> {
  let rest = "";
  for await (const chunk of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
    const end = chunk.lastIndexOf("\n") + 1;
    if (end > 0) yield (rest + chunk.slice(0, end)).split(/\r?\n/).slice(0, -1);
    rest = (end > 0 ? "" : rest) + chunk.slice(end);
  }
  if (rest) yield [rest];
}
