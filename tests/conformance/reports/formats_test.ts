import assert from "node:assert/strict";
import { marked } from "npm:marked@18.4.5";
import { SaxesParser } from "npm:saxes@6.0.0";
import { annotations } from "../../../conformance/reports/annotations.ts";
import { prepareReport, REPORT_FORMATS } from "../../../conformance/reports/formats.ts";
import { tempDir } from "../../support/cli.ts";
import { entry, hostileRun, inconclusiveRun, mixedRun, runOf } from "./samples.ts";

const { junit, acts, markdown, html } = REPORT_FORMATS;

/** The elements of a document. The parser throws unless it is well-formed. */
function parseXml(xml: string) {
  const found: Record<string, string>[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => void found.push({ tag: name, ...attributes }));
  parser.write(xml).close();
  return (tag: string) => found.filter((element) => element.tag === tag);
}

Deno.test("JUnit is red for what fails the run, and its totals agree with its elements", () => {
  const all = parseXml(junit(mixedRun()));
  const [{ tests, failures, errors, skipped }] = all("testsuites");
  assert.deepEqual([tests, failures, errors, skipped], ["9", "1", "1", "4"]);
  assert.equal(all("testcase").length, 9);
  assert.deepEqual(all("failure").map((it) => it.message), ['got "failed"']);
  assert.deepEqual(all("error").map((it) => it.message), ["reset"]);
  assert.deepEqual(all("skipped").map((it) => it.message), [
    "Failed, but only a SHOULD: no caching",
    "Known failure: as before",
    "no streaming",
    "Not run: --fail-fast",
  ]);
});

Deno.test("no report calls a user's own test a MUST, unless it cites a specification", () => {
  const reportsOf = (specRef?: string) => {
    const run = mixedRun();
    for (const test of run.bindings.flatMap(({ tests }) => tests)) {
      Object.assign(test, { level: "must", specRef });
    }
    return [junit, markdown, html].map((format) => format({ ...run, reason: "2 tests failed" }));
  };
  const label = /MUST ·|\| MUST|] {2}MUST|type="must"|"level\\?":\\?"must|\| Level/;
  for (const report of reportsOf()) assert.equal(label.exec(report)?.[0], undefined);
  for (const report of reportsOf("A2A §3.1")) assert.match(report, label);
});

Deno.test("ACTS gives a report for each binding, with counts that add up", () => {
  const [first, second] = JSON.parse(acts(mixedRun()));
  assert.deepEqual([first.transport, second.transport], ["jsonrpc", "rest"]);
  const { by_level, ...summary } = first.summary;
  assert.deepEqual(summary, {
    ...{ total: 7, passed: 1, failed: 3, skipped: 2, errors: 1 },
    ...{ not_run: 1, duration_ms: 1500 },
  });
  assert.deepEqual(by_level.should, { total: 1, passed: 0, failed: 1, skipped: 0, errors: 0 });
  const { tests } = first.suites[0];
  assert.deepEqual(tests[1].failure, {
    message: 'got "failed"',
    step_id: "book",
    expected: '"completed"',
    actual: '"failed"',
    assertion_path: "$.state",
  });
  assert.equal(tests[1].spec_ref, "A2A §3.1");
  assert.deepEqual([tests[6].result, tests[6].skip_reason], ["skip", "not run: --fail-fast"]);
});

Deno.test("Markdown has the verdict, the difference and the matrix", () => {
  const text = markdown(mixedRun());
  assert.match(text, /^# ❌ FAILED: 1 test failed$/m);
  assert.match(text, /^expected "completed"\nactual +"failed"\nsource +flows\/a,b.yaml:8:14$/m);
  assert.match(text, /^\| The bad test \| MUST \| ❌ failed \| ✅ passed \|/m);
  assert.match(text, /^\| The late test \| MUST \| not run \| +\| --fail-fast \|/m);
});

Deno.test("annotations point at the line, and only warn of what does not fail the run", () => {
  const lines = annotations(mixedRun()).trimEnd().split("\n");
  assert.deepEqual(lines.map((line) => line.split(" ")[0]), [
    ...["::error", "::error", "::error"],
    ...["::warning", "::warning"],
  ]);
  assert.match(lines[1], /^::error file=flows\/a%2Cb.yaml,line=8,col=14,title=The bad test \[/);
  assert.doesNotMatch(annotations({ ...mixedRun(), kind: "conformance" }), /file=/);
});

Deno.test("a failure that bindings share is told once, whatever ids it quotes", () => {
  const failing = () => {
    const message = `got "${crypto.randomUUID()}"`;
    return [entry("bad", { outcome: "fail", blocking: true, failure: { message } })];
  };
  const titles = annotations(runOf(failing(), failing())).match(/The bad test \[.*?\]/g);
  assert.deepEqual(titles, ["The bad test [jsonrpc%2C rest]"]);
});

Deno.test("a rule that only warns is told, and not counted", () => {
  const run = runOf([entry("good")], [entry("good")], { verdict: "passed" });
  run.bindings[0].warnings.push(entry("rule/x", { outcome: "fail", failure: { message: "odd" } }));
  for (const format of [junit, markdown, html, annotations]) {
    assert.match(format(run), /odd/);
    assert.match(format(run), /passed, 0 failed/);
  }
});

Deno.test("every summary gives passed, failed, skipped and not run apart", () => {
  for (const format of [junit, markdown, html, annotations]) {
    assert.match(format(mixedRun()), /\d passed, 3 failed, 1 error, 1 skipped, 1 not run/);
  }
});

Deno.test("an inconclusive run is not green in any format", () => {
  const run = inconclusiveRun();
  assert.deepEqual(parseXml(junit(run))("testsuite").map(({ errors }) => errors), ["1", "1"]);
  for (const { summary, environment } of JSON.parse(acts(run))) {
    assert.deepEqual([summary.by_level.must.errors, environment.verdict], [1, "inconclusive"]);
  }
  assert.match(markdown(run), /^# ⚠️ INCONCLUSIVE: no message was accepted/);
  assert.match(html(run), /<title>Inconclusive/);
  assert.match(annotations(run), /^::error .*::INCONCLUSIVE/);
});

Deno.test("an agent's text stays text in XML, even characters that XML forbids", () => {
  const all = parseXml(junit(hostileRun()));
  assert.deepEqual([all("script"), all("img")], [[], []]);
  assert.match(all("failure")[0].message, /<script>.*\\x00\\ufffe\\uffff\ufffd/);
});

Deno.test("an agent's text stays text in Markdown", async () => {
  const rendered = await marked(markdown(hostileRun()));
  const tags = new Set(rendered.match(/(?<=<)[a-z!][a-z\d]*/g));
  const ours = "h1 h2 h3 p pre code details summary table thead tbody tr th td".split(" ");
  assert.deepEqual([...tags.difference(new Set(ours))], []);
  assert.equal(rendered.match(/<h1>/g)?.length, 1);
  assert.doesNotMatch(rendered.replace(/<code.*?<\/code>/gs, ""), /@PWNED/);
});

Deno.test("an agent's text cannot start a workflow command", () => {
  const lines = annotations(hostileRun()).trimEnd().split(/\r|\n/);
  assert.equal(lines.length, 2);
  assert.match(lines[1], /^::error file=[^:,]+,line=8,col=14,title=[^:,]+::.*100%250A/);
});

Deno.test("no format shows a credential, or a control character", () => {
  for (const format of [...Object.values(REPORT_FORMATS), annotations]) {
    assert.doesNotMatch(format(hostileRun()), /hunter2|[^\P{Cc}\n]/u);
  }
});

Deno.test("a report's folder is made, and a folder gets one ACTS file for each binding", async () => {
  await using dir = await tempDir();
  (await prepareReport("JUnit", `${dir.path}/new/junit.xml`))(mixedRun());
  (await prepareReport("acts", `${dir.path}/new/`))(mixedRun());
  const names = await Array.fromAsync(Deno.readDir(`${dir.path}/new`), ({ name }) => name);
  assert.deepEqual(names.sort(), [
    "acts-report-ferry-desk-jsonrpc-20260301T093000Z.json",
    "acts-report-ferry-desk-rest-20260301T093000Z.json",
    "junit.xml",
  ]);
  const rest = JSON.parse(await Deno.readTextFile(`${dir.path}/new/${names[1]}`));
  assert.equal(rest.transport, "rest");
});

Deno.test("a wrong format or path is refused before the run", async () => {
  await using dir = await tempDir();
  await assert.rejects(prepareReport("htlm", "x"), { code: "usage", hint: 'did you mean "html"?' });
  await assert.rejects(prepareReport("html", dir.path), { code: "usage", message: /is a folder/ });
});
