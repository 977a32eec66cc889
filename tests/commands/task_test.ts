import assert from "node:assert/strict";
import { parse } from "../../lib/deps/yaml.ts";
import { columns, unpainted } from "../../lib/view/text.ts";
import { taskTable } from "../../lib/view/tasks.ts";
import { connect, startDemoAgent } from "../../mod.ts";
import { answer, serveAgent, task } from "../support/agents/mock.ts";
import { a2ash, tempDir } from "../support/cli.ts";
import { start } from "./running.ts";

const AT_ONCE = { configuration: { returnImmediately: true } };

Deno.test("the task commands", async (t) => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  const run = (...args: string[]) => a2ash(["task", ...args, "-a", demo.url]);
  const json = async (...args: string[]) => JSON.parse((await run(...args, "-o", "json")).stdout);
  const booked = await (await agent.send("book a ferry")).reply("North");
  const echoed = await booked.reply("thanks");
  const [failed, asking] = [await agent.send("fail"), await agent.send("book")];

  await t.step("get prints the answer, or the Task as JSON or YAML", async () => {
    const text = await run("get", echoed.taskId!);
    assert.deepEqual([text.code, text.stdout], [0, "Echo: thanks\n"]);
    assert.match(text.stderr, new RegExp(`completed · task ${echoed.taskId}`));
    assert.deepEqual(await json("get", echoed.taskId!), echoed.task);
    assert.deepEqual(parse((await run("get", echoed.taskId!, "-o", "yaml")).stdout), echoed.task);
    assert.equal((await json("get", booked.taskId!, "--history", "1")).history.length, 1);
    assert.match((await run("get", booked.taskId!, "--history", "9")).stdout, /user +North/);
  });

  await t.step("a failed task fails the command only if it was waited for", async () => {
    assert.equal((await run("get", failed.taskId!)).code, 0);
    assert.equal((await run("get", failed.taskId!, "--wait")).code, 6);
  });

  await t.step("list filters by state, context and time", async () => {
    const ids = async (...flags: string[]) => (await run("list", ...flags)).stdout.match(/^\S+/gm);
    assert.deepEqual(await ids("--state", "input-required"), [asking.taskId]);
    assert.deepEqual(await ids("--state", "TASK_STATE_FAILED"), [failed.taskId]);
    assert.equal((await ids("--context-id", booked.contextId!))?.length, 2);
    assert.equal((await ids("--since", "1h"))?.length, 4);
    assert.equal(await ids("--since", "2999-01-01"), null);
    const badDay = await a2ash(["task", "list", "-a", "demo", "--since", "2026-02-31"]);
    assert.match(badDay.stderr, /--since: Cannot read "2026-02-31"/);
    for (const flag of ["--state", "--since", "--limit"]) {
      assert.equal((await run("list", flag, "sideways")).code, 2);
    }
  });

  await t.step("list includes history and artifacts only when asked", async () => {
    const first = async (...flags: string[]) =>
      Object.keys((await json("list", "--state", "completed", ...flags)).tasks[0]).sort().join(" ");
    assert.equal(await first(), "contextId id status");
    assert.equal(await first("--include-history"), "contextId history id status");
    assert.equal(await first("--include-artifacts"), "artifacts contextId id status");
    assert.match((await run("list", "--include-artifacts")).stdout, /agent +Echo: thanks/);
  });

  await t.step("the table fits 80 columns with whole ids", async () => {
    const tasks = await agent.listTasks();
    const table = unpainted(taskTable(tasks, { width: 80, wholeIds: true }));
    assert.match(table, new RegExp(`${asking.taskId} +input-required +\\d+\\w +book$`, "m"));
    assert.ok(table.split("\n").every((line) => columns(line) <= 80));
  });

  await t.step("history is oldest first, by a context's id or a task's", async () => {
    const { stdout } = await run("history", booked.contextId!);
    assert.match(stdout, /book a ferry.*Which pier\?.*North.*thanks.*Echo: thanks/s);
    const messages = await json("history", echoed.taskId!);
    assert.deepEqual(messages[0].parts, [{ text: "book a ferry" }]);
  });

  await t.step("get --wait and subscribe follow a task to its end", async () => {
    const slow = await agent.send("slow 0.3", AT_ONCE);
    assert.match((await run("get", slow.taskId!, "--wait")).stdout, /^Done/);
    const endless = await agent.send("slow 600", AT_ONCE);
    await using following = await start([
      "task",
      "subscribe",
      endless.taskId!,
      "-a",
      demo.url,
      "-ojson",
    ]);
    await following.until("stdout", /"task"/);
    assert.equal((await json("cancel", endless.taskId!)).status.state, "TASK_STATE_CANCELED");
    const { code, stdout } = await following.end();
    assert.equal(code, 6);
    const last = JSON.parse(stdout.trim().split("\n").at(-1)!);
    assert.equal(last.statusUpdate.status.state, "TASK_STATE_CANCELED");
    assert.match((await run("subscribe", endless.taskId!)).stderr, /read it: a2ash task get/);
  });

  await t.step("download saves files without overwriting", async () => {
    await using dir = await tempDir();
    const { taskId, files } = await agent.send("file");
    assert.equal(
      (await run("download", taskId!, "--dir", dir.path)).stdout,
      `${dir.path}/timetable.csv\n`,
    );
    const [copy] = await json("download", taskId!, "--dir", dir.path);
    assert.equal(copy, `${dir.path}/timetable-2.csv`);
    assert.deepEqual(await Deno.readFile(copy), files[0].bytes);
    assert.match((await run("download", echoed.taskId!)).stderr, /has no files/);
  });

  await t.step("push-config manages webhooks and masks their secrets", async () => {
    const id = asking.taskId!;
    const secrets = ["--token", "abc", "--auth-credentials", "hook-secret"];
    const made = await json(
      "push-config",
      "create",
      id,
      `${demo.url}/hook`,
      "--id",
      "w",
      ...secrets,
    );
    assert.equal(made.token, "[masked]");
    assert.deepEqual(made.authentication, { scheme: "Bearer", credentials: "[masked]" });
    assert.equal((await agent.getPushConfig(id, "w")).token, "abc");
    assert.deepEqual(await json("push-config", "list", id), { configs: [made] });
    assert.equal(
      (await run("push-config", "get", id, "w")).stdout,
      `w\t${demo.url}/hook\tBearer, token\n`,
    );
    assert.equal((await run("push-config", "delete", id, "w")).code, 0);
    assert.deepEqual(await agent.listPushConfigs(id), []);
    assert.equal((await run("push-config", "create", id, "hook")).code, 2);
  });

  await t.step("each command fails on a task that does not exist", async () => {
    const commands = ["get ?", "history ?", "cancel ?", "subscribe ?", "download ?"];
    const pushes = [`create ? ${demo.url}`, "get ? w", "list ?", "delete ? w"];
    for (const line of [...commands, ...pushes.map((words) => `push-config ${words}`)]) {
      const { code, stdout } = await run(...line.replace("?", "nope").split(" "), "-o", "json");
      assert.deepEqual([line, code, JSON.parse(stdout).error.a2aCode], [line, 1, -32001]);
    }
    assert.match(
      (await a2ash(["task", "get", "nope", "-a", "demo"])).stderr,
      /starts with no tasks/,
    );
  });
});

Deno.test("task list reads across pages, and says when there are more", async () => {
  const all = Array.from({ length: 130 }, (_, index) => ({ ...task("WORKING"), id: `t${index}` }));
  await using agent = serveAgent((seen) => {
    const from = Number(seen.body.params.pageToken ?? 0);
    const to = from + Math.min(20, seen.body.params.pageSize);
    const nextPageToken = to < all.length ? String(to) : "";
    return answer(seen, {
      tasks: all.slice(from, to),
      nextPageToken,
      pageSize: 20,
      totalSize: 130,
    });
  });
  async function list(...flags: string[]) {
    const { stdout, stderr } = await a2ash(["task", "list", "-a", agent.url, "-ojson", ...flags]);
    const { tasks, nextPageToken } = JSON.parse(stdout);
    return [tasks[0]?.id, tasks.length, nextPageToken, /--offset \d+/.exec(stderr)?.[0]];
  }
  assert.deepEqual(await list(), ["t0", 50, "", "--offset 50"]);
  assert.deepEqual(await list("--limit", "40"), ["t0", 40, "40", "--offset 40"]);
  assert.deepEqual(await list("--offset", "110", "--limit", "20"), ["t110", 20, "", undefined]);
  assert.deepEqual(await list("--page-token", "120"), ["t120", 10, "", undefined]);
  assert.deepEqual(await list("--limit", "0"), ["t0", 130, "", undefined]);
});
