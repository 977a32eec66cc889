export {
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parse,
  parseAllDocuments,
  stringify,
  visit,
} from "npm:yaml@2.9.1";
export type { Document, Node } from "npm:yaml@2.9.1";
