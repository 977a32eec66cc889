export { defaultKeymap, history, historyKeymap } from "npm:@codemirror/commands@6.11.2";
export { json } from "npm:@codemirror/lang-json@6.0.2";
export { yaml } from "npm:@codemirror/lang-yaml@6.1.4";
export {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  syntaxHighlighting,
} from "npm:@codemirror/language@6.13.2";
export { setDiagnostics } from "npm:@codemirror/lint@6.9.8";
export { EditorView, keymap, lineNumbers, placeholder } from "npm:@codemirror/view@6.45.0";
export { tags } from "npm:@lezer/highlight@1.2.5";
