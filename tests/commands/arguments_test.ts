import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readLine, valuesOf } from "../../lib/args/parse.ts";
import { list, param, toggle } from "../../lib/args/params.ts";
import { a2ash } from "../support/cli.ts";

const say = {
  params: {
    words: param("[words...]", "words"),
    name: param("-n, --name <name>", "a name"),
    item: list(param("--item <item>", "an item")),
    loud: toggle("--loud", "loudly"),
  },
};
const root = { commands: { say } };
const read = (args: string[]) => valuesOf({ ...readLine(root, args), reread: () => assert.fail() });
const anyText = fc.oneof(
  fc.string(),
  fc.constantFrom("--", "-", "-a", "--loud", "say", "help", "-5", "=", "a=b"),
);

Deno.test("any text is a flag's value or, after --, an operand, wherever shared flags stand", async () => {
  const property = fc.property(
    fc.record({
      name: anyText,
      items: fc.array(anyText),
      words: fc.array(anyText),
      agent: anyText,
    }),
    fc.boolean(),
    ({ name, items, words, agent }, joined) => {
      const flag = (spelling: string, text: string) =>
        joined ? [`${spelling}=${text}`] : [spelling, text];
      const args = [
        ...flag("-a", agent),
        "say",
        ...flag("-n", name),
        ...items.flatMap((item) => flag("--item", item)),
        "--loud",
        "--",
        ...words,
      ];
      assert.deepEqual(read(args), { words, name, ...items.length && { item: items }, loud: true });
      assert.deepEqual(readLine(root, args).flags[0], { name: "agentCard", text: agent });
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 500 });
});

Deno.test("no arguments make the reader throw", async () => {
  const property = fc.property(fc.array(anyText), (args) => {
    const { path, operands } = readLine(root, args);
    assert.ok(path.length + operands.length <= args.length);
  });
  await fc.assert(property, { seed: 11, numRuns: 500 });
});

Deno.test("a negative number and an item of a list are operands, and the last of a flag wins", () => {
  assert.deepEqual(read(["say", "-12.5", "- the data", "-", "-nx", "--name", "y"]), {
    words: ["-12.5", "- the data", "-"],
    name: "y",
  });
});

Deno.test("a mistake on the command line is named, without what may be a credential", async () => {
  const cases = [
    ["task", /Commands:[^]*Name one of the commands/],
    ["task lst --state working", /Unknown command "lst"\n.*"list"/],
    ["task get", /task get without <task-id>/],
    ["task get t-1 hunter2", /task get takes 1 argument, not 2/],
    ["send --strem", /Unknown flag "--strem"\n.*--stream/],
    ["send --berer=hunter2", /Unknown flag "--berer"/],
    ["send -xhunter2", /Unknown flag "-x"/],
    ["send --task-id", /--task-id without a value/],
    ["send --debug=hunter2", /Cannot give --debug a value/],
    ["send --async --stream hi", /--async with --stream/],
    ["task list --limit x", /--limit: Cannot read "x": write a whole number/],
    ["completion csh", /bash, zsh or fish/],
  ] as const;
  for (const [line, message] of cases) {
    const { code, stdout, stderr } = await a2ash(line.split(" "));
    assert.deepEqual([code, stdout], [2, ""], line);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /hunter2/);
  }
});
