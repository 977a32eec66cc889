import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { tracePage } from "../../lib/view/html/trace.ts";
import { demoTraffic, hostileTraffic, longStream } from "../view/samples.ts";
import { assertInert, scrollsSideways, withPage } from "./chromium.ts";

const demo = tracePage(await demoTraffic());
const details = (page: Page) => page.getByLabel("Details").innerText();
const labels = (page: Page) => page.locator(".label").allInnerTexts();

Deno.test("the trace draws calls, events and pushes in order, and each opens", () =>
  withPage(demo, async (page) => {
    assert.deepEqual((await labels(page)).slice(2, 10), [
      "SendMessage book a ferry",
      "200 task input-required · Which pier?",
      "SendStreamingMessage Good morning",
      "event 1 task working",
      "event 2 status working",
      "event 3 artifact result · Echo: Good morning",
      "event 4 status completed",
      "200 4 events · status completed",
    ]);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    assert.match(await details(page), /authorization\s+Bearer \[masked\].*"text": "book a ferry"/s);
    await page.getByRole("option", { name: /event 3/ }).click();
    assert.match(await details(page), /^event 3.*"text": "Echo: Good morning"/s);
    await page.getByRole("option", { name: /push status completed/ }).click();
    assert.match(await details(page), /^Push notification.*TASK_STATE_COMPLETED/s);
  }, { viewport: { width: 1280, height: 1200 } }));

Deno.test("the trace is filtered by problems, events and text", () =>
  withPage(demo, async (page) => {
    await page.getByLabel("Events", { exact: true }).uncheck();
    assert.equal(await page.locator(".row.event").count(), 0);
    await page.getByLabel("Problems only").check();
    assert.match(
      (await labels(page)).join("\n"),
      /^GetTask no-such-task\n200 TaskNotFoundError.*$/,
    );
    await page.getByLabel("Search").fill("application/grpc");
    assert.equal((await labels(page)).length, 2);
    await page.getByLabel("Search").fill("nowhere to be found");
    assert.equal(await details(page), "Nothing matches.");
  }));

Deno.test("each of 200,000 events can be reached, and few are drawn", () =>
  withPage(tracePage({ exchanges: [longStream(200_000)], dropped: 4 }), async (page) => {
    assert.match(await page.locator("header").innerText(), /dropped 4 earlier exchanges/);
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowUp");
    assert.match(await details(page), /^event 200000.*word-200000\./s);
    assert.ok(await page.getByRole("option", { selected: true }).isVisible());
    await page.evaluate("document.querySelector('#arrows').scrollTop /= 2");
    await page.getByRole("option", { name: /word-100000\./ }).waitFor();
    assert.ok(await page.locator("*").count() < 1000);
    await page.getByLabel("Search").fill("word-123456.");
    assert.match(await details(page), /^event 123456/);
  }));

Deno.test("an agent's text stays text in the trace, and fits a phone", () =>
  withPage(tracePage(hostileTraffic()), async (page) => {
    for (let arrow = 0; arrow < 4; arrow++) {
      await assertInert(page);
      assert.match(await details(page), /<img id=PWNED.*json-syntax/s);
      assert.equal(await scrollsSideways(page), false);
      await page.keyboard.press("ArrowDown");
    }
  }, { viewport: { width: 360, height: 700 } }));

Deno.test("a trace of nothing says so", () =>
  withPage(tracePage({ exchanges: [], dropped: 0 }), async (page) => {
    assert.equal(await details(page), "No traffic.");
  }));
