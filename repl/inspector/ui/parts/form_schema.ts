/** Finds a JSON Schema form in a data part, and writes the answer to it. */

type JsonObject = Record<string, unknown>;

/** Where agents put the schema and its starting values, if the data is not the schema itself. */
const SCHEMA_KEYS = ["form", "schema", "requestedSchema", "json_schema"];
const VALUE_KEYS = ["form_data", "formData"];
const MAX_FIELDS = 100;
const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/** One field of a form. `json` is for a value that has no control of its own, such as a list. */
export interface FormField {
  name: string;
  label: string;
  description?: string;
  control: "text" | "number" | "integer" | "boolean" | "choice" | "json";
  format?: string;
  choices: unknown[];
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
  const data = objectOf(parse(json));
  const schema = [data, ...SCHEMA_KEYS.map((key) => objectOf(data[key]))]
    .find(({ type, properties }) => type === "object" && properties);
  const properties = Object.entries(objectOf(schema?.properties));
  if (!schema || properties.length === 0 || properties.length > MAX_FIELDS) return undefined;
  const values = objectOf(VALUE_KEYS.map((key) => data[key]).find(Boolean));
  const fields = properties.map(([name, given]): FormField => {
    const property = objectOf(given);
    return {
      name,
      label: textOf(property.title) ?? name,
      description: textOf(property.description),
      control: controlOf(property),
      format: textOf(property.format),
      choices: Array.isArray(property.enum) ? property.enum : [],
      required: Array.isArray(schema.required) && schema.required.includes(name),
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
  const members = fields.flatMap(({ name, label, control, choices }, index) => {
    const text = entered[index] ?? "";
    if (control !== "boolean" && text === "") return [];
    const json = {
      text: JSON.stringify(text),
      boolean: String(text !== ""),
      choice: JSON.stringify(choices[Number(text)]),
      number: JSON_NUMBER.test(text) ? text : String(Number(text)),
      integer: JSON_NUMBER.test(text) ? text : String(Number(text)),
      json: text,
    }[control];
    if (parse(json) === undefined) throw new Error(`Cannot send "${label}": it is not valid JSON`);
    return `${JSON.stringify(name)}:${json}`;
  });
  return `{${members.join(",")}}`;
}

function controlOf({ type = "string", enum: choices }: JsonObject): FormField["control"] {
  if (Array.isArray(choices)) return "choice";
  const name = [type].flat().find((each) => each !== "null");
  if (name === "number" || name === "integer" || name === "boolean") return name;
  return name === "string" ? "text" : "json";
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function objectOf(value: unknown): JsonObject {
  return typeof value === "object" && value !== null ? value as JsonObject : {};
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}
