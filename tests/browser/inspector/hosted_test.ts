/** A hosted inspector behind a real nginx with TLS, set up as the manual says. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { startDemoAgent } from "../../../mod.ts";
import { chunk, events, serveAgent, task } from "../../support/agents/mock.ts";
import { server } from "../../support/certificates.ts";
import { tempDir } from "../../support/cli.ts";
import { runInspector } from "../../support/inspector.ts";
import { closedPort } from "../../support/servers.ts";
import { begin, openInspector, press, say, sees, startBrowser } from "./harness.ts";

const MANUAL = Deno.readTextFileSync(new URL("../../../docs/hosted.md", import.meta.url));

async function behindNginx(origin: string) {
  const dir = await tempDir();
  const port = closedPort();
  const location = /```nginx\n([^`]+)/.exec(MANUAL)![1]
    .replace("location /", "location /inspector/").replace("http://127.0.0.1:8080", origin);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((it) =>
    `${it}_temp_path ${it};`
  );
  await Deno.writeTextFile(`${dir.path}/tls.pem`, server.cert + server.key);
  await Deno.writeTextFile(
    `${dir.path}/nginx.conf`,
    `daemon off; master_process off; pid pid; events {}
    http { access_log off; ${temporary.join(" ")} server {
      listen 127.0.0.1:${port} ssl; ssl_certificate tls.pem; ssl_certificate_key tls.pem; ${location} } }`,
  );
  const args = ["-p", dir.path, "-c", "nginx.conf", "-e", "stderr"];
  const nginx = new Deno.Command("nginx", { args }).spawn();
  const isUp = () =>
    Deno.connect({ hostname: "127.0.0.1", port }).then((it) => (it.close(), true), () => false);
  for (let tries = 0; !await isUp(); tries++) await sleep(50, assert.ok(tries < 200));
  return {
    url: `https://localhost:${port}/inspector/`,
    async [Symbol.asyncDispose]() {
      nginx.kill();
      await nginx.status;
      await dir[Symbol.asyncDispose]();
    },
  };
}

Deno.test("behind nginx, two browsers each have their own agents, live streams and refusals", async () => {
  await using demo = await startDemoAgent();
  await using endless = serveAgent((seen) =>
    events(seen, [{ task: task("WORKING") }, chunk("So far")], "hang")
  );
  const flags =
    "--hosted --host 127.0.0.1 --client-header X-Forwarded-For --egress-allow 127.0.0.1 --max-streams 1";
  await using inspector = await runInspector(flags.split(" "));
  await using nginx = await behindNginx(inspector.origin);
  await using first = await startBrowser({ ignoreHTTPSErrors: true });
  await using second = await startBrowser({ ignoreHTTPSErrors: true });
  const [ann, bob] = [await first.open(nginx.url), await second.open(nginx.url)];
  const connect = async (page: typeof ann, address: string) => {
    const box = page.getByRole("textbox", { name: /address/i }).first();
    await box.fill(address);
    await box.press("Enter");
  };

  await connect(ann, endless.url);
  await sees(await begin(ann, "Ann asks"), "So far");
  await bob.getByRole("textbox", { name: /address/i }).first().waitFor();
  assert.doesNotMatch(await bob.locator("body").innerText(), /Ferry Desk|Ann asks|demo agent/i);
  await connect(bob, demo.url);
  await sees(await say(bob, "book a ferry"), "Which pier?");
  await ann.reload();
  await sees(ann, "So far");
  assert.doesNotMatch(await ann.locator("body").innerText(), /pier/);

  await ann.getByRole("textbox", { name: "Message", exact: true }).fill("Again");
  await ann.keyboard.press("Enter");
  await sees(ann, "(--max-streams)");
  assert.equal(await ann.evaluate("document.cookie"), "");
});

const HOSTED = "--hosted --host 127.0.0.1 --egress-allow 127.0.0.1".split(" ");

Deno.test("when a session ends, every tab says so, and they share the next one", async () => {
  await using demo = await startDemoAgent();
  await using first = await openInspector(HOSTED);
  const { page, browser, inspector } = first;
  const other = await browser.open(inspector.url);
  await sees(other, "Connect to an agent");
  assert.doesNotMatch((await other.locator("body").textContent())!, /SLIM|localhost|Tap an agent/);
  await inspector.stop();
  await using _second = await runInspector([...HOSTED, "--port", new URL(inspector.url).port]);
  for (const tab of [page, other]) await sees(tab, "Your session has ended");
  await page.getByRole("textbox", { name: "Address" }).fill(demo.url);
  await page.keyboard.press("Enter");
  for (const tab of [page, other]) await tab.locator(".agent-row").waitFor();
  await press(page, "Dismiss");
  await page.getByText("Your session has ended").waitFor({ state: "detached" });
});

Deno.test("more tabs than a browser has connections work, since hidden ones let go of theirs", async () => {
  await using opened = await openInspector(HOSTED);
  const setHidden = (page: typeof opened.page, value: boolean) =>
    page.evaluate(
      `Object.defineProperty(document, "hidden", { value: ${value}, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"))`,
    );
  const tabs = [opened.page];
  while (tabs.length < 8) {
    await sees(tabs.at(-1)!, "Connect to an agent");
    await setHidden(tabs.at(-1)!, true);
    tabs.push(await opened.browser.open(opened.inspector.url));
  }
  await tabs[7].getByRole("textbox", { name: "Address" }).fill(`127.0.0.1:${closedPort()}`);
  await tabs[7].keyboard.press("Enter");
  await setHidden(tabs[3], false);
  // The first tab keeps its connection, so that the session stays open.
  for (const index of [7, 3, 0]) await tabs[index].locator(".agent-row").waitFor();
});
