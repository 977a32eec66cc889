export { parse, tokenizer, tokTypes } from "npm:acorn@8.19.2";
export type {
  AnyNode,
  ImportDeclaration,
  Pattern,
  Program,
  Token,
  VariableDeclaration,
} from "npm:acorn@8.19.2";
