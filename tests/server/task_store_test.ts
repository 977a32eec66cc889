import assert from "node:assert/strict";
import { TaskStore } from "../../lib/server/agent/task_store.ts";
import { connect, startDemoAgent } from "../../mod.ts";

Deno.test("the oldest tasks are dropped once the tasks together are too large", async () => {
  const store = new TaskStore();
  const dropped: string[] = [];
  store.onDrop = ({ id }) => dropped.push(id);
  const save = (id: string) => store.save({ id, artifacts: [], history: [] } as never, {} as never);
  const grow = (id: string) => store.update(id, new Uint8Array(100 * 2 ** 20), () => {});
  for (const id of ["a", "b", "c"]) await save(id);
  grow("a");
  grow("b");
  // Saving a task again counts it anew.
  await save("b");
  grow("b");
  await save("c");
  assert.deepEqual(dropped, []);
  grow("c");
  assert.deepEqual(dropped, ["a"]);
});

Deno.test("a long conversation keeps its latest messages", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  let result = await agent.send("tck-multi-turn");
  for (let turn = 1; turn <= 60; turn++) result = await result.reply(`turn ${turn}`);
  const { history } = result.task!;
  assert.deepEqual([history!.length, history!.at(-2)!.parts[0].text], [101, "turn 60"]);
  assert.match(result.text, /^Say more/);
});
