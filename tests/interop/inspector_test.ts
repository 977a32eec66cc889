import assert from "node:assert/strict";
import { assertAccessible, openInspector, press, say, sees } from "../browser/inspector/harness.ts";
import { startFramework } from "./frameworks.ts";

Deno.test("the inspector's chat shows Google ADK's steps, and answers its approvals", async (t) => {
  await using adk = await startFramework("adk");
  await using opened = await openInspector([adk.url]);
  const { page } = opened;

  for (const delivery of ["stream", "wait"]) {
    await t.step(delivery, async () => {
      await page.getByLabel("How to get the answer").selectOption(delivery);
      const converted = await say(page, "convert 100 USD");
      assert.equal(await converted.locator(".markdown").innerText(), "That is 90 EUR.");
      await converted.locator("summary").click();
      await sees(converted, /convert \{.*"amount":100/);
      assert.match(await converted.innerText(), /thought[^]*← \{.*"amount":90[^]*\d+ tokens/);

      for (const [choice, said] of [["Approve", "Approved"], ["Deny", "Denied"]]) {
        await press(page, "New conversation");
        await sees(page, "Starts a new conversation");
        const asked = await say(page, "book seat 14A");
        await sees(asked, /^Approve book_seat \{"seat":"14A"}/);
        await assertAccessible(page);
        await press(asked, choice);
        const answered = page.locator(".turn[aria-busy=false]:last-child")
          .filter({ hasText: `${said} book_seat` });
        await answered.locator("summary").click();
        await sees(answered.locator(".steps ol"), choice === "Deny" ? "Denied" : "←");
        assert.equal(await page.getByRole("button", { name: choice, exact: true }).count(), 0);
      }
      await press(page, "Clear");
      await page.locator(".transcript").waitFor({ state: "detached" });
    });
  }
});
