/** Where files are kept. Every command loads this module, so it avoids the slow `node:path`. */

/** The user's home folder, from the environment, since asking the system needs `--allow-sys`. */
export function homeFolder(): string {
  // With "" as the fallback, files in the working folder would be trusted as the user's settings.
  return Deno.env.get("HOME") || Deno.env.get("USERPROFILE") || "/";
}

/** The path of a file among a2ash's settings. */
export function configPath(name: string): string {
  return `${Deno.env.get("XDG_CONFIG_HOME") || `${homeFolder()}/.config`}/a2ash/${name}`;
}

/** The path of a file that a2ash keeps for itself, such as the REPL's history. */
export function statePath(name: string): string {
  return `${Deno.env.get("XDG_STATE_HOME") || `${homeFolder()}/.local/state`}/a2ash/${name}`;
}

/** The path of the file of logins. */
export function loginsPath(): string {
  return statePath("logins.json");
}
