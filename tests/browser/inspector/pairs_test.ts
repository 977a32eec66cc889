import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { describeEndpoint } from "../../../lib/protocol/endpoint.ts";
import { PAIRS } from "../../server/pairs.ts";
import { begin, openInspector, openTab, press, say, sees, write } from "./harness.ts";

Deno.test("each area works with the demo agent", async (t) => {
  await using opened = await openInspector(["demo"]);
  const { page } = opened;
  const pane = page.getByRole("main");

  for (const { transport: binding, version } of PAIRS) {
    const label = describeEndpoint({ binding, version, url: "" });

    await t.step(`chat on ${label}`, async () => {
      await openTab(page, "Chat");
      await page.getByLabel("Interface").selectOption(label);
      await sees(page.getByRole("navigation"), label);
      await page.getByLabel("How to get the answer").selectOption("Wait");
      const asked = await say(page, "book a ferry");
      await sees(pane, /^Answers task/);
      await page.getByLabel("How to get the answer").selectOption("Stream");
      assert.match(
        await (await say(page, "North")).innerText(),
        /14A from North[^]*"seat"[^]*completed/,
      );
      assert.match(await asked.innerText(), /Which pier\?[^]*input-required/);
      assert.ok((await asked.innerText()).includes(label));

      const file = { name: "note.txt", mimeType: "text/plain", buffer: Buffer.from("añejo\r\n") };
      await page.locator(".composer input[type=file]").setInputFiles(file);
      await press(page, "Data");
      await write(page, "Data part", '{ "seats": 2 }');
      const echoed = (await say(page, "Ahoy")).locator(".answer");
      await sees(echoed, '"seats"');
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        echoed.getByRole("link").click(),
      ]);
      assert.equal(await Deno.readTextFile(await download.path()), "añejo\r\n");

      const slow = await begin(page, "slow");
      await press(slow, "Cancel task");
      await sees(slow, "canceled");
    });

    await t.step(`tasks and push configs on ${label}`, async () => {
      const slow = await begin(page, "slow 600");
      await sees(slow, "working");
      await press(slow, "Stop");
      await sees(slow, "Stopped");
      await openTab(page, "Tasks");
      await page.getByLabel("State").selectOption("working");
      await pane.getByRole("row", { name: "completed" }).first().waitFor({ state: "detached" });
      await pane.getByRole("row", { name: "working" }).click();
      await sees(pane.locator(".entries"), "slow 600");

      const configs = page.getByRole("region", { name: "Push configs" });
      await press(configs, "Notify this inspector");
      await configs.getByTitle("Get this config").click();
      await sees(configs, /"token": "\[masked]"/);
      await press(pane, "Subscribe");
      await press(pane.locator(".answer"), "Cancel task");
      await sees(pane.getByRole("heading"), "canceled");
      await sees(page.getByRole("region", { name: "Notifications" }), /canceled/);
      await configs.getByRole("button", { name: /^Delete config/ }).click();
      await sees(configs, "The task has none");
      await press(pane, "All tasks");
      await page.getByLabel("State").selectOption("");
    });

    await t.step(`credentials and the extended card on ${label}`, async () => {
      await openTab(page, "Card");
      await sees(pane, "A2A 1.0 card");
      await page.getByLabel("Extended card").check();
      await press(pane, "Set credentials");
      await page.getByLabel("Token", { exact: true }).fill("itk-valid-token");
      await press(pane, "Add");
      await sees(page.getByRole("region", { name: "Credentials" }).getByRole("list"), "Bearer");
      await sees(pane, `${label} at`);
      await openTab(page, "Card");
      await page.getByLabel("Extended card").check();
      await sees(pane, "Extended card, A2A");
      await sees(pane, /^Valid$/);
      assert.doesNotMatch(await page.content(), /itk-valid-token/);

      await openTab(page, "Connection");
      await press(pane, "Remove Bearer token");
      await pane.getByRole("button", { name: "Remove Bearer token" }).waitFor({
        state: "detached",
      });
      await openTab(page, "Chat");
      await press(pane, "Clear");
      await press(pane, "hello");
      await sees(pane, "Hello! I am the demo agent.");
    });
  }
});
