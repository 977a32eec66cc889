/**
 * Builds the npm package as `a2ash-VERSION.tgz`, in `dist` or in the folder given. It is a bundle
 * that depends only on Deno, so it runs the same wherever npm puts it and whatever project is there.
 */
import { execFileSync } from "node:child_process";
import { cpSync, globSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import ts from "npm:typescript@6.0.3";
import config from "../deno.json" with { type: "json" };
import { bundle, SCRIPT_NAMES } from "../repl/inspector/server/scripts.ts";
import { bundleProject } from "./bundle.ts";
import { thirdPartyLicenses } from "./licenses.ts";

const root = resolve(import.meta.dirname!, "..");
const destination = resolve(Deno.args[0] ?? join(root, "dist"));
const temporary = await Deno.makeTempDir({ prefix: "a2ash-pack-" });
const [work, stage] = [join(temporary, "work"), join(temporary, "package")];

function emit(path: string, text: string): void {
  Deno.mkdirSync(dirname(join(stage, path)), { recursive: true });
  Deno.writeTextFileSync(join(stage, path), text);
}

/** Writes the declarations of a module, and of every module that they name. */
function emitTypes(entry: string): void {
  const paths = new Set([entry]);
  for (const path of paths) {
    const { outputText } = ts.transpileDeclaration(Deno.readTextFileSync(join(root, path)), {});
    const relinked = outputText.replace(/(?<=(?:from |import\()")(\.[^"]*)\.ts/g, (other, stem) => {
      paths.add(join(dirname(path), other));
      return `${stem}.js`;
    });
    emit(join("types", path.replace(/ts$/, "d.ts")), relinked);
  }
}

try {
  bundleProject(root, work, join(stage, "code"));
  for (const name of SCRIPT_NAMES) emit(`code/inspector.${name}.js`, await bundle(name));
  emitTypes("mod.ts");
  emit("THIRD_PARTY_LICENSES.md", thirdPartyLicenses(work));
  for (const path of globSync(["{README,CHANGELOG,SKILL}.md", "LICENSE", "docs"], { cwd: root })) {
    cpSync(join(root, path), join(stage, path), { recursive: true });
  }
  cpSync(join(root, "packaging/npm"), join(stage, "bin"), { recursive: true });
  const manifest = {
    name: "a2ash",
    version: config.version,
    description: "A shell and test runner for agents that speak A2A",
    license: config.license,
    type: "module",
    bin: { a2ash: "bin/a2ash.mjs" },
    exports: { ".": { types: "./types/mod.d.ts", default: "./code/mod.js" } },
    dependencies: { deno: Deno.version.deno },
  };
  emit("package.json", JSON.stringify(manifest, null, 2));
  Deno.mkdirSync(destination, { recursive: true });
  execFileSync("npm", ["pack", "--silent", "--pack-destination", destination], { cwd: stage });
  console.log(join(destination, `a2ash-${config.version}.tgz`));
} finally {
  await Deno.remove(temporary, { recursive: true });
}
