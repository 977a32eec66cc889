import assert from "node:assert/strict";
import { connect, startMock } from "../../../mod.ts";
import { assertAccessible, openInspector, press, say, sees } from "./harness.ts";

Deno.test("a tap that is started in the page shows the second hop, and saves a mock", async () => {
  await using worker = await startMock({ name: "FX worker", replies: [{ say: "900 EUR" }] });
  let tapUrl = "";
  await using planner = await startMock({
    name: "Planner",
    replies: [async () => {
      await using agent = await connect(tapUrl);
      return `Your budget: ${(await agent.send("convert 100 USD")).text}`;
    }],
  });
  await using opened = await openInspector([planner.url]);
  const { page } = opened;
  await press(page, "Tap an agent");
  await page.getByRole("textbox", { name: "Agent to tap" }).fill(worker.url);
  await page.keyboard.press("Enter");
  const tap = page.getByRole("region", { name: "Tap on FX worker" });
  tapUrl = await tap.locator("code").first().innerText();

  await page.getByRole("navigation").getByRole("button", { name: "Planner" }).click();
  await sees(await say(page, "plan my budget"), "Your budget: 900 EUR");
  await sees(page.getByRole("complementary", { name: "Traffic" }), "convert 100 USD");

  await press(page, "FX worker (tap)");
  await assertAccessible(page);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(tap, "Save as a mock"),
  ]);
  assert.match(Deno.readTextFileSync(await download.path()), /convert 100 USD[^]*say: 900 EUR/);
  await press(tap, "Stop");
  await tap.waitFor({ state: "detached" });
  await assert.rejects(connect(tapUrl), /refused/);
});
