import { Buffer } from "node:buffer";
import { describeEnd, ProcessGroup } from "../programs/process_group.ts";
import { A2ashError } from "../protocol/error.ts";
import { excerpt } from "../protocol/json.ts";
import type { TokenSource } from "./credentials.ts";

/** How long the command may take, in seconds. */
const TIMEOUT = 60;
const MAX_OUTPUT = 2 ** 20;
/** How long to read on after the command has ended, in ms. A daemon may keep its pipes open. */
const LAST_OUTPUT = 1000;
const TOKEN = /^[!-~]+$/;

/** Tokens from a shell command, such as `gcloud auth print-identity-token`. */
export class BearerCommand {
  readonly #command: string;
  #latest?: Promise<string>;
  #running?: AbortController;

  constructor(command: string) {
    this.#command = command;
  }

  /**
   * Runs the command when a token is first needed, and again when that token has been refused.
   * Calls that overlap share one run.
   */
  readonly token: TokenSource = async (refused) => {
    const used = this.#latest ?? this.#run();
    const token = await used;
    if (token !== refused) return token;
    // Another call may already have asked for a new token.
    if (this.#latest === used) this.#latest = undefined;
    return await (this.#latest ?? this.#run());
  };

  /** Kills the command, if it is running. */
  stop(): void {
    this.#running?.abort("it was stopped");
  }

  #run(): Promise<string> {
    this.#running = new AbortController();
    this.#latest = runForToken(this.#command, this.#running);
    // After a failure, such as an expired login, the next call tries again.
    this.#latest.catch(() => this.#latest = undefined);
    return this.#latest;
  }
}

/** `stop` kills the command. Its reason is the problem, in words. */
async function runForToken(command: string, stop: AbortController): Promise<string> {
  const { status, stdout, stderr } = await runInShell(command, stop);
  const token = stdout.replace(/^Bearer +/i, "");
  if (stop.signal.aborted) throw noToken(stop.signal.reason);
  // What the command printed is never quoted, since a token may be in it.
  if (!status.success) {
    const said = (token ? stderr.replaceAll(token, "…") : stderr).replace(/\s+/g, " ");
    throw noToken(`it ${describeEnd(status)}${said && `: ${excerpt(said, 400)}`}`);
  }
  if (TOKEN.test(token)) return token;
  throw noToken(token ? "it printed more than a token" : "it printed nothing");
}

async function runInShell(
  command: string,
  stop: AbortController,
): Promise<{ status: Deno.CommandStatus; stdout: string; stderr: string }> {
  const [shell, ...args] = Deno.build.os === "windows"
    ? ["cmd.exe", "/d", "/s", "/c", `"${command}"`]
    : ["/bin/sh", "-c", command];
  // Nobody could answer a prompt, so the command gets no input.
  const pipes = { stdin: "null", stdout: "piped", stderr: "piped" } as const;
  const group = new ProcessGroup(shell, { args, windowsRawArguments: true, ...pipes });
  const kill = (): void => group.kill();
  stop.signal.addEventListener("abort", kill);
  const tooSlow = setTimeout(() => stop.abort(`it took over ${TIMEOUT} s`), TIMEOUT * 1000);
  const hangUp = new AbortController();
  const outputs = [group.leader.stdout, group.leader.stderr]
    .map((stream) => readOutput(stream, hangUp.signal, () => stop.abort("it printed over 1 MiB")));

  const status = await group.status;
  stop.signal.removeEventListener("abort", kill);
  clearTimeout(tooSlow);
  const lastCall = setTimeout(() => hangUp.abort(), LAST_OUTPUT);
  const [stdout, stderr] = await Promise.all(outputs);
  clearTimeout(lastCall);
  return { status, stdout, stderr };
}

/** Reads a stream until it ends or `signal` fires, and gives its text, trimmed. */
async function readOutput(
  stream: ReadableStream<Uint8Array>,
  signal: AbortSignal,
  onTooMuch: () => void,
): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const write = (chunk: Uint8Array): void => {
    if ((size += chunk.length) > MAX_OUTPUT) onTooMuch();
    else chunks.push(chunk);
  };
  await stream.pipeTo(new WritableStream({ write }), { signal }).catch(() => {});
  return Buffer.concat(chunks).toString().trim();
}

function noToken(problem: string): A2ashError {
  return new A2ashError("unauthorized", `Cannot get a token from --bearer-command: ${problem}`, {
    hint: "run the command by hand; it must print one token and nothing else",
  });
}
