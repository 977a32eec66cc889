import { parse, type Program, tokenizer } from "../../lib/deps/acorn.ts";
import { messageOf } from "../../lib/protocol/error.ts";
import { ParseError } from "./parser.ts";

const OPTIONS = { ecmaVersion: "latest", sourceType: "module" } as const;
/** Deno has this mode, though the latest typings of Node have dropped it. */
const TRANSFORM: object = { mode: "transform" };
const BRACKETS: Record<string, number> = {
  "(": 1,
  "[": 1,
  "{": 1,
  "${": 1,
  ")": -1,
  "]": -1,
  "}": -1,
};
/** An operator or keyword that cannot end a statement. */
const DANGLING = /^([-+*/%&|^<>=!?]*=|[-+*/%&|^?:,.]|=>|\?\.|&&|\|\||\?\?|\*\*|else|extends)$/;

/** A program as JavaScript, with its syntax tree. */
export interface Parsed {
  code: string;
  program: Program;
}

/**
 * Parses TypeScript. Text that could be an object or a block, such as `{ a: 1 }`, is an object.
 *
 * @throws {ParseError} If it is not valid.
 */
export function parseTypeScript(source: string): Parsed {
  if (/^\s*\{[^]*\}\s*$/.test(source)) {
    try {
      return parseProgram(`(${source})`);
    } catch {
      // It is a block, or the error is better reported without the parentheses.
    }
  }
  // A `const enum` would be compiled away, and be unknown to the next input.
  return parseProgram(source.replace(/^#!/, "//").replace(/^const(?= +enum )/, "     "));
}

function parseProgram(source: string): Parsed {
  try {
    // JavaScript is spared the loading of the stripper, unless it may hold `f<T>(x)`, which is both.
    if (!source.includes("<")) return { code: source, program: parse(source, OPTIONS) };
  } catch {
    // It has types, or a mistake that is found again below.
  }
  try {
    const code = toJavaScript(source);
    return { code, program: parse(code, OPTIONS) };
  } catch (error) {
    throw located(error);
  }
}

function toJavaScript(source: string): string {
  // deno-lint-ignore no-process-global -- importing node:process would take as long as node:module
  const { stripTypeScriptTypes } = process.getBuiltinModule("node:module");
  try {
    return stripTypeScriptTypes(source);
  } catch (error) {
    // Enums and the like need code made for them, which moves lines. This mode also says where a
    // syntax error is, but skips over some, which are then left for acorn to find.
    const code = stripTypeScriptTypes(source, TRANSFORM);
    return messageOf(error).includes("InvalidSyntax") ? source : code;
  }
}

/** Acorn ends its message with `(line:column)` from 0, and Deno with `file:line:column` from 1. */
function located(error: unknown): ParseError {
  const text = messageOf(error);
  const [, line = 1, column = 1, acorn] = /(\d+):(\d+)(\))?\s*$/.exec(text) ?? [];
  const message = text.split("\n", 1)[0].replace(/^SyntaxError: | \(\d+:\d+\)$/g, "");
  return new ParseError(message, Number(line), Number(column) + (acorn ? 1 : 0));
}

/** Whether more lines could make valid code of text that is not valid yet. */
export function isIncomplete(source: string): boolean {
  try {
    parseTypeScript(source);
    return false;
  } catch {
    return endsEarly(source);
  }
}

function endsEarly(source: string): boolean {
  try {
    let depth = 0;
    let last = "";
    for (const { type, start, end } of tokenizer(source, OPTIONS)) {
      depth += BRACKETS[type.label] ?? 0;
      if (depth < 0) return false;
      last = source.slice(start, end);
    }
    if (depth > 0 || DANGLING.test(last)) return true;
    parse(source, OPTIONS);
    return false;
  } catch (error) {
    const { message, pos } = error as SyntaxError & { pos: number };
    return pos === source.length ||
      /^(Unterminated (template|comment)|Missing catch)/.test(message);
  }
}

/**
 * The line, from 1, that unfinished code must reach to close its brackets, templates and comments,
 * as far as the lines that follow tell.
 */
export function closingLine(source: string, following: readonly string[]): number {
  let [depth, line] = [0, 0];
  // The last line ends a comment or a template that is still open, so that it is read.
  const tokens = tokenizer([source, ...following, "*/`"].join("\n"), {
    ...OPTIONS,
    locations: true,
    onComment(_block, _text, start, _end, _from, to): void {
      if (start < source.length) line = to!.line;
    },
  });
  try {
    for (const { type, start, loc } of tokens) {
      if (depth <= 0 && start > source.length) break;
      depth += BRACKETS[type.label] ?? 0;
      line = loc!.end.line;
    }
  } catch {
    // What was read before the fault still holds.
  }
  return line;
}

/** Whether code uses a name, other than in a string or a comment. */
export function mentions(source: string, name: string): boolean {
  if (!source.includes(name)) return false;
  const { code } = parseTypeScript(source);
  return [...tokenizer(code, OPTIONS)].some(({ type, start, end }) =>
    type.label === "name" && code.slice(start, end) === name
  );
}
