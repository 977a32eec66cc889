/** The texts that a card's signature may have been made over. Signers disagree, so there are three. */
import { MODELS } from "../protocol/model/dialect.ts";
import { formatPath, isObject, members, type Path } from "../protocol/json.ts";
import { isNumeric } from "../protocol/large_integer.ts";
import type { Shape } from "../protocol/model/shape.ts";
import type { JsonObject } from "../protocol/types.ts";

/** A card as one kind of signer writes it down. */
export interface SignedForm {
  /**
   * `specification` is A2A §8.4.1. `sdk` is what the JavaScript and Python SDKs sign: no
   * unknown fields, and nothing empty. `as-written` leaves the card as it is.
   */
  name: "specification" | "sdk" | "as-written";
  text: string;
  /** The paths of the card's members that this form leaves out, which its signature does not cover. */
  unsigned: string[];
}

/** The forms of a card, without its signatures. */
export function signedForms({ signatures: _, ...card }: JsonObject): SignedForm[] {
  const shape = MODELS["1.0"]("AgentCard");
  const forms: SignedForm[] = [
    { name: "specification", text: canonical(withoutDefaults(card, shape, [])), unsigned: [] },
    { name: "as-written", text: canonical(card), unsigned: [] },
  ];
  const unsigned: string[] = [];
  const legacy = !card.supportedInterfaces;
  const known = legacy ? withoutLegacyDefaults(card) : withoutDefaults(card, shape, [], unsigned);
  // A security requirement with no scopes holds only empty lists, but still requires its scheme.
  for (const key of [legacy ? "security" : "securityRequirements", "securitySchemes"]) {
    for (const [name, item] of Object.entries(card[key] ?? {})) {
      if (withoutEmpties(item) !== undefined) continue;
      unsigned.push(formatPath([key, Array.isArray(card[key]) ? Number(name) : name]));
    }
  }
  const text = canonical(withoutEmpties(known) ?? {});
  return [...forms, { name: "sdk", text: legacy ? asAscii(text) : text, unsigned }];
}

/** The form of the Python SDK, the only 0.3 SDK that signs: no default values, and only ASCII. */
function withoutLegacyDefaults(card: JsonObject): JsonObject {
  const schemes = Object.entries(members(card.securitySchemes))
    .map(([name, scheme]) => [name, { ...members(scheme), type: null }]);
  return {
    ...card,
    ...card.preferredTransport === "JSONRPC" && { preferredTransport: null },
    ...card.protocolVersion === "0.3.0" && { protocolVersion: null },
    securitySchemes: Object.fromEntries(schemes),
  };
}

function asAscii(text: string): string {
  return text.replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** RFC 8785: JSON as JavaScript writes it, with keys in the order of their UTF-16 code units. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  // RFC 8785 writes every number as a double.
  if (!isObject(value)) return JSON.stringify(isNumeric(value) ? Number(value) : value);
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
  if (!isObject(value) && !Array.isArray(value)) return value;
  const kept = Object.entries(value).map(([key, item]) => [key, withoutEmpties(item)] as const)
    .filter(([, item]) => item !== undefined);
  if (kept.length === 0) return undefined;
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}
