import { spawnCli } from "../support/cli.ts";
import { until } from "./raw.ts";

/** Runs a command that prints a URL and serves. `stdout` and `stderr` grow as it prints. */
export async function serving(args: string[], home: string) {
  const child = spawnCli(args, { home });
  await child.stdin.close();
  let isRunning = true;
  const server = {
    url: "",
    stdout: "",
    stderr: "",
    /** Stops it as a script would, and gives its exit status. */
    async stop() {
      if (isRunning) child.kill("SIGTERM");
      await Promise.all(reading);
      return (await status).code;
    },
    [Symbol.asyncDispose]: async () => void await server.stop(),
  };
  const status = child.status.finally(() => isRunning = false);
  const reading = (["stdout", "stderr"] as const).map(async (name) => {
    for await (const text of child[name].pipeThrough(new TextDecoderStream())) server[name] += text;
  });
  await until(() => server.stdout.includes("\n") || !isRunning);
  if (!isRunning) throw new Error(`a2ash ${args[0]} has ended:\n${server.stderr}`);
  server.url = server.stdout.split("\n")[0];
  return server;
}
