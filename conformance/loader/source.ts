/** YAML or JSON text as values that remember where they were written. */

import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
} from "../../lib/deps/yaml.ts";
import { messageOf } from "../../lib/protocol/error.ts";
import { isObject, MAX_DEPTH, type Path } from "../../lib/protocol/json.ts";
import type { SourcePosition } from "../results.ts";
import type { Complain } from "./mistake.ts";
import { isMeantAsText } from "./text_keys.ts";
import { prepareNodes } from "./yaml_nodes.ts";

/** How many values a document may hold once its aliases are expanded. */
const MAX_VALUES = 4_000_000;
const LONG_LINE = 4000;

const TOO_DEEP = `it nests deeper than ${MAX_DEPTH} levels`;
const QUOTE_IT = 'a value that begins with {{ needs quotes: "{{name}}"';

/** Where a value is in a file. Its line and column are worked out only when they are needed. */
export interface Location {
  /** The path of the file, as it was given. */
  file: string;
  /** The location of something inside the value. */
  at(...path: Path): Location;
  /** Where the value, or its key, is written. A value that is not there gives its nearest parent. */
  position(part?: "key"): SourcePosition;
}

/** One document of a file. */
export interface SourceDocument {
  value: unknown;
  place: Location;
}

/**
 * Parses every document of a file. Those that are empty or have a syntax error are left out.
 * `isText` says under which keys an unquoted number or boolean is meant as text.
 */
export function parseSource(
  file: string,
  content: string,
  complain: Complain,
  isText = isMeantAsText,
): SourceDocument[] {
  // YAML counts a lone carriage return as a line break, and the parser does not.
  const text = content.replace(/\r(?!\n)/g, "\n");
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    intAsBigInt: true,
    // The parser's own check takes quadratic time, so `prepareNodes` does it instead.
    uniqueKeys: false,
  });

  function span(start: number, end: number): SourcePosition {
    const { line, col } = lineCounter.linePos(start);
    const { lineStarts } = lineCounter;
    const whole = text.slice(lineStarts[line - 1], lineStarts[line]).trimEnd();
    const length = Math.max(1, Math.min(end - start, whole.length - col + 1));
    return { file, line, column: col, length, text: whole };
  }

  function placeIn(document: Document, path: Path): Location {
    return {
      file,
      at: (...more) => placeIn(document, [...path, ...more]),
      position(part) {
        const [start, end] = findNode(document, path, part)?.range ?? [0, 0];
        return narrowed(span(start, end));
      },
    };
  }

  return documents.flatMap((document) => {
    const place = placeIn(document, []);
    // Only the first syntax error is reported, since it usually causes the others.
    const [error] = [...document.errors, ...document.warnings];
    if (error) {
      const message = error.code === "RESOURCE_EXHAUSTION" ? TOO_DEEP : error.message;
      const position = span(...error.pos);
      const hint = /[:-] \{\{/.test(position.text) ? QUOTE_IT : undefined;
      complain(position, `Cannot parse the file: ${message}`, hint);
      return [];
    }
    try {
      const { repeated: [repeated], maps } = prepareNodes(document, isText);
      if (repeated) {
        const [start, end] = repeated.range!;
        complain(span(start, end), `Cannot parse the file: the key "${repeated}" is repeated`);
        return [];
      }
      for (const { range } of maps) {
        complain(span(range![0] - 1, range![1] + 1), "Cannot use a map as a key", QUOTE_IT);
      }
      if (maps.length > 0) return [];
      const value: unknown = document.toJS({ maxAliasCount: -1 });
      countValues(value, MAX_DEPTH, MAX_VALUES);
      return value === null ? [] : [{ value, place }];
    } catch (error) {
      complain(place.position(), `Cannot parse the file: ${messageOf(error)}`);
      return [];
    }
  });
}

/**
 * Keeps only the value from a long line, which every result would otherwise hold a copy of. A cut
 * anywhere else could go through a credential, and so keep it from being masked.
 */
function narrowed(position: SourcePosition): SourcePosition {
  const { text, column, length } = position;
  if (text.length <= LONG_LINE) return position;
  return { ...position, text: text.slice(column - 1, column - 1 + length), skipped: column - 1 };
}

/** Walks a value as if its aliases were expanded, and gives how many more values are allowed. */
function countValues(value: unknown, depth: number, allowed: number): number {
  if (allowed === 0) throw new Error(`its aliases expand to more than ${MAX_VALUES} values`);
  if (!isObject(value) && !Array.isArray(value)) return allowed - 1;
  if (depth === 0) throw new Error(TOO_DEEP);
  return Object.values(value)
    .reduce<number>((left, each) => countValues(each, depth - 1, left), allowed - 1);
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
  // A block or an empty value has no text on the key's line, so the key is marked instead.
  const blank = isScalar(node) ? node.source === "" && node.value === null : false;
  const block = (isMap(node) || isSeq(node)) && !node.flow;
  const chosen = (part === "key" || blank || block ? key : undefined) ?? node;
  return isNode(chosen) ? chosen : undefined;
}
