export {
  Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parse,
  parseAllDocuments,
  parseDocument,
  stringify,
  visit,
} from "npm:yaml@2.9.1";
export type { Alias, Node, Pair } from "npm:yaml@2.9.1";
