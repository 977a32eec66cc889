import assert from "node:assert/strict";
import { TaskStore } from "../../lib/server/agent/task_store.ts";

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
