/** Runs the Dockerfile's commands outside Docker, with a temporary folder in place of `/`. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { tempDir } from "../support/cli.ts";
import { signIn } from "../support/inspector.ts";
import { closedPort } from "../support/servers.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const NOBODY = 65534;

Deno.test("the Dockerfile's commands give a hosted inspector that needs no root and no download", async () => {
  await using root = await tempDir();
  Deno.chmodSync(root.path, 0o755);
  const ignored = Deno.readTextFileSync(`${ROOT}.dockerignore`).trim().split("\n");
  const env = { npm_config_prefix: `${root.path}/usr` };
  const settings: Record<string, string> = {};
  for (
    const [, name, given] of Deno.readTextFileSync(`${ROOT}Dockerfile`).matchAll(/^([A-Z]+) (.*)/gm)
  ) {
    const rest = settings[name] = given.replace(/(?<=^| )\//g, `${root.path}/`);
    const [from, to] = rest.split(" ").slice(-2);
    const filter = (path: string) => !ignored.includes(relative(ROOT, path));
    if (name === "COPY" && from === ".") {
      cpSync(ROOT, settings.WORKDIR, { recursive: true, filter });
    } else if (name === "COPY") cpSync(from, to, { recursive: true });
    else if (name === "RUN") {
      execFileSync("sh", ["-c", rest], {
        cwd: settings.WORKDIR,
        env: { ...Deno.env.toObject(), ...env },
      });
    }
  }
  assert.equal(settings.USER, "node");

  const [program, ...args] = [...JSON.parse(settings.ENTRYPOINT), ...JSON.parse(settings.CMD)];
  const HOME = `${root.path}/home`;
  Deno.mkdirSync(HOME);
  Deno.chmodSync(HOME, 0o777);
  cpSync(
    execFileSync("node", ["-p", "process.execPath"]).toString().trim(),
    `${root.path}/usr/bin/node`,
  );
  const port = closedPort();
  const child = new Deno.Command(`${root.path}/usr/bin/${program}`, {
    args: [...args, "--host", "127.0.0.1"],
    cwd: HOME,
    clearEnv: true,
    env: {
      HOME,
      PATH: `${root.path}/usr/bin:/usr/bin:/bin`,
      PORT: String(port),
      NPM_CONFIG_REGISTRY: `http://127.0.0.1:${closedPort()}`,
    },
    ...Deno.uid() === 0 && { uid: NOBODY, gid: NOBODY },
    stdout: "piped",
  }).spawn();
  try {
    const { value } = await child.stdout.values({ preventCancel: true }).next();
    const url = new TextDecoder().decode(value).trim();
    assert.equal(url, `http://127.0.0.1:${port}/`);
    assert.equal(await (await fetch(`${url}healthz`)).text(), "ok\n");
    assert.ok((await (await fetch(`${url}app.js`)).text()).length > 10_000);
    await using user = await signIn(url);
    await user.call("POST agents", { address: url });
    assert.match((await user.until("agents", (it) => it.problem)).problem.message, /egress policy/);
    assert.deepEqual(
      (await user.call("POST tests/check", { text: "steps: [{ send: Hi }]" })).body,
      { mistakes: [] },
    );
  } finally {
    child.kill("SIGTERM");
    assert.equal((await child.status).code, 0);
  }
});
