import { exec, type ExecException } from "node:child_process";
import { A2ashError } from "../protocol/error.ts";
import { excerpt } from "../protocol/json.ts";
import type { TokenSource } from "./credentials.ts";

/** How long the command may take, in seconds, and how much it may print, in bytes. */
const [TIMEOUT, MAX_OUTPUT] = [60, 2 ** 20];

/**
 * Tokens from a shell command, such as `gcloud auth print-identity-token`. It runs when a token is
 * first needed, and again when that token has been refused. Calls that overlap share one run.
 */
export function tokenFromCommand(command: string, options: { signal?: AbortSignal }): TokenSource {
  let latest: Promise<string> | undefined;

  function run(): Promise<string> {
    latest = runCommand(command, options.signal);
    // After a failure, such as an expired login, the next call tries again.
    latest.catch(() => latest = undefined);
    return latest;
  }

  return async (refused) => {
    const used = latest ?? run();
    const token = await used;
    if (token !== refused) return token;
    return await (latest === used ? run() : latest ?? run());
  };
}

function runCommand(command: string, signal?: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { timeout: TIMEOUT * 1000, maxBuffer: MAX_OUTPUT, signal };
    // Nobody could answer a prompt, so the command gets no input.
    exec(command, options, (error, stdout, stderr) => {
      if (signal?.aborted) return reject(signal.reason);
      const token = stdout.trim().replace(/^Bearer +/i, "");
      const problem = error ? failureOf(error, stderr) : problemWith(token);
      if (!problem) return resolve(token);
      const message = `Cannot get a token from --bearer-command: ${problem}`;
      const hint = "run the command by hand; it must print one token and nothing else";
      reject(new A2ashError("unauthorized", message, { hint }));
    }).stdin?.end();
  });
}

function failureOf({ code, killed, signal }: ExecException, stderr: string): string {
  if (String(code).includes("MAXBUFFER")) return "it printed over 1 MiB";
  if (killed) return `it took over ${TIMEOUT} s`;
  const how = signal ? `it was ended by ${signal}` : `it exited with status ${code}`;
  return stderr.trim() ? `${how}: ${excerpt(stderr.trim().replace(/\s+/g, " "), 400)}` : how;
}

/** The output is never quoted, since a token may be in it. */
function problemWith(output: string): string | undefined {
  if (output === "") return "it printed nothing";
  return /^[!-~]+$/.test(output) ? undefined : "it printed more than a token";
}
