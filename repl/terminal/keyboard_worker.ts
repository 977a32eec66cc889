/**
 * Reads the terminal on a thread of its own, so that Ctrl-C is seen while the main thread is stuck
 * in a loop. The terminal stays in raw mode: a real SIGINT would also reach `npx` and any other
 * parent process.
 *
 * It says that it is ready, is sent the shared count of presses, and then posts text, each `CTRL_C`
 * alone, and `null` at the end.
 */
const CTRL_C = "\x03";
/** So many presses, unheeded for a second, end the process: a regular expression has run away. */
const PRESSES_TO_QUIT = 3;

const port = self as unknown as Worker;

port.onmessage = async ({ data: presses }: MessageEvent<Int32Array>): Promise<void> => {
  try {
    for await (const chunk of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
      for (const text of chunk.split(new RegExp(`(${CTRL_C})`))) {
        if (text === CTRL_C) press(presses);
        if (text) port.postMessage(text);
      }
    }
  } finally {
    port.postMessage(null);
  }
};
port.postMessage("ready");

function press(presses: Int32Array): void {
  Atomics.add(presses, 0, 1);
  setTimeout(() => {
    if (Atomics.load(presses, 0) >= PRESSES_TO_QUIT) Deno.kill(Deno.pid, "SIGTERM");
  }, 1000);
}
