#!/usr/bin/env -S deno run -A -q
/** The `a2ash` command. */
import project from "./deno.json" with { type: "json" };
import { type Entry, runProgram } from "./lib/commands/runtime/program.ts";

const at = (path: string): string => import.meta.resolve(path);

const commands: Record<string, Entry> = {
  "inspect": ["Debug agents in a browser", at("./repl/commands/inspect.ts")],
  "chat": ["Talk to an agent, a message a line", at("./repl/commands/chat.ts")],
  "send": ["Send a message and print the answer", at("./lib/commands/send.ts")],
  "task": ["Read, list, follow or cancel tasks", at("./lib/commands/task.ts")],
  "listen": ["Receive push notifications", at("./lib/commands/listen.ts")],
  "eval": ["Run a line of TypeScript with the REPL's scope", at("./repl/commands/eval.ts")],
  "run": ["Run a TypeScript file with the REPL's scope", at("./repl/commands/run.ts")],
  "connect": ["Diagnose each step of reaching an agent", at("./lib/commands/connect.ts")],
  "card": ["Show or validate an agent card", at("./lib/commands/card.ts")],
  "tap": ["Watch the calls that others make to an agent", at("./conformance/commands/tap.ts")],
  "mock": ["Run a scripted agent from a mock file or a HAR", at("./conformance/commands/mock.ts")],
  "init": ["Write a starter scenario from the card's skills", at("./conformance/commands/init.ts")],
  "test": ["Run your YAML scenarios", at("./conformance/commands/test.ts")],
  "conformance": [
    "Test an agent against the A2A specification",
    at("./conformance/commands/conformance.ts"),
  ],
  "diff": ["Compare two agents, or two cards", at("./conformance/commands/diff.ts")],
  "auth": ["Check credentials, log in or log out", at("./lib/commands/auth.ts")],
  "agent": ["Manage saved agents", at("./lib/commands/agent.ts")],
  "config": ["Show or change settings", at("./lib/commands/config.ts")],
  "demo-server": ["Run the demo agent", at("./lib/commands/demo_server.ts")],
  "completion": ["Print the completion script for a shell", at("./lib/commands/completion.ts")],
};

const root: Entry = [
  "A shell and test runner for agents that speak A2A",
  at("./repl/commands/repl.ts"),
];

// Exiting ends whatever the user's code has left open, and spares the runtime's slow teardown.
Deno.exit(await runProgram({ version: project.version, root, commands }, Deno.args));
