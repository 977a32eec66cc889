/** Other A2A tools' spellings, which work as typed. docs/other-tools.md lists them. */

/** Commands, each with the words that replace it. The longest match wins. */
export const COMMAND_ALIASES: Readonly<Record<string, string>> = {
  // The A2A debugger
  "agent-card": "card get",
  "config list": "config show",
  "interactive": "chat",
  "tasks": "task",
  "tasks submit": "send",
  "tasks submit-streaming": "send --stream",
  "version": "--version",
  // a2acli
  "get-card": "card get --output=json",
  "get-task": "task get --output=json",
  "list": "agent list",
  "send-message": "send",
  // The official A2A CLI
  "discover": "card get",
};

/** Other tools' flags, each with a2ash's. A command's own flag wins over an alias of that name. */
export const FLAG_ALIASES: Readonly<Record<string, string>> = {
  // The A2A debugger
  "--history-length": "--history",
  "--server-url": "--agent-card",
  "--token": "--bearer",
  "-b": "--background",
  // a2acli
  "--agent": "--agent-card",
  "--return-immediately": "--async",
  "--spire-jwt-audiences": "--spire-jwt-audience",
  // The official A2A CLI
  "--context": "--context-id",
  "--data": "--data-part",
  "--file": "--file-part",
  "--immediate": "--async",
  "--no-wait": "--async",
  "--status": "--state",
  "--task": "--task-id",
  "--text": "--text-part",
  "--verbose": "--debug",
  "--watch": "--wait",
  "--with-artifacts": "--include-artifacts",
  "-v": "--version",
};
