import assert from "node:assert/strict";
import { inPageWords } from "../../repl/inspector/server/problem.ts";

Deno.test("advice names the page's own controls, or says where a flag goes", () => {
  const cases = {
    "this route may serve only streams: try --stream, or name another with --endpoint":
      "this route may serve only streams: choose Stream, or name another with --endpoint",
    "a2ash card get shows the media types": "the Card tab shows the media types",
    "log in again with a2ash auth login": "log in again in the Connection tab",
    "allow more time with --timeout":
      "allow more time with --timeout (on the command line: a2ash inspect AGENT --timeout …)",
    "pass one with --cert and --key":
      "pass one with --cert and --key (on the command line: a2ash inspect AGENT --cert … --key …)",
  };
  for (const [advice, shown] of Object.entries(cases)) assert.equal(inPageWords(advice), shown);
});
