/** Opens a page from a file in the `chromium` on PATH, and holds it to being offline and quiet. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { tempDir } from "../support/cli.ts";

const executablePath = Deno.env.get("PATH")!.split(delimiter)
  .map((folder) => join(folder, "chromium")).find((path) => existsSync(path));

export function launchChromium() {
  assert.ok(executablePath, "These tests need chromium on PATH");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export async function withPage(
  html: string,
  test: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
) {
  await using dir = await tempDir();
  const url = pathToFileURL(join(dir.path, "page.html"));
  await Deno.writeTextFile(url, html);
  await using browser = await launchChromium();
  const page = await browser.newPage(options);
  page.setDefaultTimeout(120_000);
  const noise: string[] = [];
  page.on("request", (request) => request.url() !== url.href && noise.push(request.url()));
  // A breach of the page's policy is reported on the console.
  page.on("console", (message) => noise.push(message.text()));
  page.on("pageerror", (error) => noise.push(error.message));
  await page.goto(url.href);
  await test(page);
  assert.deepEqual(noise, []);
}

/** Asserts that the hostile text added no element and ran no script, and gave away no secret. */
export async function assertInert(page: Page) {
  assert.equal(await page.evaluate("typeof PWNED"), "undefined");
  assert.equal(
    await page.locator("img, a:not([href^='https://github.com/a2aproject/A2A/'])").count(),
    0,
  );
  assert.doesNotMatch(await page.content(), /hunter2/);
}

export async function scrollsSideways(page: Page) {
  return await page.evaluate("document.documentElement.scrollWidth > innerWidth");
}

/** What was copied, once a copy button shows that it has copied. It needs `clipboard-read`. */
export async function clipboardOf(page: Page) {
  await page.locator(".copy.copied").first().waitFor();
  return await page.evaluate<string>("navigator.clipboard.readText()");
}

/** The text of the file that an action makes the browser save. */
export async function downloaded(page: Page, action: () => Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return await Deno.readTextFile(await download.path());
}
