/** Opens the real inspector in Chromium, and holds its page to being quiet and self-contained. */
import assert from "node:assert/strict";
import type { BrowserContextOptions, Page } from "playwright-core";
import axe from "npm:axe-core@4.14.1";
import type { RunOptions } from "../../support/cli.ts";
import { runInspector } from "../../support/inspector.ts";
import { launchChromium } from "../chromium.ts";
import { closedPort } from "../../support/servers.ts";

const VIEWPORT = { width: 1400, height: 860 };

/** Starts a browser. Disposing of it checks that no page logged an error or called another origin. */
export async function startBrowser(options: BrowserContextOptions = {}) {
  const browser = await launchChromium();
  const context = await browser.newContext({ viewport: VIEWPORT, ...options });
  context.setDefaultTimeout(60_000);
  const noise: string[] = [];
  return {
    context,
    async open(url: string) {
      const page = await context.newPage();
      page.on("request", (request) => {
        if (!request.url().startsWith(new URL(url).origin)) noise.push(request.url());
      });
      // A breach of the page's policy is reported on the console, as are error statuses and hints.
      page.on("console", (message) => {
        if (!/^(Failed to load resource|\[DOM])/.test(message.text())) noise.push(message.text());
      });
      page.on("pageerror", (error) => noise.push(error.stack ?? error.message));
      await page.goto(url);
      return page;
    },
    async [Symbol.asyncDispose]() {
      await browser.close();
      assert.deepEqual(noise, []);
    },
  };
}

/** Runs `a2ash inspect` with some arguments, and opens its link. */
export async function openInspector(
  args: string[] = [],
  { browser: browserOptions, ...options }: RunOptions & { browser?: BrowserContextOptions } = {},
) {
  await using stack = new AsyncDisposableStack();
  const inspector = stack.use(await runInspector(args, options));
  const browser = stack.use(await startBrowser(browserOptions));
  const page = await browser.open(inspector.url);
  const owned = stack.move();
  return { inspector, browser, page, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

export function openTab(page: Page, name: string) {
  return page.getByRole("tab", { name }).click();
}

export function press(scope: Pick<Page, "getByRole">, name: string) {
  return scope.getByRole("button", { name, exact: true }).click();
}

/** Sends a message, and gives its turn as soon as that shows. */
export async function begin(page: Page, text: string) {
  const box = page.getByRole("textbox", { name: "Message", exact: true });
  // The feed can show a turn's end before its request is answered, and until then Enter is ignored.
  await page.locator(".composer[aria-busy=false]").waitFor();
  await box.fill(text);
  const turn = page.locator(".turn").nth(await page.locator(".turn").count());
  await box.press("Enter");
  await turn.waitFor();
  return turn;
}

/** Sends a message, and gives its turn once that has ended. */
export async function say(page: Page, text: string) {
  const turn = await begin(page, text);
  await turn.and(page.locator("[aria-busy=false]")).waitFor();
  return turn;
}

/** Waits until some text shows. */
export function sees(scope: Pick<Page, "getByText">, text: string | RegExp) {
  return scope.getByText(text).first().waitFor();
}

/** Connects to another agent, and waits until it is the selected one. */
export async function addAgent(page: Page, address: string) {
  await press(page, "Add agent");
  await page.getByRole("textbox", { name: "Address" }).fill(address);
  await page.keyboard.press("Enter");
  await page.getByRole("tablist").first().waitFor();
}

/** Replaces the text of a code editor. */
export async function write(page: Page, label: string, text: string) {
  const editor = page.getByRole("textbox", { name: label });
  // Typing over coloured text makes Chromium try an inline style, which the policy reports.
  await editor.press("Control+a");
  await editor.press("Backspace");
  await page.keyboard.insertText(text);
}

/** An address on loopback at which nothing listens. */
export function closedAddress() {
  return `127.0.0.1:${closedPort()}`;
}

/** Asserts that axe finds nothing serious, and that nothing sticks out of the window. */
export async function assertAccessible(page: Page) {
  if (await page.evaluate("typeof axe") === "undefined") await page.evaluate(axe.source);
  const faults = await page.evaluate(`axe.run({ resultTypes: ["violations"], preload: false })
    .then(({ violations }) => violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => id + ": " + node.html.slice(0, 200) + node.failureSummary)))`);
  assert.deepEqual(faults, []);
  const overflowing = await page.evaluate(
    `[document.body, ...document.querySelectorAll(".scroll, .transcript, .composer")]
      .filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.className || "body")`,
  );
  assert.deepEqual(overflowing, []);
}
