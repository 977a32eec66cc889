/** YAML or JSON text as values that remember where they were written. */

import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
  visit,
} from "../../lib/deps/yaml.ts";
import { messageOf } from "../../lib/protocol/error.ts";
import { MAX_DEPTH, type Path } from "../../lib/protocol/json.ts";
import type { SourcePosition } from "../results.ts";
import type { Complain } from "./mistake.ts";

/** How many values a document may hold once its aliases are expanded. */
const MAX_VALUES = 4_000_000;

/** Keys under which an unquoted `1.0` or `true` means the text as it was typed. */
const TEXT_KEYS = new Set(["send", "id", "name", "text", "headers", "tags", "task_id", "token"]);
/** Keys under which values are the user's JSON, and so keep their types. */
const JSON_KEYS = new Set(["body", "data", "params", "metadata", "variables", "match", "provides"]);

/** The address of a value in a file. */
export interface Place {
  /** The path of the file, as it was given. */
  file: string;
  /** The address of something inside the value. */
  at(...path: Path): Place;
  /** Where the value, or its key, is written. A value that is not there gives its nearest parent. */
  position(part?: "key"): SourcePosition;
}

/** One document of a file. */
export interface SourceDocument {
  value: unknown;
  place: Place;
}

/** Parses every document of a file. Those that are empty or have a syntax error are left out. */
export function parseSource(file: string, text: string, complain: Complain): SourceDocument[] {
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, { lineCounter, prettyErrors: false, merge: true });

  function span(start: number, end: number): SourcePosition {
    const { line, col: column } = lineCounter.linePos(start);
    const { lineStarts } = lineCounter;
    const whole = text.slice(lineStarts[line - 1], lineStarts[line]).trimEnd();
    const length = Math.max(1, Math.min(end - start, whole.length - column + 1));
    return { file, line, column, length, text: whole };
  }

  function placeIn(document: Document, path: Path): Place {
    return {
      file,
      at: (...more) => placeIn(document, [...path, ...more]),
      position(part) {
        const [start, end] = findNode(document, path, part)?.range ?? [0, 0];
        return span(start, end);
      },
    };
  }

  return documents.flatMap((document) => {
    const place = placeIn(document, []);
    // After the first syntax error, the others are mostly its echoes.
    const [error] = [...document.errors, ...document.warnings];
    if (error) {
      const message = error.code === "RESOURCE_EXHAUSTION" ? TOO_DEEP : error.message;
      complain(span(...error.pos), `Cannot parse the file: ${message}`);
      return [];
    }
    try {
      keepText(document, complain, span);
      const value: unknown = document.toJS({ maxAliasCount: -1 });
      countValues(value, MAX_DEPTH, MAX_VALUES);
      return value === null ? [] : [{ value, place }];
    } catch (error) {
      complain(place.position(), `Cannot parse the file: ${messageOf(error)}`);
      return [];
    }
  });
}

const TOO_DEEP = `it nests deeper than ${MAX_DEPTH} levels`;

/** Walks a value as if its aliases were expanded, and gives how many more values are allowed. */
function countValues(value: unknown, depth: number, allowed: number): number {
  if (allowed === 0) throw new Error(`its aliases expand to more than ${MAX_VALUES} values`);
  if (typeof value !== "object" || value === null) return allowed - 1;
  if (depth === 0) throw new Error(TOO_DEEP);
  return Object.values(value)
    .reduce<number>((left, each) => countValues(each, depth - 1, left), allowed - 1);
}

/** Undoes YAML's guesses where text was plainly meant, and rejects the one it cannot undo. */
function keepText(
  document: Document,
  complain: Complain,
  span: (start: number, end: number) => SourcePosition,
): void {
  visit(document, {
    Pair(_, { key }) {
      if (!isMap(key) && !isSeq(key)) return;
      const position = span(key.range![0] - 1, key.range![1] + 1);
      complain(position, "A value that begins with {{ needs quotes", 'write "{{name}}"');
      return visit.REMOVE;
    },
    Scalar(role, node, ancestors) {
      if (role === "key" || !["number", "boolean"].includes(typeof node.value)) return;
      const keys = ancestors.filter(isPair).map(({ key }) => String(key));
      const last = keys.at(-1) ?? "";
      const isVersion = /^(acts_|(min_|max_)?spec_|a2a[_-]|protocol)version$/i.test(last);
      const isText = keys.some((key) => TEXT_KEYS.has(key)) &&
        !keys.some((key) => JSON_KEYS.has(key)) && !/^(exists|absent|[gl]te?|count.*)$/.test(last);
      if (isVersion || isText) node.value = node.source;
    },
  });
}

function findNode(document: Document, path: Path, part?: "key"): Node | undefined {
  let key: unknown;
  let node: unknown = document.contents;
  for (const segment of path) {
    const parent = isAlias(node) ? node.resolve(document) : node;
    const next = isSeq(parent)
      ? { key: undefined, value: parent.items[segment as number] }
      : isMap(parent)
      ? parent.items.find((pair) => String(pair.key) === String(segment))
      : undefined;
    if (!next?.value) break;
    ({ key, value: node } = next);
  }
  // A block or an empty value has no line of its own to point at.
  const blank = isScalar(node) ? node.source === "" && node.value === null : false;
  const block = (isMap(node) || isSeq(node)) && !node.flow;
  const chosen = (part === "key" || blank || block ? key : undefined) ?? node;
  return isNode(chosen) ? chosen : undefined;
}
