import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import type { Page } from "playwright-core";
import { describeEndpoint } from "../../../lib/protocol/endpoint.ts";
import { harFile } from "../../../lib/view/traffic/har.ts";
import { PAIRS } from "../../server/pairs.ts";
import { events, serveAgent, task } from "../../support/agents/mock.ts";
import { showcaseAgent } from "../../support/agents/showcase.ts";
import { secondHop } from "../../view/second_hop.ts";
import { clipboardOf, downloaded } from "../chromium.ts";
import {
  addAgent,
  assertAccessible,
  begin,
  openInspector,
  openTab,
  press,
  say,
  sees,
  write,
} from "./harness.ts";

const details = (page: Page) => page.getByLabel("Details", { exact: true });
const rows = (page: Page) => page.getByLabel("Exchanges").getByRole("option");

Deno.test("the Traffic pane", async (t) => {
  await using faulty = showcaseAgent();
  await using opened = await openInspector(["demo", "--bearer", "itk-valid-token"], {
    browser: { permissions: ["clipboard-read", "clipboard-write"] },
  });
  const { page } = opened;
  const pane = page.getByRole("complementary", { name: "Traffic" });
  const open = (name: string, text: string) =>
    pane.locator("input[type=file]")
      .setInputFiles({ name, mimeType: "application/json", buffer: Buffer.from(text) });

  for (const { transport: binding, version } of PAIRS) {
    const label = describeEndpoint({ binding, version, url: "" });
    await t.step(`shows a message's exchange, and resends it edited, on ${label}`, async () => {
      await page.getByLabel("Interface").selectOption(label);
      await sees(page.getByRole("navigation"), label);
      const turn = await say(page, `Ahoy ${binding} ${version}`);
      await turn.getByRole("button", { name: /#\d+/ }).click();
      await sees(details(page), label.replace(" · A2A", ""));
      await sees(details(page), `Echo: Ahoy ${binding} ${version}`);

      await press(pane, "Edit and resend");
      const dialog = page.getByRole("dialog");
      assert.match(
        await dialog.getByLabel("Headers").inputValue(),
        /authorization: Bearer \[masked]/,
      );
      const body = await dialog.getByRole("textbox", { name: "Body" }).innerText();
      await write(page, "Body", body.replace("Ahoy", "Avast"));
      await press(dialog, "Send");
      await sees(details(page), `Echo: Avast ${binding} ${version}`);
      assert.equal(
        await pane.getByRole("button", { name: "Copy as curl" }).count(),
        binding === "grpc" ? 0 : 1,
      );
    });
  }

  await t.step("copies a call as a curl command, with a variable for the credential", async () => {
    await pane.getByLabel("Search").fill("ahoy jsonrpc 1.0");
    await sees(pane, /^1 of/);
    await rows(page).click();
    await press(pane, "Copy as curl");
    assert.match(await clipboardOf(page), /curl [^]*Bearer '"\$A2A\w+"[^]*Ahoy jsonrpc 1\.0/);
    assert.doesNotMatch(await clipboardOf(page) + await page.content(), /itk-valid-token/);
  });

  await t.step("refuses to resend to a host that is no connected agent's", async () => {
    await press(pane, "Edit and resend");
    await page.getByRole("dialog").getByLabel("URL").fill(faulty.url);
    await press(page.getByRole("dialog"), "Send");
    await sees(page.getByRole("dialog"), "no connected agent is there");
    await assertAccessible(page);
    await page.keyboard.press("Escape");
  });

  await t.step("follows an open stream, and a link to it clears the search", async () => {
    const slow = await begin(page, "slow 600");
    await slow.getByRole("button", { name: /#\d+/ }).click();
    await sees(details(page), "still open");
    assert.equal(await pane.getByLabel("Search").inputValue(), "");
    await press(slow, "Cancel task");
    await sees(details(page).getByLabel("Events"), "status canceled");
  });

  await t.step("a reload keeps the open exchange and the search", async () => {
    await pane.getByLabel("Search").fill("slow 600");
    await sees(pane.locator(".totals"), /^\d+ of /);
    await page.reload();
    await sees(pane.locator(".totals"), /^\d+ of /);
    await sees(details(page).getByLabel("Events"), "status canceled");
    await pane.getByLabel("Search").fill("");
    await sees(pane.locator(".totals"), /^\d+ exchanges/);
  });

  await t.step("saves a HAR file and opens it again, and a reload loses nothing", async () => {
    const [total] = /^\d+ exchanges/.exec(await pane.locator(".totals").innerText())!;
    const har = await downloaded(page, () => press(pane, "Save HAR"));
    assert.doesNotMatch(har, /itk-valid-token/);
    await open("saved.har", har);
    await pane.getByRole("button", { name: "saved.har", pressed: true }).waitFor();
    await page.reload();
    await sees(pane, total);
    await open("notes.har", "{}");
    await sees(pane, 'Cannot read "notes.har" as a HAR file');
    await press(pane, "Dismiss");
  });

  await t.step("draws a lifeline for each agent of a file", async () => {
    await open("hop.har", harFile(secondHop()));
    await press(pane, "Diagram");
    await pane.getByLabel("FX worker to Rates").waitFor({ state: "attached" });
    await press(pane, "List");
    await press(pane, "Close the file");
    await sees(pane, "SendStreamingMessage");
  });

  await t.step("clears the list, and shows a finding at its place", async () => {
    await press(pane, "Clear the list");
    await sees(pane, "No traffic");
    await assertAccessible(page);
    await addAgent(page, faulty.url);
    await say(page, "faulty");
    await pane.getByLabel("Findings").check();
    await rows(page).last().click();
    await details(page).locator(".flagged + .finding").first().waitFor();
    await assertAccessible(page);
  });

  await t.step("copies all of a body or an event that it shows shortened", async () => {
    const text = `${"All aboard. ".repeat(30_000)}The end.`;
    await using wordy = serveAgent((seen) => events(seen, [{ task: task("COMPLETED", text) }]));
    await addAgent(page, wordy.url);
    await sees(page.getByRole("main"), "harbour ferry");
    await (await say(page, "Ahoy")).getByRole("button", { name: /^#\d+/ }).click();
    await sees(details(page), "Shortened here");
    await press(details(page), "Copy the event");
    const { result } = JSON.parse(await clipboardOf(page));
    assert.equal(result.task.artifacts[0].parts[0].text, text);
    await pane.getByLabel("Findings").check();
    await rows(page).last().click();
  });

  await t.step("is a tab of its own at 400 px, and keeps its filters", async () => {
    await page.setViewportSize({ width: 400, height: 800 });
    await page.emulateMedia({ colorScheme: "dark" });
    await openTab(page, "Traffic");
    assert.ok(await page.getByLabel("Findings").isChecked());
    await page.getByLabel("Exchanges").getByRole("option", { selected: true }).waitFor();
    await assertAccessible(page);
  });
});
