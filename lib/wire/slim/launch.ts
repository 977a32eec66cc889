/**
 * Runs SLIM's native library in a process of its own. In ours, a deadlock in the library would
 * stop every timer. docs/architecture.md gives the other reasons.
 */
import { dirname } from "node:path";
import { ChildProgram } from "../../programs/child_program.ts";
import { A2ashError } from "../../protocol/error.ts";
import type { Outcome, Setup } from "./messages.ts";

const ISOLATED = ["--quiet", "--no-config", "--no-lock", "--node-modules-dir=none"];

/** Away from the working folder, whose `.npmrc` must not choose where native code comes from. */
function surroundings(): Pick<Deno.CommandOptions, "cwd" | "env"> {
  const env = { NO_COLOR: "1", DENO_NO_PACKAGE_JSON: "1", DENO_NO_UPDATE_CHECK: "1" };
  return { cwd: dirname(Deno.execPath()), env };
}

/**
 * Puts the library in Deno's cache, unless it is there. `note` is told before a download.
 *
 * @throws {A2ashError} If the download fails.
 */
export async function fetchLibrary(
  library: string,
  note: (text: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const install = (...flags: string[]): Promise<Deno.CommandOutput> => {
    signal.throwIfAborted();
    const args = ["install", "--entrypoint", ...ISOLATED, ...flags, library];
    return new Deno.Command(Deno.execPath(), { ...surroundings(), args, signal }).output();
  };
  if ((await install("--cached-only")).success) return;
  note(`downloading SLIM's library, once (${library}, 55 MB)`);
  const { success, stderr } = await install();
  if (success) return;
  const [problem] = new TextDecoder().decode(stderr).replace(/^error: /, "").split("\n");
  throw new A2ashError("unreachable", `Cannot download SLIM's library: ${problem}`, {
    hint: "check the network, and any NPM_CONFIG_REGISTRY or proxy",
  });
}

/** Starts the process. `onOutcome` is told what becomes of each call, by the call's id. */
export function startProcess(
  setup: Setup,
  onOutcome: (id: number, outcome: Outcome) => void,
): ChildProgram {
  const child = new ChildProgram(Deno.execPath(), {
    ...surroundings(),
    // Permissions cannot restrain native code.
    args: ["run", "--allow-all", ...ISOLATED, import.meta.resolve("./process/main.ts")],
    stderr: "null",
    onLine(line) {
      // A process that crashes may leave half a line.
      if (/^\[\d+,\{.*\}\]$/.test(line)) onOutcome(...JSON.parse(line) as [number, Outcome]);
    },
  });
  child.send(JSON.stringify(setup));
  return child;
}
