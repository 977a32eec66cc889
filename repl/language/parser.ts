/** The parser and the rewrite, which load with the first code, so that no prompt waits for them. */

type Parser = typeof import("./syntax.ts") & typeof import("./rewrite.ts");

/** A syntax error, with its place in the source. */
export class ParseError extends SyntaxError {
  constructor(message: string, readonly line: number, readonly column: number) {
    super(message);
  }
}

let loading: Promise<Parser> | undefined;

/** Gives the parser, loading it once. */
export function loadParser(): Promise<Parser> {
  return loading ??= Promise.all([
    import(import.meta.resolve("./syntax.ts")),
    import(import.meta.resolve("./rewrite.ts")),
  ]).then(([syntax, rewrite]) => ({ ...syntax, ...rewrite }));
}
