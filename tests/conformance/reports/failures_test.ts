import assert from "node:assert/strict";
import { annotations } from "../../../conformance/reports/annotations.ts";
import { factsOf, factText, failureText } from "../../../conformance/reports/failure.ts";
import { REPORT_FORMATS } from "../../../conformance/reports/formats.ts";
import { countsExplained, failuresOf, rowsOf } from "../../../conformance/reports/summary.ts";
import { suiteView } from "../../../conformance/reports/terminal.ts";
import { citationPieces } from "../../../lib/view/browser/spec_sections.ts";
import { columns, unpainted } from "../../../lib/view/text.ts";
import { entry, runOf, suiteRun } from "./samples.ts";

const printed = (options = {}) =>
  unpainted(suiteView(suiteRun(), { kind: "conformance", ...options }));

Deno.test("the suite prints skips, then MAYs, SHOULDs and MUSTs, one entry for each cause", () => {
  assert.equal(
    printed(),
    `SKIP other-caller: there is no second caller
   to run  give --bearer and --other-bearer
SKIP push does not apply: the card declares no push

MAY The optional test  [jsonrpc, rest]  A2A §3.1
   got     no icon

SHOULD The soft test  [jsonrpc, rest]  A2A §3.1
   got     no caching

FAIL An unsupported version is refused  [jsonrpc, rest]  MUST, A2A §3.6.2
   sent    GetTask with A2A-Version: 1.99
   got     [jsonrpc] a result: {"state":"working"}
           [rest] a result: {"state":"failed"}
   wanted  VersionNotSupportedError
   fix     Compare Major.Minor before dispatching.
   also    The same fault fails: Another major version is refused
   note    The stock Python SDK 1.4.1 does this. To accept it for now: --baseline known.yaml --update-baseline
   rerun   a2ash conformance agent.test --filter version-minor --debug`,
  );
});

Deno.test("the suite's YAML is shown only with --debug, and in no report", () => {
  assert.match(printed({ debug: true }), /suite\.yaml:4:1[^]*\{\{INVALID}}/);
  for (const format of [...Object.values(REPORT_FORMATS), annotations]) {
    const text = format(suiteRun());
    assert.doesNotMatch(text, /\{\{INVALID|suite\.yaml/);
    for (const words of ["GetTask with A2A-Version: 1.99", "Compare Major.Minor", "stock Python"]) {
      assert.ok(text.includes(words), words);
    }
  }
});

Deno.test("sentences are wrapped to the terminal, and a command is not", () => {
  const long = printed({ width: 50 }).split("\n")
    .filter((line) => line.startsWith("   ") && columns(line) > 50);
  assert.deepEqual(long.map((line) => line.trim().split(" ")[0]), ["rerun"]);
});

Deno.test("an answer that differs only in its ids is still shown under its own binding", () => {
  const failing = (id: string) => [
    entry("bad", { outcome: "fail", failure: { message: `the task ${id.repeat(8)}` } }),
  ];
  const [cells] = failuresOf(runOf(failing("a"), failing("b")));
  assert.match(
    failureText(cells, "conformance"),
    /^got +\[jsonrpc] the task a{8} \(likewise on rest\)$/m,
  );
});

Deno.test("what a passed test wants is given for each binding on which it differs", () => {
  const run = runOf([entry("good", { wants: "-32001" })], [entry("good", { wants: "HTTP 404" })]);
  assert.deepEqual(factsOf(rowsOf(run.bindings)[0], "conformance").map(factText), [
    "[jsonrpc] -32001",
    "[rest] HTTP 404",
  ]);
});

Deno.test("a rule that cites another section on each binding gives both", () => {
  const broken = (specRef: string) => [
    entry("rule/x", { outcome: "fail", blocking: true, specRef, failure: { message: "odd" } }),
  ];
  const run = runOf(broken("A2A §9.1"), broken("A2A §11.1"), { kind: "conformance" });
  assert.match(
    unpainted(suiteView(run, { kind: "conformance" })),
    /MUST\n.*\n +spec +\[jsonrpc] A2A §9.1\n +\[rest] A2A §11.1$/,
  );
});

Deno.test("a count of failures that differs from the verdict's is explained", () => {
  assert.equal(
    countsExplained(suiteRun()),
    "A test counts once on each binding. Of the 8 that failed, 4 failed the run, with 1 distinct " +
      "cause; 4 only warned, at the level SHOULD or MAY.",
  );
  const bad = entry("bad", { outcome: "fail", blocking: true });
  assert.equal(countsExplained(runOf([bad], [entry("bad")])), undefined);
});

Deno.test("every report says how to make a skipped test run, or that it does not apply", () => {
  const { junit, markdown, acts } = REPORT_FORMATS;
  for (const format of [junit, markdown]) {
    assert.match(format(suiteRun()), /To run it: give --bearer and --other-bearer/);
    assert.match(format(suiteRun()), /does not apply: the card declares no push/);
  }
  assert.match(acts(suiteRun()), /"skip_hint": "give --bearer[^]*"not_applicable": true/);
});

Deno.test("each cited section links to its own version of the specification", () => {
  const urls = (citation: string) =>
    citationPieces(citation).flatMap(({ url }) =>
      url?.replace(/.*blob\/|docs\/specification\.md/g, "") ?? []
    );
  assert.deepEqual(urls("A2A §3.1.1, §3.1.10"), [
    "v1.0.1/#311-send-message",
    "v1.0.1/#3110-delete-push-notification-config",
  ]);
  assert.deepEqual(urls("A2A 0.3 §7.1; A2A §99"), ["v0.3.0/#71-messagesend", "v1.0.1/"]);
  assert.deepEqual(urls("Our own rules §3.1"), []);
  assert.match(
    REPORT_FORMATS.markdown(suiteRun()),
    /\[§3\.6\.2]\(https:.*#362-server-responsibilities\)/,
  );
});
