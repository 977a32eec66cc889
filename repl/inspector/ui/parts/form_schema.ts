/** Finds a JSON Schema form in a data part, and writes the answer to it. */
import { elements, members, parseJson } from "../../../../lib/protocol/json.ts";
import type { JsonObject } from "../../../../lib/protocol/types.ts";

/** Where agents put the schema and its starting values, if the data is not the schema itself. */
const SCHEMA_KEYS = ["form", "schema", "requestedSchema", "json_schema"];
const VALUE_KEYS = ["form_data", "formData"];
const MAX_FIELDS = 100;
/** How many references and wrappers are followed to find a field's type. They may form a loop. */
const MAX_HOPS = 8;

/** One field of a form. `json` is for a value that has no control of its own, such as a list. */
export interface FormField {
  name: string;
  label: string;
  description?: string;
  control: "text" | "number" | "integer" | "boolean" | "choice" | "json";
  format?: string;
  choices: { value: unknown; label?: string }[];
  required: boolean;
  initial: unknown;
}

/** A form that an agent wants filled in. */
export interface Form {
  title?: string;
  fields: FormField[];
}

/** The form that a data part's JSON describes, if it describes one. */
export function formIn(json: string): Form | undefined {
  const data = members(parseJson(json));
  const schema = [data, ...SCHEMA_KEYS.map((key) => members(data[key]))]
    .find(({ type, properties }) => type === "object" && properties);
  const properties = Object.entries(members(schema?.properties));
  if (!schema || properties.length === 0 || properties.length > MAX_FIELDS) return undefined;
  const values = members(VALUE_KEYS.map((key) => data[key]).find(Boolean));
  const fields = properties.map(([name, given]): FormField => {
    const property = unwrapped(members(given), schema);
    const choices = choicesOf(property);
    return {
      name,
      label: textOf(members(given).title) ?? name,
      description: textOf(property.description),
      control: choices.length > 0 ? "choice" : controlOf(property),
      format: textOf(property.format),
      choices,
      required: elements(schema.required).includes(name),
      initial: Object.hasOwn(values, name) ? values[name] : property.default,
    };
  });
  return { title: textOf(data.instructions) ?? textOf(schema.title), fields };
}

/**
 * The JSON for what was entered, which is given by each field's index. It is put together as text,
 * so that a long number keeps its digits.
 *
 * @throws {Error} If a field does not hold what it should.
 */
export function answerTo({ fields }: Form, entered: Record<string, string>): string {
  const pairs = fields.flatMap(({ name, label, control, choices }, index) => {
    const text = entered[index] ?? "";
    if (control !== "boolean" && text === "") return [];
    // A browser takes `007` and `.5` as numbers, and JSON does not.
    const number = text.replace(/^(-?)0*(?=\d)/, "$1").replace(/^-?(?=\.)/, "$&0");
    const json = {
      text: JSON.stringify(text),
      boolean: String(text !== ""),
      choice: JSON.stringify(choices[Number(text)]?.value),
      number,
      integer: number,
      json: text,
    }[control];
    if (parseJson(json) === undefined) {
      throw new Error(`Cannot send "${label}": it is not valid JSON`);
    }
    return `${JSON.stringify(name)}:${json}`;
  });
  return `{${pairs.join(",")}}`;
}

/**
 * A property with its type spelled out. Pydantic and Zod write an enum as a `$ref`, and an optional
 * value as `anyOf` that value and null.
 */
function unwrapped(property: JsonObject, root: JsonObject, hops = MAX_HOPS): JsonObject {
  const { $ref, anyOf: _any, oneOf: _one, allOf: _all, ...own } = property;
  const options = optionsOf(property);
  const inner = typeof $ref === "string" && $ref.startsWith("#/")
    ? $ref.split("/").slice(1).reduce<unknown>((node, key) => members(node)[key], root)
    : options.length === 1 && options[0];
  return inner && hops > 0 ? { ...unwrapped(members(inner), root, hops - 1), ...own } : property;
}

/** The schemas that a property combines, apart from that of null. */
function optionsOf({ anyOf, oneOf, allOf }: JsonObject): JsonObject[] {
  return elements(anyOf ?? oneOf ?? allOf).map(members).filter(({ type }) => type !== "null");
}

function choicesOf(property: JsonObject): FormField["choices"] {
  if (Array.isArray(property.enum)) return property.enum.map((value) => ({ value }));
  const options = "const" in property ? [{ const: property.const }] : optionsOf(property);
  if (!options.every((option) => "const" in option)) return [];
  return options.map((it: JsonObject) => ({ value: it.const, label: textOf(it.title) }));
}

function controlOf(property: JsonObject): FormField["control"] {
  const isPlain = !property.$ref && optionsOf(property).length === 0;
  const { type = isPlain ? "string" : undefined } = property;
  const name = [type].flat().find((each) => each !== "null");
  if (name === "number" || name === "integer" || name === "boolean") return name;
  return name === "string" ? "text" : "json";
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}
