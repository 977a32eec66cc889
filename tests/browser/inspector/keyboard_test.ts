import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { connect } from "../../../mod.ts";
import { browse, guardedAgent, identityProvider } from "../../auth/identity_provider.ts";
import { answer, cardFor, serveAgent, task } from "../../support/agents/mock.ts";
import { clipboardOf, downloaded } from "../chromium.ts";
import { openInspector, press, sees } from "./harness.ts";

/** More presses of Tab than any screen has controls. */
const MAX_TABS = 150;

/** Ways to use a page with no mouse. */
function byKeyboard(page: Page) {
  const { keyboard } = page;
  const pane = page.getByRole("main");
  const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
  const hasFocus = async (target: Locator) => await target.and(page.locator(":focus")).count() > 0;
  const getsFocus = (target: Locator) => target.and(page.locator(":focus")).waitFor();

  async function tabTo(target: Locator) {
    await target.waitFor();
    for (let presses = 0; !await hasFocus(target); presses++) {
      assert.ok(presses < MAX_TABS, `Tab does not reach ${target}`);
      await keyboard.press("Tab");
    }
  }
  async function activate(target: Locator) {
    await tabTo(target);
    await keyboard.press("Enter");
  }
  async function openTab(name: string) {
    await tabTo(page.getByRole("tab", { selected: true }));
    while (!await hasFocus(page.getByRole("tab", { name }))) await keyboard.press("ArrowRight");
  }
  async function send(text: string) {
    await tabTo(page.getByRole("textbox", { name: "Message", exact: true }));
    await keyboard.type(`${text}\n`);
  }

  return { keyboard, pane, button, getsFocus, tabTo, activate, openTab, send };
}

Deno.test("an agent is debugged by keyboard alone", async (t) => {
  await using agent = serveAgent((seen) => {
    if (!seen.headers.has("authorization")) return new Response(null, { status: 401 });
    const done = task("COMPLETED", "All aboard");
    const results = { GetTask: done, ListTasks: { tasks: [done] }, SendMessage: { task: done } };
    return answer(seen, results[seen.body.method]);
  }, (url) => ({ ...cardFor(url), capabilities: {}, version: 1, defaultInputModes: "text/plain" }));
  await using opened = await openInspector();
  const { page } = opened;
  const { keyboard, pane, button, getsFocus, tabTo, activate, openTab, send } = byKeyboard(page);

  await t.step("connects, is refused, and lands on the field for the token", async () => {
    await getsFocus(page.getByRole("textbox", { name: "Address" }));
    await keyboard.type(`${agent.url}\n`);
    await send("Ahoy");
    await activate(button("Set credentials"));
    await getsFocus(page.getByLabel("Token", { exact: true }));
    await keyboard.type("a-valid-token\n");
    await sees(pane, "••••");
    await openTab("Chat");
    await send("Ahoy");
    await sees(pane, "All aboard");
  });

  await t.step("goes from a finding on the card to that finding's own line", async () => {
    await openTab("Card");
    await activate(pane.locator(".finding", { hasText: "defaultInputModes" }).getByRole("button"));
    await getsFocus(pane.locator(".code-block .finding", { hasText: "defaultInputModes" }));
  });

  await t.step("opens a task, and goes back to the list", async () => {
    await openTab("Tasks");
    await activate(button("t-1"));
    await sees(pane, "Artifacts");
    await activate(button("All tasks"));
    await sees(pane, "1 task");
  });

  await t.step("tabs through the scenario's editor, runs it and saves a report", async () => {
    await openTab("Tests");
    await activate(button("Scenario"));
    await tabTo(page.getByRole("textbox", { name: "Scenario in YAML" }));
    await activate(button("Run"));
    const result = pane.locator(".test", { hasText: "It answers a greeting" });
    await activate(result.locator("> summary"));
    await result.locator(".test-detail").waitFor();
    assert.match(await downloaded(page, () => activate(button("JUnit"))), /<testsuites/);
  });

  await t.step("picks an exchange, resends it and closes its panel", async () => {
    const details = page.getByLabel("Details", { exact: true });
    await tabTo(page.getByRole("listbox", { name: "Exchanges" }));
    await keyboard.press("Home");
    await keyboard.press("ArrowDown");
    await sees(details, "401");
    await activate(button("Edit and resend"));
    await activate(page.getByRole("dialog").getByRole("button", { name: "Send" }));
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await details.getByText(/^#2 /).waitFor({ state: "detached" });
    await activate(button("Close the details"));
    await details.waitFor({ state: "hidden" });
    await getsFocus(page.getByRole("listbox", { name: "Exchanges" }));
  });
});

Deno.test("a login, a tap and the diagram are used by keyboard alone", async (t) => {
  using idp = await identityProvider();
  const openIdConnectUrl = `${idp.url}/.well-known/openid-configuration`;
  await using agent = guardedAgent(
    idp,
    () => ({ openIdConnectSecurityScheme: { openIdConnectUrl } }),
  );
  await using opened = await openInspector([agent.url], {
    browser: { permissions: ["clipboard-read", "clipboard-write"] },
  });
  const { page } = opened;
  const { keyboard, pane, button, getsFocus, tabTo, activate, openTab, send } = byKeyboard(page);

  await t.step("logs in with a device code", async () => {
    await send("Who am I?");
    await activate(button("Set credentials"));
    await getsFocus(page.getByLabel("Client id"));
    await keyboard.type("person");
    await activate(page.getByText("Identity provider and scopes"));
    await tabTo(page.getByLabel("Flow"));
    await keyboard.type("Device");
    await activate(button("Log in"));
    const link = page.getByRole("link", { name: "login page" });
    await tabTo(link);
    await browse((await link.getAttribute("href"))!);
    await sees(pane, /as person/);
    await openTab("Chat");
    await send("Who am I?");
    await sees(pane, /^person: /);
  });

  await t.step("starts a tap, copies its address, saves a mock and stops it", async () => {
    await activate(button("Tap an agent"));
    await getsFocus(page.getByLabel("Agent to tap"));
    await keyboard.type("demo");
    await tabTo(page.getByLabel("The tap's port"));
    await keyboard.type("ninety\n");
    await sees(page.getByRole("alert"), /ninety/);
    for (const _ of "ninety") await keyboard.press("Backspace");
    await keyboard.press("Enter");
    await activate(button("Copy the tap's address"));
    await using caller = await connect(await clipboardOf(page));
    await caller.send("through the tap");
    await sees(page.getByRole("complementary"), "Echo: through the tap");
    assert.match(await downloaded(page, () => activate(button("Save as a mock"))), /the tap/);
    await activate(button("Stop"));
    await button("Stop").waitFor({ state: "detached" });
  });

  await t.step("walks along the diagram, and closes an exchange", async () => {
    const diagram = page.getByRole("listbox", { name: "Sequence diagram" });
    const details = page.getByLabel("Details", { exact: true });
    await activate(button("Diagram"));
    await tabTo(diagram);
    await keyboard.press("Home");
    await sees(details, "agent-card.json");
    await keyboard.press("End");
    await sees(details, "Echo: through the tap");
    await keyboard.press("Escape");
    await details.waitFor({ state: "hidden" });
    await getsFocus(diagram);
  });

  await t.step("types in an editor as soon as it opens", async () => {
    await activate(button("Check a card"));
    await getsFocus(page.getByRole("textbox", { name: "Agent card" }));
    await activate(page.locator(".agent-row"));
    await activate(button("Data"));
    await getsFocus(page.getByRole("textbox", { name: "Data part" }));
  });
});

Deno.test("an editor keeps every edit, though several come within one frame", async () => {
  await using opened = await openInspector();
  const { page } = opened;
  await press(page, "Check a card");
  const editor = page.getByRole("main").getByRole("textbox");
  await editor.press("Control+a");
  await editor.press("Backspace");
  const word = "abcdefghijklmnopqrstuvwxyz";
  await editor.evaluate(async (element, word) => {
    for (const letter of word) {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", letter);
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
      // This lets the page render, but not paint.
      await Promise.resolve();
    }
  }, word);
  await sees(page.getByRole("main"), "Not JSON");
  assert.equal(await editor.innerText(), word);
});
