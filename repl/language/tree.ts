import type { AnyNode, Pattern } from "../../lib/deps/acorn.ts";

/** A node of the syntax tree, with the chain of its ancestors. */
export interface NodePath {
  node: AnyNode;
  parent?: NodePath;
  /** Whether it lies outside every function, and so has the program's `var` scope. */
  outsideFunctions: boolean;
}

/**
 * Returns a node's new text. In the `text` that it is given, the node's children are already
 * rewritten.
 */
export type Rule = (text: string, place: NodePath) => string;

/** Whether a node is a function of any kind. */
export function isFunction(node: AnyNode | undefined): boolean {
  return node !== undefined && node.type.includes("Function");
}

/** Whether a node is a statement of the program itself, exported or not. */
export function isTopLevel({ parent }: NodePath): boolean {
  return parent !== undefined && /^(Program|Export\w+Declaration)$/.test(parent.node.type);
}

/** The names that a pattern binds. */
export function boundNames(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "AssignmentPattern":
      return boundNames(pattern.left);
    case "RestElement":
      return boundNames(pattern.argument);
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    case "ObjectPattern":
      return pattern.properties.flatMap((each) => boundNames("value" in each ? each.value : each));
    default:
      return [];
  }
}

/** Applies each rule, in order, to every node of a tree. Text between nodes is kept as it is. */
export function applyRules(code: string, place: NodePath, rules: readonly Rule[]): string {
  const { node } = place;
  const outsideFunctions = place.outsideFunctions && !isFunction(node) &&
    node.type !== "StaticBlock";
  let text = "";
  let at = node.start;
  for (const child of childrenOf(node)) {
    if (child.start < at) continue; // The key of `{ a }` is also its value.
    text += code.slice(at, child.start);
    text += applyRules(code, { node: child, parent: place, outsideFunctions }, rules);
    at = child.end;
  }
  return rules.reduce((result, rule) => rule(result, place), text + code.slice(at, node.end));
}

function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node).flat()
    .filter((value): value is AnyNode => typeof value?.type === "string")
    .sort((a, b) => a.start - b.start || b.end - a.end);
}
