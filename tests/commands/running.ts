/** A command that is still running, to watch and to interrupt. */
import { spawnCli, tempDir } from "../support/cli.ts";

export async function start(args: string[]) {
  const home = await tempDir();
  const child = spawnCli(args, { home: home.path });
  const text = { stdout: "", stderr: "" };
  const readers = { stdout: child.stdout.getReader(), stderr: child.stderr.getReader() };

  async function readMore(name: keyof typeof text) {
    const { value, done } = await readers[name].read();
    text[name] += new TextDecoder().decode(value);
    return !done;
  }

  return {
    child,
    /** Reads until the output matches. */
    async until(name: keyof typeof text, pattern: RegExp) {
      while (!pattern.test(text[name])) {
        if (!await readMore(name)) throw new Error(`No ${pattern} in ${JSON.stringify(text)}`);
      }
      return pattern.exec(text[name])!;
    },
    /** Stops reading, as `head` does. */
    closePipe: () => readers.stdout.cancel(),
    async end() {
      await Promise.all((["stdout", "stderr"] as const).map(async (name) => {
        while (await readMore(name));
      }));
      return { code: (await child.status).code, ...text };
    },
    async [Symbol.asyncDispose]() {
      await child[Symbol.asyncDispose]();
      await Promise.allSettled([
        child.stdin.close(),
        readers.stdout.cancel(),
        readers.stderr.cancel(),
      ]);
      await home[Symbol.asyncDispose]();
    },
  };
}
