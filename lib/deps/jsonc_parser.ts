export {
  applyEdits,
  findNodeAtLocation,
  modify,
  parseTree,
  printParseErrorCode,
  visit,
} from "npm:jsonc-parser@3.3.1";
