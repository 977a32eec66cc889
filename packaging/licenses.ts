/** The licences of the packages that the bundle holds, which must be shipped with it. */
import { globSync } from "node:fs";
import { join } from "node:path";
import { deno } from "./bundle.ts";

/** What `deno info --json` says of a module's packages. */
interface ModuleInfo {
  modules: { npmPackage?: string }[];
  npmPackages: Record<string, { dependencies: string[]; localPath: string }>;
}

/** The licence of each package that `lib/deps` names, and of each that those depend on. */
export function thirdPartyLicenses(project: string): string {
  const imports = globSync("lib/deps/*.ts", { cwd: project }).map((it) => `import "./${it}";`);
  Deno.writeTextFileSync(join(project, "all_deps.ts"), imports.join("\n"));
  const { modules, npmPackages }: ModuleInfo = JSON.parse(
    deno(project, "info", "--quiet", "--json", "--lock=deno.lock", "all_deps.ts"),
  );
  const used = new Set(modules.flatMap(({ npmPackage }) => npmPackage ?? []));
  // A set's iterator also visits what is added on the way.
  for (const id of used) for (const other of npmPackages[id].dependencies) used.add(other);
  const folders = new Set([...used].sort().map((id) => npmPackages[id].localPath));
  return [...folders].map((cwd) => {
    const read = (name: string): string => Deno.readTextFileSync(join(cwd, name));
    const { name, version, license } = JSON.parse(read("package.json"));
    const files = Deno.readDirSync(cwd).filter((it) => /^(licen[cs]e|notice)/i.test(it.name));
    return [`# ${name} ${version} (${license})`, ...files.map((it) => read(it.name))].join("\n\n");
  }).join("\n\n");
}
