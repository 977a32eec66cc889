import assert from "node:assert/strict";
import { describeEndpoint } from "../../../lib/protocol/endpoint.ts";
import { PAIRS } from "../../server/pairs.ts";
import { downloaded } from "../chromium.ts";
import { assertAccessible, openInspector, openTab, press, say, sees } from "./harness.ts";

Deno.test("the Tests tab", async (t) => {
  await using opened = await openInspector(["demo"]);
  const { page } = opened;
  const pane = page.getByRole("main");
  const verdict = pane.getByLabel("Verdict");
  async function retype(text: string) {
    // Filling over coloured text makes Chromium add inline styles, which the page's policy reports.
    const editor = page.getByRole("textbox", { name: "Scenario in YAML" });
    for (const key of ["ControlOrMeta+a", "Delete"]) await editor.press(key);
    await editor.fill(text);
  }

  await t.step("says that a conversation with no answer cannot be saved", async () => {
    await openTab(page, "Tests");
    await press(pane, "Scenario");
    await press(pane, "Use the conversation");
    await sees(pane.getByRole("alert"), "nothing has been answered");
  });

  await t.step("turns the conversation into a scenario, and downloads it", async () => {
    await openTab(page, "Chat");
    for (const text of ["book a ferry", "North"]) await say(page, text);
    await openTab(page, "Tests");
    await press(pane, "Use the conversation");
    await sees(pane, "input-required");
    assert.match(
      await downloaded(page, () => press(pane, "Download")),
      /^name: book a ferry[^]*North/m,
    );
  });

  for (const { transport: binding, version } of PAIRS) {
    const label = describeEndpoint({ binding, version, url: "" });
    await t.step(`runs that scenario on ${label}`, async () => {
      await page.getByLabel("Interface").selectOption(label);
      await sees(page.getByRole("navigation"), label);
      await press(pane, "Run");
      await sees(verdict, label);
      assert.match(await verdict.innerText(), /Passed[^]*1\spassed/);
    });
  }

  await t.step("marks a mistake at its line, and links a failure to its call", async () => {
    await retype("name: Fails\nsteps:\n  - send: fail\n    expcet: {}");
    await sees(pane.locator(".note"), /Line 4.*expect/);
    await retype("name: Fails\nsteps:\n  - send: fail\n    expect: { state: completed }");
    await press(pane, "Run");
    await sees(pane.locator(".observed"), "The timetable is offline");
    await pane.getByText("failed here").click();
    await pane.getByRole("button", { name: /in Traffic/ }).click();
    await sees(page.getByLabel("Details", { exact: true }), "test Fails");
    await assertAccessible(page);
  });

  await t.step("stops a run, which a reload does not", async () => {
    await retype("name: Slow\nsteps:\n  - send: slow 600");
    await press(pane, "Run");
    await pane.getByRole("progressbar").waitFor();
    await page.reload();
    await press(pane, "Stop");
    await sees(verdict, "Inconclusive");
  });

  await t.step("says how many messages conformance sends, and saves its report", async () => {
    await press(pane, "Conformance");
    await sees(pane, "Sends up to 60 messages");
    await pane.getByLabel("gRPC").uncheck();
    await sees(pane, "Sends up to 40 messages");
    await press(pane, "Run conformance");
    await verdict.waitFor();
    assert.equal(await verdict.getByRole("heading").innerText(), "Passed", await pane.innerText());
    assert.deepEqual(await pane.locator(".matrix-head .cell").allInnerTexts(), [
      "JSON-RPC",
      "HTTP+JSON",
    ]);
    assert.match(await downloaded(page, () => press(pane, "JUnit")), /<testsuites .*failures="0"/);
    await page.setViewportSize({ width: 400, height: 800 });
    await page.emulateMedia({ colorScheme: "dark" });
    await page.locator("aside").waitFor({ state: "detached" });
    await assertAccessible(page);
  });

  await t.step("keeps test messages out of the chat", async () => {
    await openTab(page, "Chat");
    await sees(pane, "Which pier?");
    assert.equal(await page.locator(".turn").count(), 2);
  });
});
