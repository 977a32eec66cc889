import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { tracePage } from "../../lib/view/html/trace.ts";
import { demoTraffic, hostileTraffic, longStream } from "../view/samples.ts";
import { secondHop } from "../view/second_hop.ts";
import { assertInert, clipboardOf, scrollsSideways, withPage } from "./chromium.ts";
import { assertAccessible, press, sees } from "./inspector/harness.ts";

const details = (page: Page) => page.getByLabel("Details", { exact: true });
const labels = async (page: Page) =>
  (await page.locator(".diagram .label .gist").allInnerTexts()).map((text) => text.trim());
const numbers = async (page: Page) =>
  (await page.locator(".table .list-row > .number").allInnerTexts()).join(" ");

/** Searches, and waits until that many exchanges are left. */
async function search(page: Page, text: string, left: number) {
  await page.getByLabel("Search").clear();
  await sees(page.locator(".totals"), /^\d+ exchanges?/);
  await page.getByLabel("Search").fill(text);
  await sees(page.locator(".totals"), new RegExp(`^${left} of`));
}

Deno.test("the trace draws calls, events and pushes in order, and each opens", async () =>
  await withPage(tracePage(await demoTraffic()), async (page) => {
    assert.deepEqual((await labels(page)).slice(2, 10), [
      "SendMessage book a ferry",
      "task input-required · Which pier?",
      "SendStreamingMessage Good morning",
      "task working",
      "status working",
      "artifact result · Echo: Good morning",
      "status completed",
      "4 events · status completed",
    ]);
    assert.deepEqual(await page.locator(".lanes .name").allInnerTexts(), [
      "a2ash",
      "Demo Agent",
      "Webhook",
    ]);
    await page.keyboard.press("Enter");
    await details(page).locator(".request summary").click();
    assert.match(
      await details(page).innerText(),
      /authorization\s+Bearer \[masked\].*"text": "book a ferry"/s,
    );
    await page.getByRole("option", { name: /artifact result · Echo/ }).click();
    await sees(details(page).locator(".event-data"), '"Echo: Good morning"');
    await page.getByRole("option", { name: /Push notification status completed/ }).click();
    await sees(details(page).locator(".request"), "TASK_STATE_COMPLETED");
    await page.keyboard.press("Escape");
    assert.ok(await details(page).isHidden());
  }, { viewport: { width: 1280, height: 1200 } }));

Deno.test("the trace's list", (t) =>
  withPage(tracePage(secondHop()), async (page) => {
    await press(page, "List");
    const row = (text: string) => page.getByRole("option", { name: text });

    await t.step("gives the binding and the time, and an error is not green", async () => {
      assert.match(await row("USD to XYZ").innerText(), /Rates\s+JSON-RPC 1.0\s+200.*20 ms/s);
      assert.equal(await row("USD to XYZ").locator(".status.bad").count(), 1);
      assert.equal(await row("USD to EUR").locator(".status.good").count(), 1);
    });
    await t.step("sorts by a column, either way", async () => {
      await page.getByTitle("Sort by Time").click();
      assert.match(await numbers(page), /^2 3 [46] [46] 5 1$/);
      await page.getByTitle("Sort by Time").click();
      assert.match(await numbers(page), /^1 5 /);
      await page.getByTitle("Sort by number").click();
    });
    await t.step("filters by problems, a failed task included, and by findings", async () => {
      await page.getByLabel("Problems").check();
      assert.equal(await numbers(page), "2 3 5");
      await page.getByLabel("Findings").check();
      assert.equal(await numbers(page), "2 3");
      await page.getByLabel("Problems").uncheck();
      await page.getByLabel("Findings").uncheck();
    });
    await t.step("finds text as it is displayed, and a test's id", async () => {
      for (
        const [text, found] of [['"text": "USD to XYZ"', "5"], ["plans-a-budget", "2"], [
          "authorization: bearer",
          "2",
        ]]
      ) {
        await search(page, text, 1);
        assert.equal(await numbers(page), found);
      }
      await search(page, "nowhere to be found", 0);
      await press(page, "Clear the filters");
      assert.equal(await numbers(page), "1 2 3 4 5 6");
    });
    await t.step("shows a finding under its line, in a body and in an event", async () => {
      await row("convert 100 USD").click();
      await sees(details(page).locator(".flagged"), '"done"');
      await row("budget 100 USD").click();
      await page.getByRole("option", { name: "task working" }).click();
      await press(details(page), "The artifact has no name");
      assert.match(await details(page).locator(".flagged + .finding:focus").innerText(), /Fix: /);
      assert.equal(await details(page).locator(".flagged").innerText(), '      "artifact": {');
    });
    await t.step("copies a body as it crossed the wire", async () => {
      await row("USD to XYZ").click();
      await sees(details(page).getByRole("heading"), /^SendMessage/);
      await press(details(page), "Copy the response body");
      assert.equal(await clipboardOf(page), secondHop().exchanges[4].response!.body);
    });
    await t.step("is accessible, and keeps its numbers at 400 px", async () => {
      for (const [width, colorScheme] of [[2000, "light"], [400, "dark"]] as const) {
        await page.setViewportSize({ width, height: 800 });
        await page.emulateMedia({ colorScheme });
        for (const mode of ["List", "Diagram"]) {
          await press(page, mode);
          assert.match(await row("USD to XYZ").innerText(), /(^|#)5\b/);
          await assertAccessible(page);
        }
      }
    });
  }, { viewport: { width: 1400, height: 800 }, permissions: ["clipboard-read"] }));

Deno.test("each of 200,000 events can be reached, and few are drawn", () =>
  withPage(tracePage({ exchanges: [longStream(200_000)], dropped: 4 }), async (page) => {
    assert.match(await page.locator("header").innerText(), /dropped 4 earlier exchanges/);
    assert.ok((await labels(page)).includes("… 199,984 more events"));
    await sees(details(page).locator(".event-data"), "word-200000.");
    await page.evaluate("document.querySelector('.events .virtual-list').scrollTop /= 2");
    await page.getByRole("option", { name: /word-100000\./ }).waitFor();
    assert.ok(await page.locator("*").count() < 1000);
    await page.getByLabel("Search").fill("word-123456.");
    await sees(details(page).locator(".event-data mark"), "word-123456.");
  }));

Deno.test("an agent's text stays text in the trace, and fits a phone", () =>
  withPage(tracePage(hostileTraffic()), async (page) => {
    for (let arrow = 0; arrow < 4; arrow++) {
      await page.keyboard.press(arrow === 0 ? "Enter" : "ArrowDown");
      await assertInert(page);
      assert.match(await details(page).innerText(), /<img id=PWNED.*json-syntax/s);
      assert.equal(await scrollsSideways(page), false);
    }
  }, { viewport: { width: 360, height: 700 } }));

Deno.test("a trace of nothing says so", () =>
  withPage(tracePage({ exchanges: [], dropped: 0 }), (page) => sees(page, "No traffic")));
