export { parse, tokenizer } from "npm:acorn@8.19.2";
export type {
  AnyNode,
  ImportDeclaration,
  Pattern,
  Program,
  VariableDeclaration,
} from "npm:acorn@8.19.2";
