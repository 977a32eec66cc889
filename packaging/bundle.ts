/**
 * Bundles the command and the library, with their packages, into one flat folder. What loads lazily
 * here is an entry of its own there, so a command still loads only what it needs.
 */
import { cpSync, globSync } from "node:fs";
import { dirname, join, posix } from "node:path";

const SOURCES = "{lib,repl,conformance}";
/** A module that is named by a string outside an import statement, as for `import.meta.resolve`. */
const LAZY_MODULE = /(?<!from |import |import\()"(\.\.?\/[^"\n]*\.ts)"/g;
/**
 * Bundled CommonJS packages still require Node's own modules. `createRequire` would serve, but it
 * would load all of Node's module system at every start.
 */
const REQUIRE = "const require = (name) => process.getBuiltinModule(name);";

/** The files that only the command loads, and never the library. */
const FRONT_END =
  /^(cli\.ts|repl\/|conformance\/commands\/|lib\/(args|terminal|settings|commands)\/)/;

/** Runs Deno in a folder, and gives its output. */
export function deno(cwd: string, ...args: string[]): string {
  const options = { cwd, args, stderr: "inherit" } as const;
  const { success, stdout } = new Deno.Command(Deno.execPath(), options).outputSync();
  if (!success) throw new Error(`deno ${args[0]} failed`);
  return new TextDecoder().decode(stdout);
}

/** `lib/commands/send.ts` as `lib.commands.send`. */
function flatName(path: string): string {
  return path.replace(/\.ts$/, "").replaceAll("/", ".");
}

/**
 * A module that nearly always is loaded anyway when `importers` load a lazy one. The bundler makes
 * a file for each set of entries that share code. If the entries all import this, its code stays in
 * a few files instead of seventy, and a command starts 5 ms sooner.
 */
function commonCode(importers: string[]): string {
  const isCommand = importers.every((path) => FRONT_END.test(path));
  return isCommand ? "lib/commands/send.ts" : "lib/client/connect.ts";
}

/** Bundles the project at `root` into the folder `out`. `work` is an empty folder to build in. */
export function bundleProject(root: string, work: string, out: string): void {
  for (const path of globSync([SOURCES, "{cli,mod}.ts", "deno.{json,lock}"], { cwd: root })) {
    cpSync(join(root, path), join(work, path), { recursive: true });
  }
  const lazy: { module: string; importer: string; isWorker: boolean }[] = [];
  for (const path of globSync(["cli.ts", `${SOURCES}/**/*.ts`], { cwd: work })) {
    const target = (relative: string): string => posix.join(dirname(path), relative);
    const text = Deno.readTextFileSync(join(work, path))
      .replace(LAZY_MODULE, (_, relative, place, code) => {
        const isWorker = code.endsWith("new Worker(import.meta.resolve(", place);
        lazy.push({ module: target(relative), importer: path, isWorker });
        return `"./${flatName(target(relative))}.js"`;
      });
    Deno.writeTextFileSync(join(work, path), text);
  }
  // The bundler puts an entry's output where the entry is, so each gets a stand-in at the top.
  const standIns = [...Map.groupBy(lazy, ({ module }) => module)].map(([path, uses]) => {
    const standIn = `${flatName(path)}.ts`;
    // A worker shares no loaded code with the thread that starts it.
    const common = uses[0].isWorker
      ? ""
      : `import "./${commonCode(uses.map(({ importer }) => importer))}";`;
    Deno.writeTextFileSync(join(work, standIn), `${common} export * from "./${path}";`);
    return standIn;
  });
  const flags = ["--quiet", "--lock=deno.lock", "--code-splitting", "--minify", "--keep-names"];
  deno(work, "bundle", ...flags, `--outdir=${out}`, "cli.ts", "mod.ts", ...standIns);
  for (const path of globSync(join(out, "*.js"))) {
    const text = Deno.readTextFileSync(path);
    if (text.includes("Dynamic require of")) Deno.writeTextFileSync(path, `${REQUIRE}\n${text}`);
  }
}
