// The package's default build is CommonJS, and loading any CommonJS adds about 20 ms to a start.
// @ts-types="npm:fastest-levenshtein@1.0.16"
export { distance } from "npm:fastest-levenshtein@1.0.16/esm/mod.js";
