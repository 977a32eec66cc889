/**
 * Turns a module into the body of an async function, without changing any line's number. The body
 * uses a `Runtime` (see evaluator.ts) under the name `$a2a`.
 */
import type { AnyNode, ImportDeclaration, VariableDeclaration } from "../../lib/deps/acorn.ts";
import type { Parsed } from "./syntax.ts";
import {
  applyRules,
  boundNames,
  isFunction,
  isTopLevel,
  type NodePath,
  type Rule,
} from "./tree.ts";

/** What the rewritten code must be able to do. */
export interface RewriteOptions {
  /** Keep top-level declarations in the scope object, for later inputs. */
  persist?: boolean;
  /** Stop when the user presses Ctrl-C. */
  interruptible?: boolean;
}

const LOOP = /^(For|ForIn|ForOf|While|DoWhile)Statement$/;
const ENDS_WITH_SEMICOLON = /^((Expression|Return|Throw)Statement|VariableDeclaration|PropertyDef)/;

/** The function body for a program. It returns `{ value }` if it ends with an expression. */
export function rewrite({ code, program }: Parsed, options: RewriteOptions): string {
  const imports: string[] = [];
  const hoisted: string[] = [];
  const last = program.body.findLast(({ type }) => type !== "EmptyStatement");
  const rules = [
    semicolons,
    exactIntegers,
    exactComparisons,
    moduleSyntax(code, imports),
    ...options.persist ? [declarations(hoisted), bareCalls] : [],
    finalValue(last),
    options.interruptible ? checkpoints : floatingCalls(last),
  ];
  const body = applyRules(code, { node: program, outsideFunctions: true }, rules);
  return [...imports, ...hoisted, body].join("");
}

/** Writes out the semicolons that were implied, so that a rewritten line never joins the next. */
function semicolons(text: string, place: NodePath): string {
  const implied = ENDS_WITH_SEMICOLON.test(place.node.type) && !text.endsWith(";");
  return implied && !isLoopHead(place) ? `${text};` : text;
}

/** Whether code is an integer whose digits JavaScript would change, such as a pasted 64-bit id. */
function isRounded(text: string): boolean {
  return /^-?\d{16,}$/.test(text) &&
    Number(text).toLocaleString("en", { useGrouping: false }) !== text;
}

/**
 * Makes such an integer a `LargeInteger`, as in an agent's answer, or a bigint beside `<` or `>`.
 * Any other operand, and a key, stays as it is.
 */
function exactIntegers(text: string, { node, parent }: NodePath): string {
  if (!parent || !/^(Literal|UnaryExpression)$/.test(node.type) || !isRounded(text)) return text;
  const holder = parent.node;
  if (holder.type === "BinaryExpression" && /^[<>]=?$/.test(holder.operator)) return `${text}n`;
  const isOperand = /^(Unary|Binary|Member)Expression$|^SwitchCase$/.test(holder.type) ||
    holder.type === "AssignmentExpression" && !/^(|\?\?|\|\||&&)=$/.test(holder.operator);
  const isKey = "key" in holder && holder.key === node;
  return isOperand || isKey ? text : `$a2a.integer(${text}n)`;
}

/** Turns `id === 1234567890123456789` into `==` with a bigint, which a `LargeInteger` can equal. */
function exactComparisons(text: string, { node }: NodePath): string {
  if (node.type !== "BinaryExpression" || !/^[!=]==?$/.test(node.operator)) return text;
  return text
    .replace(/^(-?\d+)(\s*[!=]=)=?/, (all, n, sign) => isRounded(n) ? `${n}n${sign}` : all)
    .replace(
      /([!=]=)=?(\s*)(-?\d+)$/,
      (all, sign, gap, n) => isRounded(n) ? `${sign}${gap}${n}n` : all,
    );
}

function isLoopHead({ node, parent }: NodePath): boolean {
  return !!parent && LOOP.test(parent.node.type) && "body" in parent.node &&
    parent.node.body !== node;
}

function lineBreaks(text: string): string {
  return text.replace(/.+/g, "");
}

/** Turns imports into calls that run first, and exports into plain declarations. */
function moduleSyntax(code: string, imports: string[]): Rule {
  return (text, { node }) => {
    switch (node.type) {
      case "ImportDeclaration":
        imports.push(importCall(node));
        return `;${lineBreaks(text)}`;
      case "ImportExpression":
        return `$a2a.${text}`;
      case "MetaProperty":
        return node.meta.name === "import" ? `$a2a.meta${lineBreaks(text)}` : text;
      case "ExportAllDeclaration":
        return `;${lineBreaks(text)}`;
      case "ExportNamedDeclaration":
      case "ExportDefaultDeclaration": {
        const { declaration } = node;
        if (!declaration) return `;${lineBreaks(text)}`;
        const [keywords] = /^export\s*(default\b)?/.exec(
          code.slice(node.start, declaration.start),
        )!;
        const rest = lineBreaks(keywords) + text.slice(keywords.length);
        const named = declaration.type.endsWith("Declaration") &&
          Reflect.get(declaration, "id") !== null;
        return named ? rest : `0,${rest};`;
      }
      default:
        return text;
    }
  };
}

function importCall({ source, specifiers, attributes }: ImportDeclaration): string {
  const nameOf = (node: AnyNode): unknown =>
    "name" in node ? node.name : Reflect.get(node, "value");
  const bindings = specifiers.map((each) => [
    each.local.name,
    "imported" in each ? nameOf(each.imported) : each.type.includes("Default") ? "default" : "*",
  ]);
  const options = {
    with: Object.fromEntries(attributes.map(({ key, value }) => [nameOf(key), value.value])),
  };
  return `await $a2a.link(...${JSON.stringify([source.value, options, bindings])});`;
}

/** Top-level declarations become assignments to the scope object, which outlives the input. */
function declarations(hoisted: string[]): Rule {
  return (text, place) => {
    const { node, parent } = place;
    if (node.type === "VariableDeclaration" && isShared(place)) {
      return variables(
        text,
        node,
        isLoopHead(place) && parent?.node.type !== "ForStatement",
        hoisted,
      );
    }
    if (node.type === "VariableDeclarator" && parent && isShared(parent)) {
      return node.init || kindOf(parent) === "var" ? text : `${text} = undefined`;
    }
    if (node.type === "ClassDeclaration" && node.id && isTopLevel(place)) {
      return `$a2a.declare("let", ["${node.id.name}"]), ${node.id.name} = ${text};`;
    }
    // `function f` becomes `function f$a2a`, which is still hoisted, and is stored in the scope as
    // `f`. Calls to `f` then go through the scope, so they see a later redefinition.
    const owner = parent?.node;
    if (owner?.type === "FunctionDeclaration" && owner.id === node && isTopLevel(parent!)) {
      hoisted.push(`$a2a.function("${owner.id.name}", ${text}$a2a);`);
      return `${text}$a2a`;
    }
    return text;
  };
}

function kindOf({ node }: NodePath): string {
  return (node as VariableDeclaration).kind;
}

function isShared(place: NodePath): boolean {
  return isTopLevel(place) || kindOf(place) === "var" && place.outsideFunctions;
}

function variables(
  text: string,
  { kind, declarations }: VariableDeclaration,
  isTarget: boolean,
  hoisted: string[],
): string {
  const names = declarations.flatMap(({ id }) => boundNames(id));
  const list = JSON.stringify(names);
  const assignments = text.replace(/^(await\s+)?\w+/, "");
  if (kind === "var") {
    hoisted.push(`$a2a.hoist(${list});`);
    return isTarget ? assignments : `0,${assignments}`;
  }
  return `$a2a.declare("${kind}", ${list}),${assignments}`;
}

/**
 * Wraps the function in a call such as `f()`, which inside `with (scope)` would get the scope as
 * its `this`.
 */
function bareCalls(text: string, { node, parent }: NodePath): string {
  const call = parent?.node;
  const isCallee = call?.type === "CallExpression" && call.callee === node && !call.optional ||
    call?.type === "TaggedTemplateExpression" && call.tag === node;
  if (!isCallee || node.type !== "Identifier" || node.name === "eval") return text;
  return `$a2a.callee(${text}, "${node.name}")`;
}

/**
 * Returns the last expression's value without awaiting it, so that the caller can show a stream as
 * it arrives.
 */
function finalValue(last: AnyNode | undefined): Rule {
  return (text, { node, parent }) => {
    if (last?.type !== "ExpressionStatement") return text;
    if (node === last) return `return { value: (${text.slice(0, -1)}) };`;
    const isFinalAwait = parent?.node === last && node.type === "AwaitExpression";
    return isFinalAwait ? `(${text.slice("await".length)})` : text;
  };
}

/** Reports each call whose value is dropped, as in `main();`, so that a script can wait for it. */
function floatingCalls(last: AnyNode | undefined): Rule {
  return (text, { node, parent }) =>
    node.type === "CallExpression" && parent?.node.type === "ExpressionStatement" &&
      parent.node !== last
      ? `$a2a.float(${text})`
      : text;
}

/**
 * JavaScript cannot be stopped from outside, so this inserts checks for Ctrl-C: at the start of
 * each function, loop body and `catch` block, and after each `await`. The check in `catch` keeps the
 * user's code from swallowing the interruption.
 */
function checkpoints(text: string, place: NodePath): string {
  const { node } = place;
  const owner = place.parent?.node;
  if (node.type === "AwaitExpression") text = `$a2a.check($a2a.epoch, ${text})`;
  if (notesEpoch(node) && owner?.type !== "LabeledStatement") {
    text = `{const $a2aEpoch = $a2a.epoch; ${text}}`;
  }
  if (!owner || !("body" in owner) || owner.body !== node) return text;
  if (LOOP.test(owner.type) || owner.type === "CatchClause") {
    return `{$a2a.check($a2aEpoch); ${text}}`;
  }
  if (!isFunction(owner)) return text;
  return node.type === "BlockStatement"
    ? `{$a2a.check(); ${text.slice(1)}`
    : `($a2a.check(), ${text})`;
}

/** Whether a statement is a loop or a `try`, whose checks compare with the epoch at its start. */
function notesEpoch(node: AnyNode): boolean {
  return node.type === "LabeledStatement"
    ? notesEpoch(node.body)
    : LOOP.test(node.type) || node.type === "TryStatement";
}
