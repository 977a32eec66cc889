import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join, relative } from "node:path";

const ROOT = join(import.meta.dirname!, "..");
const LIBRARY = [
  "deps",
  "protocol",
  "store",
  "checks",
  "programs",
  "net",
  "wire",
  "auth",
  "client",
  "server",
  "view",
  "args",
  "terminal",
  "settings",
  "commands",
];
/** Each part may import only itself and those before it. */
const LAYERS = [
  ...LIBRARY.map((name) => `lib/${name}/`),
  "conformance/",
  "mod.ts",
  "repl/",
  "cli.ts",
];
const layerOf = (path: string) => LAYERS.findIndex((layer) => path.startsWith(layer));

const sources = globSync(["{cli,mod}.ts", "{lib,repl,conformance}/**/*.{ts,tsx}"], { cwd: ROOT })
  .map((path) => ({
    path,
    code: Deno.readTextFileSync(join(ROOT, path)).replace(/\/\*\*[^]*?\*\//g, ""),
  }));
const offenders = (pattern: RegExp, allowed: RegExp) =>
  sources.filter(({ path, code }) => pattern.test(code) && !allowed.test(path)).map(({ path }) =>
    path
  );

Deno.test("imports point one way", () => {
  const imports = sources.flatMap(({ path, code }) =>
    [...code.matchAll(/"(\.\.?\/[^"]+\.tsx?)"/g)].map((
      [, to],
    ) => [path, relative(ROOT, join(ROOT, path, "..", to))])
  );
  assert.ok(imports.length > sources.length);
  assert.deepEqual(
    imports.filter(([from, to]) => layerOf(to) < 0 || layerOf(to) > layerOf(from)),
    [],
  );
});

Deno.test("packages are named in lib/deps alone", () => {
  assert.deepEqual(offenders(/(from|import) "npm:/, /^lib\/deps\//), []);
});

Deno.test("no import() of a heavy module is literal, since without a lockfile Deno would resolve it at start-up", () => {
  assert.deepEqual(
    offenders(/(await|return|=>|=) import\("/, /^lib\/wire\/http\/transport\.ts$/),
    [],
  );
});

Deno.test("only the front ends print, read the arguments or exit", () => {
  const frontEnds = /^(cli\.ts|repl\/|lib\/(terminal|commands)\/|conformance\/commands\/)/;
  assert.deepEqual(offenders(/console\.\w+\(|Deno\.(args|exit|stdout|stderr)/, frontEnds), []);
  assert.deepEqual(offenders(/"[./]+(lib\/)?terminal\/\w+\.ts"/, frontEnds), []);
});

Deno.test("connections are opened by the network alone", () => {
  const opening =
    /(?<![.\w]|async |^ {2})fetch\(|Deno\.connect|createConnection\(|^import \{.*\/dial\.ts"/m;
  // A diagnosis takes the steps of dialling one at a time, on a socket from the network.
  assert.deepEqual(
    offenders(opening, /^lib\/(net\/|client\/diagnosis\/host)|^repl\/inspector\/ui\//),
    [],
  );
});
