/** The texts that a card's signature may have been made over. Signers disagree, so there are three. */
import { MODELS } from "../protocol/dialect.ts";
import { formatPath, isObject, type Path } from "../protocol/json.ts";
import type { Shape } from "../protocol/model.ts";
import type { JsonObject } from "../protocol/types.ts";

/** A card as one kind of signer writes it down. */
export interface SignedForm {
  /**
   * `specification` is A2A §8.4.1. `sdk` is what the JavaScript and Python SDKs sign: only the
   * fields of 1.0, with nothing empty. `as-written` leaves the card as it is.
   */
  name: "specification" | "sdk" | "as-written";
  text: string;
  /** The paths of what the card says but this form leaves out, and a signature so does not cover. */
  unsigned: string[];
}

/** The forms of a card, without its signatures. Only a 1.0 card has the SDKs' form. */
export function signedForms({ signatures: _, ...card }: JsonObject): SignedForm[] {
  const shape = MODELS["1.0"]("AgentCard");
  const forms: SignedForm[] = [
    { name: "specification", text: canonical(withoutDefaults(card, shape, [])), unsigned: [] },
    { name: "as-written", text: canonical(card), unsigned: [] },
  ];
  if (!card.supportedInterfaces) return forms;
  const unsigned: string[] = [];
  const known = withoutDefaults(card, shape, [], unsigned);
  // A requirement that names no scope is all empty lists, yet it says something.
  for (const key of ["securityRequirements", "securitySchemes"]) {
    for (const [name, item] of Object.entries(card[key] ?? {})) {
      if (withoutEmpties(item) !== undefined) continue;
      unsigned.push(formatPath([key, Array.isArray(card[key]) ? Number(name) : name]));
    }
  }
  return [...forms, { name: "sdk", text: canonical(withoutEmpties(known) ?? {}), unsigned }];
}

/** RFC 8785: JSON as JavaScript writes it, with keys in the order of their UTF-16 code units. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${
    Object.keys(value).sort().map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)
  }}`;
}

/** Unknown members are kept, unless there is a list of `dropped` paths to add them to. */
function withoutDefaults(value: unknown, shape: Shape, path: Path, dropped?: string[]): unknown {
  const inner = (key: string | number, item: unknown, of: Shape): unknown =>
    withoutDefaults(item, of, [...path, key], dropped);
  if (shape.kind === "list" && Array.isArray(value)) {
    return value.map((item, index) => inner(index, item, shape.of));
  }
  if (!isObject(value)) return value;
  const entries = Object.entries(value);
  if (shape.kind === "map") {
    return Object.fromEntries(entries.map(([key, item]) => [key, inner(key, item, shape.of)]));
  }
  if (shape.kind !== "message") return value;
  return Object.fromEntries(entries.flatMap(([key, item]) => {
    const field = shape.fields.get(key);
    if (item === null || (field && !field.presence && isDefault(item, field.shape))) return [];
    if (field) return [[key, inner(key, item, field.shape)]];
    dropped?.push(formatPath([...path, key]));
    return dropped ? [] : [[key, item]];
  }));
}

function isDefault(value: unknown, { kind }: Shape): boolean {
  return kind === "list" || kind === "map" ? Object.keys(value ?? {}).length === 0 : !value;
}

function withoutEmpties(value: unknown): unknown {
  if (value === null || value === "") return undefined;
  if (typeof value !== "object") return value;
  const kept = Object.entries(value).map(([key, item]) => [key, withoutEmpties(item)] as const)
    .filter(([, item]) => item !== undefined);
  if (kept.length === 0) return undefined;
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}
