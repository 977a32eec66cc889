#!/usr/bin/env node
/** The npm package's `a2ash` command. It runs the command line on the Deno that npm installed. */
import { spawn } from "node:child_process";
import { constants } from "node:os";
import process from "node:process";
import { fileURLToPath } from "node:url";
import installer from "deno/install_api.cjs";

// This finds the program even where npm was told not to run install scripts.
const deno = installer.runInstall();
const cli = fileURLToPath(new URL("cli.js", import.meta.url));
const child = spawn(deno, ["run", "-A", "--no-lock", cli, ...process.argv.slice(2)], {
  stdio: "inherit",
});
// Ctrl-C reaches the child from the terminal, and a second copy would cut its tidying up short.
process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
