import { parse, type Program, tokenizer } from "../../lib/deps/acorn.ts";
import { messageOf } from "../../lib/protocol/error.ts";
import { ParseError } from "./parse_error.ts";

const OPTIONS = { ecmaVersion: "latest", sourceType: "module" } as const;
/** Deno's `stripTypeScriptTypes` has this mode, though Node's latest typings no longer list it. */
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
      // The text is a block, or has a syntax error that is clearer without the added parentheses.
    }
  }
  // A `const enum` would be compiled away, and be unknown to the next input.
  return parseProgram(source.replace(/^#!/, "//").replace(/^const(?= +enum )/, "     "));
}

function parseProgram(source: string): Parsed {
  try {
    // Plain JavaScript need not wait for the type stripper to load. Code with a `<` always goes to
    // the stripper, since `f<T>(x)` is valid in both languages with different meanings.
    if (!source.includes("<")) return { code: source, program: parse(source, OPTIONS) };
  } catch {
    // The code has types, or a syntax error that the next attempt reports.
  }
  try {
    const code = toJavaScript(source);
    return { code, program: parse(code, OPTIONS) };
  } catch (error) {
    throw toParseError(error);
  }
}

function toJavaScript(source: string): string {
  // deno-lint-ignore no-process-global -- importing node:process would take as long as node:module
  const { stripTypeScriptTypes } = process.getBuiltinModule("node:module");
  try {
    return stripTypeScriptTypes(source);
  } catch (error) {
    // Enums and namespaces need generated code, which only transform mode makes. That mode changes
    // line numbers, so it is the second choice. It reports most syntax errors with a position; for
    // those that it accepts, the source is returned as it is and acorn reports them.
    const code = stripTypeScriptTypes(source, TRANSFORM);
    return messageOf(error).includes("InvalidSyntax") ? source : code;
  }
}

/**
 * Reads the position from a parser's message. Acorn ends it with `(line:column)` and counts columns
 * from 0; Deno ends it with `file:line:column` and counts from 1.
 */
function toParseError(error: unknown): ParseError {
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
  } catch (error) {
    return !isSentence(source, error as ParseError) && endsEarly(source);
  }
}

/**
 * Whether text is a sentence such as `what is 100 USD?`, and so no code, whatever mark it ends
 * with. The parser gives up on a sentence at one of its words.
 */
function isSentence(source: string, { column }: ParseError): boolean {
  return /^[\p{L}\d ,'?.]+$/u.test(source) && /\w \w/.test(source.slice(column - 1));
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
 * The number (from 1) of the line on which unfinished code closes its open brackets, templates and
 * comments. If `following` does not close them, it is the last line that could be read.
 */
export function closingLine(source: string, following: readonly string[]): number {
  let [depth, line] = [0, 0];
  // The added last line closes any open comment or template, which the tokenizer would refuse.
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
    // The line that was reached before the syntax error is still a lower bound.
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
