/**
 * Reads the terminal on a thread of its own, so that Ctrl-C is seen while the main thread is stuck
 * in a loop. The terminal stays in raw mode: a real SIGINT would also reach `npx` and any other
 * parent process.
 *
 * The worker posts "ready", receives the shared counter of Ctrl-C presses, and then posts the keys
 * that it reads.
 */
import { CTRL_C, MARK_PASTES, readKeys } from "./keys.ts";

/**
 * If this many presses of Ctrl-C stay unhandled for a second, the process is ended: the main thread
 * is stuck in code that never checks for them, such as a package's.
 */
const PRESSES_TO_QUIT = 3;

const port = self as unknown as Worker;

port.onmessage = async ({ data: presses }: MessageEvent<Int32Array>): Promise<void> => {
  for (let keys; (keys = await readKeys(presses));) {
    // Separate messages let a line start running before a Ctrl-C that follows it is handled.
    for (const each of keys) port.postMessage([each]);
    if (keys.includes(CTRL_C)) setTimeout(quitIfStuck, 1000, presses);
  }
  port.postMessage(null);
};
port.postMessage("ready");

function quitIfStuck(presses: Int32Array): void {
  if (Atomics.load(presses, 0) < PRESSES_TO_QUIT) return;
  try {
    // Deno restores the terminal only from the thread that set raw mode, so this one uses stty.
    Deno.stderr.writeSync(new TextEncoder().encode(MARK_PASTES.off));
    new Deno.Command("stty", { args: ["sane"], stdin: "inherit" }).outputSync();
  } finally {
    Deno.kill(Deno.pid, "SIGTERM");
  }
}
