export { findNodeAtLocation, parseTree, printParseErrorCode, visit } from "npm:jsonc-parser@3.3.1";
