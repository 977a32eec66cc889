/**
 * Reads the terminal on a thread of its own, so that Ctrl-C is seen while the main thread is stuck
 * in a loop. The terminal stays in raw mode: a real SIGINT would also reach `npx` and any other
 * parent process.
 *
 * It says that it is ready, is sent the shared count of presses, and then posts what it reads.
 */
import { CTRL_C, MARK_PASTES, readKeys } from "./keys.ts";

/** So many presses, unheeded for a second, end the process: it is in code with no checkpoints. */
const PRESSES_TO_QUIT = 3;

const port = self as unknown as Worker;

port.onmessage = async ({ data: presses }: MessageEvent<Int32Array>): Promise<void> => {
  for (let keys; (keys = await readKeys(presses));) {
    // One message each, so that a line has begun to run before a Ctrl-C behind it is seen.
    for (const each of keys) port.postMessage([each]);
    if (keys.includes(CTRL_C)) setTimeout(quitIfStuck, 1000, presses);
  }
  port.postMessage(null);
};
port.postMessage("ready");

function quitIfStuck(presses: Int32Array): void {
  if (Atomics.load(presses, 0) < PRESSES_TO_QUIT) return;
  try {
    // Only the thread that made the terminal raw can have Deno undo that.
    Deno.stderr.writeSync(new TextEncoder().encode(MARK_PASTES.off));
    new Deno.Command("stty", { args: ["sane"], stdin: "inherit" }).outputSync();
  } finally {
    Deno.kill(Deno.pid, "SIGTERM");
  }
}
