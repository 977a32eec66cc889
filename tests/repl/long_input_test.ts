import assert from "node:assert/strict";
import { InputBuffer } from "../../repl/language/inputs.ts";
import { Secrets } from "../../lib/protocol/secrets.ts";
import { History } from "../../repl/terminal/history.ts";
import { Home, Terminal } from "../support/terminal.ts";

const LEFT = "\x1b[D";

Deno.test("editing a line that wraps draws its prompt once", async () => {
  using home = new Home();
  await using repl = new Terminal(home, ["demo"], { columns: 41 });
  // The wide text wraps before the last column, and the last text ends exactly on it.
  for (
    const [text, isTyped] of [["渡".repeat(30), true], ["渡".repeat(30), false], [
      "x".repeat(76),
      false,
    ]]
  ) {
    const { index } = await repl.shows(/a2a>$/);
    repl.type('"');
    for (const [count, keys] of (isTyped ? [...text] : [text]).entries()) {
      repl.type(keys);
      await repl.shows(new RegExp(`"(\\s*[渡x]){${isTyped ? count + 1 : text.length}}`), index);
    }
    repl.type(`${LEFT}!\x05".length\r`);
    await repl.shows(new RegExp(`^${text.length + 1}\na2a>$`, "m"), index);
    assert.equal(repl.screen.slice(index).match(/a2a>/g).length, 2, repl.screen);
  }
  assert.match(repl.screen, /^Demo Agent/);
});

Deno.test("an unbracketed paste is parsed a few times, not once for each line", async () => {
  const lines = ["const all = [", ...Array.from({ length: 3000 }, (_, n) => `{ id: ${n} },`), "];"];
  const buffer = new InputBuffer(() => false);
  let looks = 0;
  const inputs = [];
  for (const [index, line] of lines.entries()) {
    const ahead = (
      length,
    ) => (looks++, `${lines.slice(index + 1).join("\n")}\n`.slice(0, length).split("\n"));
    inputs.push(...await Array.fromAsync(buffer.add([line], ahead)));
  }
  assert.deepEqual(inputs, [lines.join("\n")]);
  assert.ok(looks < 20, `${looks}`);
});

Deno.test("a large paste does not hide earlier history", () => {
  using home = new Home();
  const open = () => new History(`${home.path}/history`, new Secrets(), assert.fail);
  const inputs = ["first", "x".repeat(300_000), "y".repeat(2_000_000), "last"];
  const history = open();
  for (const input of inputs) history.add(input);
  assert.deepEqual(open().inputs.map(({ length }) => length), inputs.map(({ length }) => length));
});
