/** Visits every screen. With SCREENSHOTS set to a folder, it saves a picture of each there. */
import { cardFor } from "../../support/agents/mock.ts";
import { showcaseAgent } from "../../support/agents/showcase.ts";
import {
  addAgent,
  assertAccessible,
  begin,
  closedAddress,
  openInspector,
  openTab,
  press,
  say,
  sees,
} from "./harness.ts";

const LOOKS = [[1400, "light"], [400, "dark"], [800, "light"], [2000, "dark"]] as const;
const folder = Deno.env.get("SCREENSHOTS");

Deno.test("every screen is accessible and fits, light and dark, narrow and wide", async (t) => {
  await using agent = showcaseAgent((url) => ({ ...cardFor(url), version: 1, skill: [] }));
  await using opened = await openInspector([], { browser: { reducedMotion: "reduce" } });
  const { page } = opened;
  const pane = page.getByRole("main");

  const screen = (name: string, reach: () => Promise<unknown>) =>
    t.step(name, async () => {
      await reach();
      for (const [width, colorScheme] of LOOKS.toReversed()) {
        await page.setViewportSize({ width, height: 860 });
        await page.emulateMedia({ colorScheme });
        await page.locator("aside").waitFor({ state: width > 1080 ? "visible" : "detached" });
        if (folder) await page.screenshot({ path: `${folder}/${name} ${width}.png` });
        await assertAccessible(page);
      }
    });

  await screen("adding an agent", () => pane.getByText("Options").click());
  await screen("a failed connection", async () => {
    await addAgent(page, closedAddress());
    await sees(pane, "refused");
  });
  await screen("an empty chat", async () => {
    await addAgent(page, "demo");
    await sees(pane, "book a ferry");
  });
  await screen("no tasks", async () => {
    await openTab(page, "Tasks");
    await sees(pane, "No tasks");
  });
  await screen("a busy chat", async () => {
    await openTab(page, "Chat");
    for (const text of ["book a ferry", "North", "fail"]) await say(page, text);
    await page.getByLabel("How to get the answer").selectOption("Push");
    await say(page, "file");
    await page.getByLabel("How to get the answer").selectOption("Stream");
    await begin(page, "slow 600");
    await press(pane, "Metadata");
    await page.getByRole("textbox", { name: "Request metadata" }).waitFor();
  });
  await screen("tasks", async () => {
    await openTab(page, "Tasks");
    await sees(pane, "4 tasks");
  });
  await screen("a task", async () => {
    await pane.getByRole("row").last().click();
    await press(pane, "Notify this inspector");
    await sees(pane, "/hooks/");
  });
  await screen("a connection", async () => {
    await openTab(page, "Connection");
    await page.getByLabel("Token", { exact: true }).fill("itk-valid-token");
    await press(pane, "Add");
    await sees(pane, "••••");
    await press(pane, "Diagnose");
    await sees(pane, "accepted");
    await press(pane, "OAuth");
  });
  await screen("rich answers", async () => {
    await addAgent(page, agent.url);
    for (const text of ["media", "markdown"]) await say(page, text);
  });
  await screen("a fault and a form", async () => {
    for (const text of ["faulty", "form"]) await say(page, text);
  });
  await screen("a faulty card", async () => {
    await openTab(page, "Card");
    await sees(pane, "Invalid");
  });
  await screen("a card's JSON", () => press(pane, "JSON"));
  await screen("the card editor", async () => {
    await press(pane, "Edit a copy");
    await sees(pane, "Line 4");
  });
  await screen("an agent that has gone", async () => {
    await agent[Symbol.asyncDispose]();
    await page.locator(".agent-row").last().click();
    await openTab(page, "Chat");
    await sees(await say(page, "Ahoy"), "Diagnose");
  });
});
