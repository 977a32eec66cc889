/**
 * A worker for commands that run the user's code and also handle signals. The handler is on the
 * main thread, so it never runs while that code is in an endless loop. This ends the process then.
 */

/** How many milliseconds the main thread gets to save its files and exit. */
const GRACE = 5000;

for (const signal of ["SIGINT", "SIGTERM"] as const) {
  Deno.addSignalListener(signal, () => setTimeout(() => Deno.kill(Deno.pid, "SIGKILL"), GRACE));
}
// A signal listener alone does not keep a worker alive.
setInterval(() => {}, 2 ** 30);
