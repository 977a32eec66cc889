import assert from "node:assert/strict";
import { htmlReport } from "../../conformance/reports/html.ts";
import { hostileRun, inconclusiveRun, mixedRun } from "../conformance/reports/samples.ts";
import { assertInert, scrollsSideways, withPage } from "./chromium.ts";

Deno.test("the report gives the verdict and a matrix, with a failure open to its exchange", () =>
  withPage(htmlReport(mixedRun()), async (page) => {
    const verdict = await page.getByLabel("Verdict").innerText();
    assert.match(verdict, /Failed.*3\spassed\s3\sfailed\s1\serrors?\s1\sskipped\s1\snot run/s);
    const first = page.locator(".test").first();
    for (const label of ["JSON-RPC: failed", "HTTP+JSON: passed"]) {
      assert.ok(await first.getByLabel(label).isVisible());
    }
    assert.match(await first.innerText(), /A2A §3.1.*EXPECTED\s+"completed"\s+ACTUAL\s+"failed"/s);
    await first.locator(".call > summary").press("Enter");
    const exchange = await first.locator(".exchange").innerText();
    assert.match(exchange, /POST http:\/\/agent.test.*word-1\..*60 events left out.*word-100\./s);
  }));

Deno.test("the report is filtered by outcome, level and text, from the keyboard", () =>
  withPage(htmlReport(mixedRun()), async (page) => {
    const names = async () => (await page.locator(".name:visible").allInnerTexts()).join(" ");
    const shown = async () => (await names()).replace(/The | test/g, "");
    assert.equal(await shown(), "bad broken soft known good skipped late");
    await page.keyboard.press("/");
    await page.keyboard.type("No Stream");
    assert.equal(await shown(), "skipped");
    assert.deepEqual(await page.locator("h3:visible").allInnerTexts(), ["Ferries"]);
    await page.getByLabel("Search tests").clear();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Space");
    assert.equal(await shown(), "bad good skipped late");
    await page.keyboard.press("Space");
    await page.getByLabel("Level").selectOption("should");
    assert.equal(await shown(), "soft");
    assert.equal(await page.getByRole("status").innerText(), "1 of 7 tests");
  }));

Deno.test("an inconclusive report is amber, and follows the colour scheme", () =>
  withPage(htmlReport(inconclusiveRun()), async (page) => {
    const colour = () => page.evaluate("getComputedStyle(document.querySelector('h2')).color");
    assert.equal(await colour(), "rgb(138, 90, 0)");
    await page.emulateMedia({ colorScheme: "dark" });
    assert.equal(await colour(), "rgb(232, 185, 78)");
  }));

Deno.test("an agent's text stays text in the report, and fits a phone", () =>
  withPage(htmlReport(hostileRun()), async (page) => {
    await page.evaluate("document.querySelectorAll('details').forEach((it) => it.open = true)");
    await assertInert(page);
    assert.match(await page.locator(".message").innerText(), /<img id=PWNED.*&amp;.*\[masked\]/s);
    assert.equal(await scrollsSideways(page), false);
  }, { viewport: { width: 360, height: 700 } }));

Deno.test("the policy stops a script that is not the page's own", async () => {
  const tampered = htmlReport(mixedRun()).replace(
    "<main>",
    "<script>globalThis.PWNED=1</script>$&",
  );
  await assert.rejects(withPage(tampered, assertInert), /Content Security Policy/);
});
