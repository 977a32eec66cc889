export { default as markdownIt, type Token } from "npm:markdown-it@15.2.2";
