/** Where things are in a JSON text. */
import { findNodeAtLocation, parseTree, printParseErrorCode, visit } from "../deps/jsonc_parser.ts";

/** A stretch of a text. Lines and columns count from 1. */
export interface Span {
  line: number;
  column: number;
  length: number;
}

const LINE_END = /\r\n?|\n/g;
/** A step of a path, as `formatPath` writes it. */
const STEP = /\.([\w@-]+)|\[(\d+|"(?:[^"\\]|\\.)*")]/g;

/** Splits a text into the lines that a `Span` counts. */
export function linesOf(text: string): string[] {
  return text.split(LINE_END);
}

/** Finds paths in a JSON text. A missing member is placed at the object that lacks it. */
export function placeFinder(text: string): (path: string) => Span {
  const root = parseTree(text)!;
  const starts = [0, ...text.matchAll(LINE_END).map((end) => end.index + end[0].length)];
  return (path) => {
    const steps = [...path.matchAll(STEP)].map(([, name, other]) => name ?? JSON.parse(other));
    let node = root;
    for (const step of steps) {
      const next = findNodeAtLocation(node, [step]);
      if (!next) break;
      node = next;
    }
    // A member is marked at its key, and an object or a list at its opening bracket.
    const { offset, length, children } = node.parent?.type === "property"
      ? node.parent.children![0]
      : node;
    const line = starts.findLastIndex((start) => start <= offset);
    return { line: line + 1, column: offset - starts[line] + 1, length: children ? 1 : length };
  };
}

/** The first syntax error in a text, such as `comma expected`. */
export function syntaxErrorIn(text: string): Span & { problem: string } {
  let first: ReturnType<typeof syntaxErrorIn> | undefined;
  try {
    visit(text, {
      onError(code, _, length, line, column) {
        const problem = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&").toLowerCase();
        first ??= { problem, line: line + 1, column: column + 1, length };
      },
    }, { disallowComments: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return first ?? { problem: "invalid text", line: 1, column: 1, length: 1 };
}
