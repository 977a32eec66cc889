/** Runs the real command line in another process, apart from the user's own settings. */
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../cli.ts", import.meta.url));
const CONFIG = fileURLToPath(new URL("../../deno.json", import.meta.url));

/** Deno's cache, which would otherwise move with HOME. */
const DENO_DIR: string = JSON.parse(new TextDecoder().decode(
  new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout,
)).denoDir;

export interface RunOptions {
  /** The home folder. By default it is an empty one, removed afterwards. */
  home?: string;
  cwd?: string;
  env?: Record<string, string>;
  stdin?: string | Uint8Array;
  /** Deno's own flags, in place of `-A`. */
  permissions?: string[];
}

/** A temporary folder that is removed at the end of an `await using` block. */
export async function tempDir() {
  const path = await Deno.makeTempDir({ prefix: "a2ash-" });
  return { path, [Symbol.asyncDispose]: () => Deno.remove(path, { recursive: true }) };
}

/** The environment of a user with this home folder and no settings. */
export function cleanEnv(home: string) {
  const inherited = Object.entries(Deno.env.toObject())
    .filter(([name]) => !/^(A2ACLI_|XDG_|GITHUB_|TOKEN$|NO_COLOR$|FORCE_COLOR$)/.test(name));
  return { ...Object.fromEntries(inherited), HOME: home, DENO_DIR, DENO_NO_UPDATE_CHECK: "1" };
}

/** Starts `a2ash` with all three streams piped. */
export function spawnCli(args: string[], options: RunOptions & { home: string }) {
  const { home, cwd = home, env, permissions = ["-A"] } = options;
  return new Deno.Command(Deno.execPath(), {
    args: ["run", "--quiet", "--config", CONFIG, ...permissions, CLI, ...args],
    cwd,
    clearEnv: true,
    env: { ...cleanEnv(home), ...env },
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
}

/** Runs `a2ash` to its end. */
export async function a2ash(args: string[], options: RunOptions = {}) {
  await using empty = options.home ? undefined : await tempDir();
  const child = spawnCli(args, { ...options, home: options.home ?? empty!.path });
  const [{ code, stdout, stderr }] = await Promise.all([
    child.output(),
    new Response(options.stdin as BodyInit ?? "").body!.pipeTo(child.stdin).catch(() => {}),
  ]);
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** Whether a process is alive. One that has ended but has not been reaped is not. */
export function isRunning(pid: string) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", pid] }).outputSync();
  return /^\s*[^\sZ]/.test(new TextDecoder().decode(stdout));
}
