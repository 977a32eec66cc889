#!/usr/bin/env node
/** The npm package's `a2ash` command. It runs the command line on the Deno that npm installed. */
import { spawn } from "node:child_process";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { dirname, join, relative } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import installer from "deno/install_api.cjs";

const CLI = "../code/cli.js";
// The project that the package is installed in must not decide how `npm:` imports are resolved.
// Without -q, Deno erases the terminal's current line whenever a module is loaded late.
const RUN = ["run", "-A", "-q", "--no-config", "--no-lock", "--node-modules-dir=none"];

const script = fileURLToPath(import.meta.url);
// This finds the program even where npm was told not to run install scripts.
const deno = installer.runInstall();

/**
 * Starting Node takes as long as a whole one-shot command. So the first run gives this file two new
 * opening lines, by which a shell starts Deno directly. To Node they are a string and a comment.
 * The package cannot ship them, since npm reads the first line to make the command on Windows.
 */
function skipNodeNextTime() {
  const text = readFileSync(script, "utf8");
  const denoPath = relative(dirname(script), deno);
  if (!text.startsWith("#!/usr/bin/env node") || !/^[\w@+./-]+$/.test(denoPath)) return;
  const shell = [
    `self=$(readlink -f "$0" 2>/dev/null)`,
    `deno="\${self%/*}/${denoPath}"`,
    `[ -n "$self" ] && [ -x "$deno" ] && exec "$deno" ${RUN.join(" ")} "\${self%/*}/${CLI}" "$@"`,
    `exec node "$0" "$@"`,
  ].join("; ");
  const draft = `${script}.${process.pid}`;
  writeFileSync(draft, text.replace(/.*/, () => `#!/bin/sh\n":" //; ${shell}`), { mode: 0o755 });
  renameSync(draft, script);
}

try {
  if (process.platform !== "win32") skipNodeNextTime();
} catch {
  // In a folder that cannot be written to, every run goes through Node.
}

const args = [...RUN, join(dirname(script), CLI), ...process.argv.slice(2)];
const child = spawn(deno, args, { stdio: "inherit" });
// Ctrl-C reaches the child from the terminal, and a second copy would cut its tidying up short.
process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
