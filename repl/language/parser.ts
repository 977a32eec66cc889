/**
 * Loads the parser and the rewriter on first use, so that the first prompt does not wait for them.
 */

type Parser = typeof import("./syntax.ts") & typeof import("./rewrite.ts");

let loading: Promise<Parser> | undefined;

/** Returns the functions of syntax.ts and rewrite.ts, which are loaded only once. */
export function loadParser(): Promise<Parser> {
  return loading ??= Promise.all([
    import(import.meta.resolve("./syntax.ts")),
    import(import.meta.resolve("./rewrite.ts")),
  ]).then(([syntax, rewrite]) => ({ ...syntax, ...rewrite }));
}
