import { fileURLToPath } from "node:url";

/** An agent running in another process. */
export interface SpawnedAgent extends AsyncDisposable {
  url: string;
  pid: number;
}

/** Starts a program that prints its URL as its first line. Disposing of the result ends it. */
export async function spawnAgent(
  command: string,
  args: string[] = [],
  cwd?: string,
): Promise<SpawnedAgent> {
  const child = new Deno.Command(command, {
    args,
    cwd,
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
  })
    .spawn();
  const firstLine = Promise.withResolvers<string>();
  // Both pipes are read to their ends, so that an agent which logs never blocks.
  const stderr = new Response(child.stderr).text();
  const stdout = (async () => {
    let text = "";
    for await (const chunk of child.stdout.pipeThrough(new TextDecoderStream())) {
      if (!text.includes("\n")) text += chunk;
      if (text.includes("\n")) firstLine.resolve(text.split("\n", 1)[0].trim());
    }
    firstLine.reject(new Error(`"${command}" ended before printing its URL:\n${await stderr}`));
  })();

  return {
    url: await firstLine.promise,
    pid: child.pid,
    async [Symbol.asyncDispose]() {
      try {
        child.kill("SIGKILL");
      } catch {
        // It has ended already.
      }
      await Promise.all([child.status, stdout]);
    },
  };
}

/** How the JS and Python SDK agents answer. */
export interface AgentStyle {
  /** A direct message, a completed task (the default), or a question and then a completed task. */
  style?: "message" | "task" | "question";
  /** Milliseconds before each reply. */
  delay?: number;
}

/** The command-line flags for a style. */
export function styleFlags({ style = "task", delay = 0 }: AgentStyle): string[] {
  return ["--style", style, "--delay", String(delay)];
}

/** Starts the ordinary agent built on the JS SDK, or on the SDK's last release for A2A 0.3. */
export function spawnJsSdkAgent(style: AgentStyle = {}, version = "1.0"): Promise<SpawnedAgent> {
  const name = version === "0.3" ? "js_sdk_03_agent" : "js_sdk_agent";
  const script = fileURLToPath(import.meta.resolve(`./${name}.ts`));
  return spawnAgent(Deno.execPath(), ["run", "-A", "--no-check", script, ...styleFlags(style)]);
}
