/**
 * Builds the npm package as `a2ash-VERSION.tgz`, in `dist` or in the folder given. Each module is
 * transpiled on its own, so that what loads lazily here loads lazily there.
 */
import { execFileSync } from "node:child_process";
import { cpSync, globSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
// Kept out of the lockfile, where it would become a peer of valibot that every user downloads.
import ts from "npm:typescript@6.0.3";
import config from "../deno.json" with { type: "json" };

const root = resolve(import.meta.dirname!, "..");
const destination = resolve(Deno.args[0] ?? join(root, "dist"));
const stage = await Deno.makeTempDir({ prefix: "a2ash-pack-" });
const dependencies: Record<string, string> = { deno: Deno.version.deno };

/** A module's text, with its imports pointing at the files and packages beside it in npm. */
function relinked(text: string): string {
  return text
    .replace(/(?<=["`]\.\.?\/[^"`\n]*)\.ts(?=["`])/g, ".js")
    .replace(/(?<=(?:from|import) ")npm:(@?[^@"]+)@([^/"]+)/g, (_, name, version) => {
      dependencies[name] = version;
      return name;
    }).replace(/^\/\/ @ts-types=.*\n/gm, "");
}

function emit(path: string, text: string): void {
  Deno.mkdirSync(dirname(join(stage, path)), { recursive: true });
  Deno.writeTextFileSync(join(stage, path), text);
}

try {
  const compilerOptions = { target: ts.ScriptTarget.ESNext, verbatimModuleSyntax: true };
  for (const path of globSync(["{cli,mod}.ts", "{lib,repl,conformance}/**/*.ts"], { cwd: root })) {
    const source = relinked(Deno.readTextFileSync(join(root, path)));
    emit(path.replace(/ts$/, "js"), ts.transpileModule(source, { compilerOptions }).outputText);
    emit(path.replace(/ts$/, "d.ts"), ts.transpileDeclaration(source, {}).outputText);
  }
  const assets = [
    "{README,CHANGELOG,SKILL}.md",
    "LICENSE",
    "{lib,conformance}/**/*.{yaml,json,css,js}",
  ];
  for (const path of globSync(assets, { cwd: root })) cpSync(join(root, path), join(stage, path));
  cpSync(join(root, "packaging/bin.mjs"), join(stage, "bin.mjs"));
  const manifest = {
    name: "a2ash",
    version: config.version,
    description: "A shell and test runner for agents that speak A2A",
    license: config.license,
    type: "module",
    bin: { a2ash: "bin.mjs" },
    exports: { ".": { types: "./mod.d.ts", default: "./mod.js" } },
    dependencies,
  };
  emit("package.json", JSON.stringify(manifest, null, 2));
  emit("deno.json", JSON.stringify({ version: config.version }));
  Deno.mkdirSync(destination, { recursive: true });
  execFileSync("npm", ["pack", "--silent", "--pack-destination", destination], { cwd: stage });
  console.log(join(destination, `a2ash-${config.version}.tgz`));
} finally {
  await Deno.remove(stage, { recursive: true });
}
