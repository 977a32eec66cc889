/** `--bearer-command` and `--aws-sigv4`. tests/interop has botocore check a signature that is sent. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { signForAws } from "../../lib/auth/aws_sigv4.ts";
import { Session } from "../../lib/client/session/session.ts";
import { connect } from "../../mod.ts";
import { answer, type Seen, serveAgent, task } from "../support/agents/mock.ts";
import { a2ash, isRunning, spawnCli, tempDir } from "../support/cli.ts";

const done = (seen: Seen) => answer(seen, { task: task("COMPLETED", "Nine.") });

Deno.test("a bearer command runs when first needed, and once more after a 401", async () => {
  await using dir = await tempDir();
  const runs = `${dir.path}/runs`;
  let wanted = "Bearer token-number-1";
  await using server = serveAgent((seen) =>
    seen.headers.get("authorization") === wanted ? done(seen) : new Response(null, { status: 401 })
  );
  const bearerCommand = `echo >> ${runs}; echo token-number-$(($(wc -l < ${runs})))`;
  await using agent = await connect(server.url, { bearerCommand });
  assert.equal(existsSync(runs), false);
  const crowd = () => Promise.all(Array.from({ length: 10 }, () => agent.send("When?")));
  await crowd();
  await crowd();
  assert.equal(Deno.readTextFileSync(runs), "\n");
  wanted = "Bearer token-number-2";
  await crowd();
  assert.equal(Deno.readTextFileSync(runs), "\n\n");
  assert.doesNotMatch(JSON.stringify(agent.traffic), /token-number/);
});

Deno.test("a bearer command that gives no token is refused with its cause, and nothing is sent", async () => {
  await using server = serveAgent(done);
  const cases = [
    ["echo Log in first >&2; exit 3", /status 3: "Log in first"/],
    ["echo abcdef; echo Saving abcdef failed >&2; false", /status 1: "Saving … failed"/],
    ["true", /printed nothing/],
    ["echo Your token is; echo abcdef", /printed more than a token$/],
    ["read answer", /status 1/],
    ["yes", /over 1 MiB/],
  ] as const;
  for (const [bearerCommand, message] of cases) {
    await using agent = await connect(server.url, { bearerCommand });
    await assert.rejects(agent.send("When?"), { code: "unauthorized", message });
  }
  assert.ok(server.requests.every(({ method }) => method === "GET"));
  await using session = new Session();
  await assert.rejects(session.open(server.url, { bearerCommand: "true" }), /may not start/);
});

Deno.test("a bearer command does not wait for a program that it leaves running", async () => {
  await using server = serveAgent(done);
  const bearerCommand = "sleep 600 & echo open-sesame";
  await using agent = await connect(server.url, { bearerCommand });
  assert.equal((await agent.send("When?")).text, "Nine.");
});

Deno.test("a bearer command that hangs ends with a2ash, and so do its children", async () => {
  await using server = serveAgent(done);
  await Promise.all(([undefined, "SIGINT", "SIGKILL"] as const).map(async (signal) => {
    await using home = await tempDir();
    const pidFile = `${home.path}/pid`;
    // The second child of a2ash is its guard, without which nothing can clean up after SIGKILL.
    const guarded = "until [ $(ps -A -o ppid= | grep -cw $PPID) -ge 2 ]; do sleep 0.05; done";
    const command = `sleep 600 & echo $! > new; ${signal ? guarded : ":"}; mv new pid; wait`;
    const flags = ["--bearer-command", command, ...signal ? [] : ["--timeout", "3s"]];
    const child = spawnCli(["send", "When?", "-a", server.url, ...flags], { home: home.path });
    while (!existsSync(pidFile)) await sleep(20);
    if (signal) child.kill(signal);
    const [{ stderr }] = await Promise.all([child.output(), child.stdin.close()]);
    if (!signal) assert.match(new TextDecoder().decode(stderr), /Timed out after 3 s/);
    const pid = Deno.readTextFileSync(pidFile).trim();
    for (let tries = 0; tries < 200 && isRunning(pid); tries++) await sleep(50);
    assert.equal(isRunning(pid), false);
  }));
});

Deno.test("a bearer command comes from the user's own config file, and from no other", async () => {
  await using home = await tempDir();
  await using server = serveAgent(done);
  const setting = `bearer-command: touch ran; echo open-sesame\nagent-card: ${server.url}\n`;
  const send = (...flags: string[]) =>
    a2ash(["send", "When?", "-a", server.url, ...flags], { home: home.path });
  await Deno.writeTextFile(`${home.path}/project.yaml`, setting);
  const { code, stderr } = await send("--config", "project.yaml");
  assert.deepEqual([code, existsSync(`${home.path}/ran`)], [2, false]);
  assert.match(stderr, /project.yaml:1: Cannot take bearer-command/);
  await Deno.mkdir(`${home.path}/.config/a2ash`, { recursive: true });
  await Deno.writeTextFile(`${home.path}/.config/a2ash/config.yaml`, setting);
  assert.equal((await send()).code, 0);
  assert.equal(server.requests.at(-1)!.headers.get("authorization"), "Bearer open-sesame");
});

Deno.test("a path with an encoded ARN gets the signature that botocore 1.45 gives it", async () => {
  const arn = encodeURIComponent(
    "arn:aws:bedrock-agentcore:eu-west-1:111122223333:runtime/ferry-1",
  );
  const url = `https://agentcore.example/runtimes/${arn}/invocations/?qualifier=DEFAULT`;
  const { headers } = await signForAws({ method: "POST", url, headers: {}, body: '{"é":1}' }, {
    ...{ region: "eu-west-1", service: "bedrock-agentcore" },
    ...{ accessKeyId: "AKIDEXAMPLE", secretAccessKey: "secret", sessionToken: "session" },
  }, new Date("2026-01-02T03:04:05Z"));
  assert.equal(
    headers.authorization,
    "AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/20260102/eu-west-1/bedrock-agentcore/aws4_request, " +
      "SignedHeaders=host;x-amz-date;x-amz-security-token, " +
      "Signature=1c80888a62f921070e609984607578ef0400f1bad22b941ada15b14a63eec0ea",
  );
});

Deno.test("--aws-sigv4 takes credentials from the variables alone, and shows none", async () => {
  await using server = serveAgent(done);
  const args = ["send", "When?", "-a", server.url, "--aws-sigv4", "eu-west-1:lambda", "--debug"];
  const env = {
    AWS_ACCESS_KEY_ID: "AKIDEXAMPLE",
    AWS_SECRET_ACCESS_KEY: "hidden-secret-key",
    AWS_SESSION_TOKEN: "hidden-session-token",
  };
  const { code, stderr } = await a2ash(args, { env });
  assert.equal(code, 0);
  assert.doesNotMatch(stderr, /hidden|Signature=/);
  const { headers } = server.requests.at(-1)!;
  assert.match(headers.get("authorization")!, /Credential=AKIDEXAMPLE\/\d+\/eu-west-1\/lambda\//);
  const missing = await a2ash(args, { env: { ...env, AWS_SECRET_ACCESS_KEY: "" } });
  assert.deepEqual([missing.code, /AWS_SECRET_ACCESS_KEY is not set/.test(missing.stderr)], [
    2,
    true,
  ]);
  assert.match((await a2ash([...args, "--bearer", "x"], { env })).stderr, /more than one of/);
});

Deno.test("a refused signature is not blamed on a missing permission or a bearer token", async () => {
  await using server = serveAgent(() => new Response(null, { status: 403 }));
  const keys = { accessKeyId: "AKIDEXAMPLE", secretAccessKey: "hidden-secret-key" };
  const awsSigv4 = { region: "eu-west-1", service: "lambda", ...keys };
  await using agent = await connect(server.url, { awsSigv4 });
  await assert.rejects(agent.send("When?"), { hint: /^check .*AWS_.* lambda in eu-west-1/ });
});
