import { stdout } from "./terminal.ts";

/** What `-o` asks for. */
export type OutputFormat = "text" | "json" | "yaml";

/** Options for {@linkcode printData}. */
export interface DataOptions {
  /** Whether the value is one of a series: a line of JSON Lines, or one YAML document of several. */
  series?: boolean;
}

/** Prints a value as YAML if that is the format, and otherwise as JSON. */
export async function printData(
  value: unknown,
  format: OutputFormat,
  { series }: DataOptions = {},
): Promise<void> {
  const json = JSON.stringify(value, null, series ? 0 : 2) ?? "null";
  if (format !== "yaml") return stdout.text(`${json}\n`);
  const { stringify }: typeof import("../deps/yaml.ts") = await import(
    import.meta.resolve("../deps/yaml.ts")
  );
  // Quoting as YAML 1.1 needs keeps `no` and `1:30` text for older readers too.
  stdout.text((series ? "---\n" : "") + stringify(JSON.parse(json), { compat: "yaml-1.1" }));
}
