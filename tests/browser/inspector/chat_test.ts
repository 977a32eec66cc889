import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { showcaseAgent } from "../../support/agents/showcase.ts";
import { addAgent, begin, openInspector, openTab, press, say, sees, write } from "./harness.ts";

function asksBeforeReload(page: Page) {
  return page.evaluate('!dispatchEvent(new Event("beforeunload", { cancelable: true }))');
}

Deno.test("an agent's answers in the chat", async (t) => {
  await using agent = showcaseAgent();
  await using opened = await openInspector([agent.url]);
  const { page } = opened;
  const lastSent = () => agent.requests.findLast(({ body }) => body.params?.message)!;
  const downloads = () => agent.requests.filter(({ url }) => url.pathname === "/deck.png").length;

  await t.step("Markdown is laid out", async () => {
    const turn = await say(page, "markdown");
    assert.equal(await turn.locator("strong").innerText(), "North");
    assert.equal(await turn.getByRole("row").count(), 3);
    assert.equal(
      await turn.getByRole("link").getAttribute("href"),
      "https://ferry.example.com/fares",
    );
  });

  await t.step("HTML, SVG and scripts stay text or downloads", async () => {
    const turn = await say(page, "hostile");
    await sees(turn, "<script>window.PWNED = 1</script>");
    assert.equal(await turn.locator("img, script, iframe, object").count(), 0);
    for (const link of await turn.getByRole("link").all()) {
      assert.match((await link.getAttribute("href"))!, /^api\/files\/|\/deck\.png$/);
    }
    assert.equal(await page.evaluate("typeof PWNED"), "undefined");
  });

  await t.step("pictures and sound play, and a remote file waits for a click", async () => {
    const turn = await say(page, "media");
    await page.evaluate("document.querySelector('.turn img').decode()");
    await page.evaluate("document.querySelector('audio').play()");
    assert.equal(downloads(), 0);
    await press(turn, "Load");
    await turn.getByRole("img", { name: "deck.png" }).waitFor();
    assert.equal(downloads(), 1);
  });

  await t.step("a form is filled in, and goes back to its task as data", async () => {
    const form = (await say(page, "form")).getByRole("form");
    await form.getByLabel("Passenger").fill("Ann");
    await form.getByLabel("ticket").fill("9007199254740993");
    await openTab(page, "Card");
    assert.ok(await asksBeforeReload(page));
    await openTab(page, "Chat");
    const before = agent.requests.length;
    await form.getByRole("button", { name: "Submit" }).dblclick();
    await sees(page, "Noted.");
    assert.ok(!await asksBeforeReload(page));
    assert.equal(agent.requests.length, before + 1);
    const { taskId, parts: [{ data }] } = lastSent().body.params.message;
    assert.match(taskId, /^t-/);
    assert.deepEqual({ ...data, ticket: 0 }, {
      name: "Ann",
      pier: "South",
      ticket: 0,
      bicycle: false,
    });
    await sees(page.locator(".sent"), "9007199254740993");
    assert.equal(await form.count(), 0);
  });

  await t.step("a long answer is cut, and opens whole", async () => {
    const link = (await say(page, "long")).getByRole("link", { name: /^Open all/ });
    const [tab] = await Promise.all([page.context().waitForEvent("page"), link.click()]);
    await sees(tab, /The end\.$/);
    await tab.close();
  });

  await t.step("a fault shows with its fix, under the answer", async () => {
    const turn = await say(page, "faulty");
    assert.match(
      await turn.locator(".finding").first().innerText(),
      /Error[^]*Fix:[^]*Exchange #\d/,
    );
  });

  await t.step("files are dropped and pasted", async () => {
    await page.evaluate(`for (const [type, name] of [["drop", "a.txt"], ["paste", "b.png"]]) {
      const data = new DataTransfer();
      data.items.add(new File([name], name));
      const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      const event = type === "drop" ? new DragEvent(type, init) : new ClipboardEvent(type, init);
      document.querySelector(".composer textarea").dispatchEvent(event);
    }`);
    await sees(page, "b.png");
    assert.ok(await asksBeforeReload(page));
    await say(page, "");
    const { parts } = lastSent().body.params.message;
    assert.deepEqual(parts.map(({ raw }: { raw: string }) => atob(raw)), ["a.txt", "b.png"]);
  });

  await t.step("broken metadata is refused with its place, and the text is kept", async () => {
    const box = page.getByRole("textbox", { name: "Message", exact: true });
    await press(page, "Metadata");
    await write(page, "Message metadata", '{ "a": 1 }');
    await write(page, "Request metadata", '{ "b": }');
    await box.fill("Ahoy");
    await box.press("Enter");
    await sees(
      page,
      /Cannot read the request metadata as JSON: value expected at line 1, column 8/,
    );
    assert.equal(await box.inputValue(), "Ahoy");
    await write(page, "Request metadata", '{ "b": 2 }');
    await say(page, "Ahoy");
    const { message, metadata } = lastSent().body.params;
    assert.deepEqual([message.metadata, metadata], [{ a: 1 }, { b: 2 }]);
    await press(page, "Metadata");
  });

  await t.step("a raw request goes as it was written", async () => {
    const message = { messageId: "mine", role: "ROLE_USER", parts: [{ text: "By hand" }] };
    await press(page, "Raw");
    await write(
      page,
      "Raw request",
      JSON.stringify({ message, configuration: { historyLength: 1 } }),
    );
    await page.keyboard.press("Control+Enter");
    await sees(page.locator(".turn[aria-busy=false]"), "By hand");
    assert.deepEqual(lastSent().body.params, { message, configuration: { historyLength: 1 } });
    await press(page, "Raw");
  });

  await t.step("an editor that is switched off keeps its text, and does not send it", async () => {
    const editors = { Data: "Data part", Metadata: "Request metadata", Raw: "Raw request" };
    for (const [button, label] of Object.entries(editors)) {
      await press(page, button);
      assert.doesNotMatch(await page.getByRole("textbox", { name: label }).innerText(), /By hand/);
      await write(page, label, '{ "kept": 1 }');
      await press(page, button);
      await press(page, button);
      await sees(page.getByRole("textbox", { name: label }), '"kept"');
      await press(page, button);
    }
    await say(page, "Ahoy");
    assert.doesNotMatch(JSON.stringify(lastSent().body), /kept/);
  });

  await t.step("a new conversation has no context, and an earlier one can go on", async () => {
    await press(page, "New conversation");
    await sees(page, "Starts a new conversation");
    await say(page, "Ahoy");
    assert.equal(lastSent().body.params.message.contextId, undefined);
    await page.getByRole("button", { name: "Continue" }).first().click();
    await sees(page, "In conversation c-1");
    await say(page, "Ahoy");
    assert.equal(lastSent().body.params.message.contextId, "c-1");
  });

  await t.step("a long conversation opens at its end, and unfolds", async () => {
    for (const text of ["long", "long"]) await say(page, text);
    await page.reload();
    await page.locator(".turn").first().waitFor();
    assert.equal(await page.locator(".turn").count(), 2);
    await press(page, "Show earlier messages");
    await sees(page, "By hand");
  });

  await t.step("an agent that cannot list its tasks shows the ones seen here", async () => {
    await openTab(page, "Tasks");
    await sees(page, "These are the tasks seen here");
    await page.getByRole("cell", { name: "t-1", exact: true }).click();
    await sees(page.getByRole("alert"), "Task not found");
    await sees(page.getByRole("alert"), "the Tasks tab shows");
  });
});

Deno.test("nothing is lost", async (t) => {
  await using opened = await openInspector();
  const { page, browser, inspector } = opened;
  const box = page.getByRole("textbox", { name: "Message", exact: true });
  await addAgent(page, "demo");

  await t.step("by a reload during a stream", async () => {
    const turn = await begin(page, "story");
    await box.fill("half a thought");
    await page.reload();
    await sees(turn, /^Once upon a time, .* home for tea\.$/);
    assert.equal(await box.inputValue(), "half a thought");
    assert.doesNotMatch(page.url(), /token/);
  });

  await t.step("from a form by a look at another tab, and none of it is stored", async () => {
    await openTab(page, "Connection");
    await press(page, "OAuth");
    await page.getByLabel("Client secret").fill("half-a-secret");
    await openTab(page, "Card");
    await openTab(page, "Connection");
    assert.equal(await page.getByLabel("Client secret").inputValue(), "half-a-secret");
    const stored = await page.evaluate<string>("JSON.stringify([sessionStorage, localStorage])");
    assert.doesNotMatch(stored, /half-a-secret/);
    const asked = page.waitForEvent("dialog");
    await page.evaluate("setTimeout(() => location.reload())");
    await (await asked).dismiss();
    await page.getByLabel("Client secret").clear();
    assert.ok(!await asksBeforeReload(page));
    await openTab(page, "Chat");
  });

  await t.step("in a second tab, or while the connection is down", async () => {
    const second = await browser.open(inspector.origin);
    await sees(second, "home for tea");
    await page.route("**/api/feed", (route) => route.abort());
    await page.evaluate("stop()");
    await sees(page, "Cannot reach a2ash");
    await press(second, "Clear");
    await second.locator(".turn").waitFor({ state: "detached" });
    await say(second, "Meanwhile");
    await page.unrouteAll();
    await page.locator(".outage").waitFor({ state: "detached" });
    assert.deepEqual(await page.locator(".sent").allInnerTexts(), ["Meanwhile"]);
    await second.close();
  });

  await t.step("when a limit refuses a message", async () => {
    const json = { message: "Too many requests: --request-rate is 5 a second" };
    await page.route("**/messages", (route) => route.fulfill({ status: 429, json }), { times: 1 });
    await box.press("Enter");
    await sees(page.getByRole("form", { name: "New message" }), json.message);
    assert.equal(await box.inputValue(), "half a thought");
  });

  await t.step("when the server has gone, which the page says", async () => {
    await inspector.stop();
    await sees(page.locator(".outage"), "Cannot reach a2ash");
    await sees(page, "Echo: Meanwhile");
  });
});

Deno.test("tasks are paged, pushed, carried on in the chat and saved as a test", async () => {
  await using opened = await openInspector(["demo"]);
  const { page } = opened;
  await page.getByLabel("How to get the answer").selectOption("Push");
  await sees(await say(page, "slow 0.2"), "completed");
  await page.getByLabel("How to get the answer").selectOption("Wait");
  await say(page, "book a ferry");
  await press(page, "New conversation");
  await sees(page, "Starts a new conversation");
  for (let count = 0; count < 25; count++) await say(page, `Ahoy ${count}`);

  await openTab(page, "Tasks");
  await sees(page, "27 tasks · page 1");
  await sees(page.getByRole("region", { name: "Notifications" }), "completed");
  await press(page, "Next");
  await page.getByRole("row", { name: "input-required" }).click();
  await press(page, "Continue in chat");
  await sees(page, /^Answers task/);
  await sees(await say(page, "South"), "Booked seat 14A from South.");
  await press(page, "Clear");
  await page.locator(".transcript").waitFor({ state: "detached" });
  await say(page, "Keep this");
  await press(page, "Save as test");
  await sees(page, "send: Keep this");
});
