/** The page's scripts. No built file is kept: they are bundled when they are first needed. */
import { A2ashError } from "../../../lib/protocol/error.ts";

/** Each script's entry, below the `ui` folder. */
const ENTRIES = { app: "main.tsx", editor: "editor/codemirror.ts" } as const;
type ScriptName = keyof typeof ENTRIES;

/** The names of the page's scripts. */
export const SCRIPT_NAMES = Object.keys(ENTRIES) as readonly ScriptName[];

const UI = new URL("../ui/", import.meta.url);
const scripts = new Map<ScriptName, Promise<string>>();

/**
 * One of the page's scripts. The npm package has them ready made.
 *
 * @throws {A2ashError} If it cannot be bundled.
 */
export function script(name: ScriptName): Promise<string> {
  if (!scripts.has(name)) {
    const isPackaged = import.meta.url.endsWith(".js");
    const made = isPackaged
      ? Deno.readTextFile(new URL(`inspector.${name}.js`, import.meta.url))
      : bundle(name);
    scripts.set(name, made);
    made.catch(() => scripts.delete(name));
  }
  return scripts.get(name)!;
}

/** Bundles a script from its source. */
export async function bundle(name: ScriptName): Promise<string> {
  const entry = new URL(ENTRIES[name], UI);
  const flags = ["--quiet", "--no-config", "--no-lock", "--platform=browser", "--minify"];
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", ...flags, ...entry.host ? [`--allow-import=${entry.host}`] : [], entry.href],
    // A package.json in the user's folder must not decide how packages are resolved.
    env: { NO_COLOR: "1", DENO_NO_PACKAGE_JSON: "1" },
  }).output();
  const text = new TextDecoder().decode(success ? stdout : stderr);
  if (success) return text;
  throw new A2ashError("usage", `Cannot build the inspector's page: ${text.trim()}`, {
    hint: "the first start downloads packages, so it needs to reach npm",
  });
}
