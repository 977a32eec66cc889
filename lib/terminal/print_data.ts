import { parseJson, stringifyJson } from "../protocol/json.ts";
import { stdout } from "./channels.ts";

/** What `-o` asks for. */
export type OutputFormat = "text" | "json" | "jsonl" | "yaml";

/** Prints a value as YAML if that is the format, and otherwise as JSON: on one line for `jsonl`. */
export async function printData(
  value: unknown,
  format: OutputFormat,
): Promise<void> {
  const json = maskedJson(value, format === "jsonl" ? 0 : 2);
  stdout.text(format === "yaml" ? (await yamlWriter())(json) : `${json}\n`);
}

/** Prints values as lines of JSON Lines or, if that is the format, as YAML documents. */
export async function printSeries(values: unknown[], format: OutputFormat): Promise<void> {
  const toYaml = format === "yaml" && await yamlWriter();
  const lines = values.map((value) => maskedJson(value, 0));
  stdout.text(lines.map((json) => toYaml ? `---\n${toYaml(json)}` : `${json}\n`).join(""));
}

/** Masks before YAML is written, in which `[masked]` would otherwise be a list. */
function maskedJson(value: unknown, indent: number): string {
  return stdout.secrets.maskSeries(stringifyJson(value, indent) ?? "null");
}

async function yamlWriter(): Promise<(json: string) => string> {
  const { yamlText }: typeof import("./yaml_text.ts") = await import(
    import.meta.resolve("./yaml_text.ts")
  );
  return (json) => yamlText(parseJson(json));
}
