/** Starts a script on a pseudo-terminal, and prints how long its prompt or its answer took to show. */
import { Home, Terminal } from "../support/terminal.ts";

const command = [Deno.execPath(), "run", "-A"];
{
  using home = new Home();
  const started = performance.now();
  await using terminal = new Terminal(home, Deno.args, { command });
  await terminal.shows(/a2a>|nine/);
  console.error(`took ${performance.now() - started}`);
}
