import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { htmlReport } from "../../conformance/reports/html.ts";
import { hostileRun, inconclusiveRun, mixedRun, suiteRun } from "../conformance/reports/samples.ts";
import { assertInert, clipboardOf, scrollsSideways, withPage } from "./chromium.ts";
import { assertAccessible, press, sees } from "./inspector/harness.ts";

async function shown(page: Page) {
  const names = await page.locator(".test:visible .test-name > :first-child").allInnerTexts();
  return names.join(" ").replace(/The | test/g, "");
}

Deno.test("the report gives the verdict and a matrix, with a failure open to its exchange", () =>
  withPage(htmlReport(mixedRun()), async (page) => {
    const verdict = await page.getByLabel("Verdict").innerText();
    assert.match(verdict, /Failed.*3\spassed\s3\sfailed\s1\serrors?\s1\sskipped\s1\snot run/s);
    const first = page.locator(".test").first();
    for (const label of ["JSON-RPC: failed", "HTTP+JSON: passed"]) {
      assert.ok(await first.getByLabel(label).isVisible());
    }
    await sees(first, "flows/a,b.yaml:8:14");
    assert.match(await first.innerText(), /A2A §3.1.*expected\s+"completed"\s+actual\s+"failed"/s);
    await first.locator(".call > summary").press("Enter");
    await sees(first.locator(".event-data"), "word-100.");
    assert.match(
      await first.innerText(),
      /POST http:\/\/agent.test.*60 events after number 20 left out/s,
    );
  }));

Deno.test("a report of the built-in suite", (t) =>
  withPage(htmlReport(suiteRun()), async (page) => {
    const first = page.locator(".test").first();

    await t.step("tells a failure in words, each answer under its own binding", async () => {
      await sees(first, "Compare Major.Minor");
      assert.deepEqual(await first.locator(".observed").allInnerTexts(), [
        'JSON-RPC a result: {"state":"working"}',
        'HTTP+JSON a result: {"state":"failed"}',
      ]);
      assert.match(await first.getByRole("link").getAttribute("href") ?? "", /#362-server-resp/);
    });
    await t.step("marks the exchange that failed, which need not be the last", async () => {
      const calls = await first.getByLabel("Exchanges on JSON-RPC").locator("summary")
        .allInnerTexts();
      assert.deepEqual(calls.map((text) => text.includes("failed here")), [true, false]);
    });
    await t.step("copies the command, and the whole failure", async () => {
      await press(first, "Copy the command");
      assert.match(await clipboardOf(page), /^a2ash conformance .* --debug$/);
      await page.locator(".copied").waitFor({ state: "detached" });
      await press(first, "Copy this failure as text");
      assert.match(await clipboardOf(page), /^An unsupported.*MUST, A2A §3.6.2\n +sent +GetTask/);
    });
    await t.step("explains its signs and counts, and what was not exercised", async () => {
      assert.match(
        await page.getByLabel("Legend").innerText(),
        /does not fail the run.*does not apply/s,
      );
      await sees(page.getByLabel("Verdict"), "Of the 8 that failed, 4 failed the run");
      await page.getByText("1 requirement not exercised").click();
      await sees(page.locator(".unexercised"), /second caller. To run it: give --bearer/);
    });
    await t.step("keeps the filters and the list in step after Back", async () => {
      await page.getByLabel("Passed", { exact: true }).uncheck();
      await page.getByLabel("Level").selectOption("should");
      await page.goto("about:blank");
      await page.goBack();
      await sees(page, "1 of 46 tests");
      assert.equal(await shown(page), "soft");
      assert.equal(await page.getByLabel("Level").inputValue(), "should");
      await page.getByLabel("Level").selectOption("");
      await page.getByLabel("Passed", { exact: true }).check();
    });
    await t.step(
      "at 400 px keeps the level, and the focused row out from under the head",
      async () => {
        await page.setViewportSize({ width: 400, height: 500 });
        assert.ok(await first.getByText("MUST").isVisible());
        await page.locator(".test > summary").last().focus();
        for (let row = 0; row < 30; row++) {
          await page.keyboard.press("Shift+Tab");
          const [focused, head] = await Promise.all(
            [":focus", ".matrix-head"].map((selector) => page.locator(selector).boundingBox()),
          );
          assert.ok(focused!.y >= head!.y + head!.height, `row ${row} is under the head`);
        }
      },
    );
    await t.step("is accessible, light and dark", async () => {
      await first.locator(".call > summary").first().click();
      await sees(first, "Fix: ");
      for (const [width, colorScheme] of [[400, "dark"], [2000, "light"]] as const) {
        await page.setViewportSize({ width, height: 800 });
        await page.emulateMedia({ colorScheme });
        await assertAccessible(page);
      }
    });
  }, { permissions: ["clipboard-read"] }));

Deno.test("the report is filtered by outcome, level and text, from the keyboard", () =>
  withPage(htmlReport(mixedRun()), async (page) => {
    assert.equal(await shown(page), "bad broken soft known good skipped late");
    await page.keyboard.press("/");
    await page.keyboard.type("No Stream");
    assert.equal(await shown(page), "skipped");
    assert.deepEqual(await page.locator("h3:visible").allInnerTexts(), ["Ferries"]);
    await page.getByLabel("Search tests").clear();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Space");
    assert.equal(await shown(page), "bad good skipped late");
    await page.keyboard.press("Space");
    await page.getByLabel("Level").selectOption("should");
    assert.equal(await shown(page), "soft");
    assert.equal(await page.getByRole("status").innerText(), "1 of 7 tests");
  }));

Deno.test("an inconclusive report is amber, and follows the colour scheme", () =>
  withPage(htmlReport(inconclusiveRun()), async (page) => {
    const colour = () => page.evaluate("getComputedStyle(document.querySelector('h2')).color");
    assert.equal(await colour(), "rgb(130, 84, 0)");
    await page.emulateMedia({ colorScheme: "dark" });
    assert.equal(await colour(), "rgb(232, 185, 78)");
  }));

Deno.test("an agent's text stays text in the report, and fits a phone", () =>
  withPage(htmlReport(hostileRun()), async (page) => {
    await page.locator(".call > summary").press("Enter");
    await sees(page.locator(".event-data"), "PWNED");
    await assertInert(page);
    assert.match(await page.locator(".observed").innerText(), /<img id=PWNED.*&amp;.*\[masked\]/s);
    assert.equal(await scrollsSideways(page), false);
  }, { viewport: { width: 360, height: 700 } }));

Deno.test("where scripts are blocked, the report still gives the verdict and the failures", () =>
  withPage(htmlReport(suiteRun()), async (page) => {
    const text = await page.locator("body").innerText();
    assert.match(text, /FAILED: 1 MUST test failed.*unsupported version.*Compare Major.Minor/s);
  }, { javaScriptEnabled: false }));

Deno.test("the policy stops a script that is not the page's own", async () => {
  const tampered = htmlReport(mixedRun()).replace(
    "<body>",
    "$&<script>globalThis.PWNED=1</script>",
  );
  await assert.rejects(withPage(tampered, assertInert), /Content Security Policy/);
});
