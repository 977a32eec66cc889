/** A hosted inspector behind a real nginx with TLS, set up as the manual says. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { startDemoAgent } from "../../../mod.ts";
import { chunk, events, serveAgent, task } from "../../support/agents/mock.ts";
import { server } from "../../support/certificates.ts";
import { tempDir } from "../../support/cli.ts";
import { runInspector } from "../../support/inspector.ts";
import { closedPort } from "../../support/servers.ts";
import { begin, say, sees, startBrowser } from "./harness.ts";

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
