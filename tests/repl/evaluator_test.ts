import assert from "node:assert/strict";
import * as fc from "fast-check";
import { completeName } from "../../repl/language/completion.ts";
import { Evaluator } from "../../repl/language/evaluator.ts";
import { InputBuffer } from "../../repl/language/inputs.ts";
import { Interrupts } from "../../repl/language/interrupts.ts";
import { isIncomplete } from "../../repl/language/syntax.ts";

function session(builtins = {}) {
  const interrupts = new Interrupts();
  const evaluator = new Evaluator(builtins, { persist: true, interrupts });
  const run = async (text: string, path?: string) =>
    (await evaluator.evaluate({ text, path }))?.value;
  return { run, interrupts, evaluator };
}

Deno.test("TypeScript keeps its meaning", async () => {
  const { run } = session();
  const cases: [string, unknown][] = [
    ["const f = <T,>(x: T): T => x, T = 1; f<T>(5)", 5],
    ["enum Pier { North, South }; Pier.South", 1],
    ["class P { constructor(public x: number) {} }; new P(3).x", 3],
    ["interface I { a: number }\n({ a: 2 } satisfies I).a", 2],
    ["{ a: 1 as number }", { a: 1 }],
    ["{ let a = 1 }", undefined],
    ["export const e = 4; export default function d() { return e }; d()", 4],
    ["export default { a: 1 }\n;6 // six", 6],
    ["#!/usr/bin/env a2ash\n7", 7],
  ];
  for (const [text, value] of cases) assert.deepEqual(await run(text), value, text);
});

Deno.test("variables persist, can be declared again, and shadow globals harmlessly", async () => {
  const { run } = session({ data: "built in" });
  await run("const URL = 'x', data = 1; function f() { return g() }; function g() { return 1 }");
  assert.equal(await run("function g() { return 2 }; const data = data + 1; f() + data"), 4);
  assert.equal(await run("URL + typeof globalThis.URL"), "xfunction");
  await assert.rejects(run("data = 3"), /Assignment to constant/);
  await assert.rejects(run("undeclared = 3"), ReferenceError);
  await assert.rejects(run("data()"), /^TypeError: data is not a function/);
});

Deno.test("a declaration that fails leaves the variable as it was", async () => {
  const { run } = session();
  await run("let kept = 1");
  await assert.rejects(run("const kept = await Promise.reject(new Error('no')), fresh = 2"));
  assert.equal(await run("++kept + typeof fresh"), "2undefined");
});

Deno.test("imports resolve from the file that holds them, and stay live", async () => {
  const folder = await Deno.makeTempDir();
  await Deno.writeTextFile(
    `${folder}/m.ts`,
    "export type T = 1; export let n = 1; export default () => ++n",
  );
  await Deno.writeTextFile(`${folder}/d.json`, '{"a": 9}');
  const { run } = session();
  const script = `bump()
    import bump, { n as count, T } from "./m.ts"
    import json from "./d.json" with { type: "json" }
    import * as path from "node:path";
    [count, json.a, path.basename(import.meta.filename), (await import("./m.ts")).n]`;
  assert.deepEqual(await run(script, `${folder}/s.ts`), [2, 9, "s.ts", 2]);
  await assert.rejects(run("T"), /has no export named "T"/);
  await assert.rejects(run("import 'left-pad'"), { hint: /npm:left-pad/ });
  assert.equal(
    await run("import { parse } from 'npm:acorn@8.19.2'; parse('1', { ecmaVersion: 5 }).type"),
    "Program",
  );
  await Deno.remove(folder, { recursive: true });
});

Deno.test("what is declared with using lasts until the session ends", async () => {
  const closed: string[] = [];
  const { run, evaluator } = session({ closed });
  await run("await using a = { async [Symbol.asyncDispose]() { closed.push('a') } }");
  assert.equal(await run("closed.length"), 0);
  await evaluator.variables[Symbol.asyncDispose]();
  assert.deepEqual(closed, ["a"]);
});

Deno.test("a press stops loops, recursion and code after an await, whatever catches", async () => {
  const programs = [
    "press(); while (true);",
    "for (;;) try { press(); for (;;) {} } catch {}",
    "const fib = (n) => n < 2 ? n : fib(n - 1) + fib(n - 2); press(); fib(500)",
    "async function poll() { while (true) await press() }; await poll()",
    "try { await press() } catch {}",
  ];
  for (const text of programs) {
    const { run, interrupts } = session({ press: () => Atomics.store(interrupts.presses, 0, 1) });
    await run("let after = false");
    await assert.rejects(run(`${text}\nafter = true`), { name: "Interrupted" }, text);
    assert.equal(await run("after"), false);
  }
});

Deno.test("code that was stopped while it waited does not carry on", async () => {
  const gate = Promise.withResolvers<void>();
  const begun = Promise.withResolvers<void>();
  const { run, interrupts } = session({ gate: gate.promise, begun: begun.resolve });
  const running = run("var sent = false; begun(); await gate; sent = true");
  await begun.promise;
  interrupts.stop();
  await assert.rejects(running, { name: "Interrupted" });
  gate.resolve();
  assert.equal(await run("await gate; sent"), false);
});

Deno.test("a syntax error has its place, in TypeScript too", async () => {
  const { run } = session();
  await assert.rejects(run("let a: number = 1\nlet b = = 3"), { line: 2, column: 9 });
  await assert.rejects(run("let a; let a"), { message: /already been declared/, column: 12 });
});

Deno.test("input is incomplete only while more lines could finish it", () => {
  const open = [
    "f(",
    "function f(a: number) {",
    "`a${",
    "`a",
    "/* a",
    "a +",
    "const a: T =",
    "if (a)",
    "try {}",
    "interface A {",
    "a.",
    "const f = (a: T) =>",
    "type A = 1 |",
    "a ? b",
  ];
  const closed = [
    "f()",
    "f())",
    "'a",
    "let b = = 3",
    "let a: Array<T>",
    "a++",
    "'{' // (",
    "/[(]/",
  ];
  open.push("await send.", "x as string,", "typeof a ?", "let a,", "for await", "new Map.");
  closed.push("is it ready?", "book a seat.", "hello, is it ready?");
  assert.deepEqual(open.filter((text) => !isIncomplete(text)), []);
  assert.deepEqual(closed.filter(isIncomplete), []);
});

Deno.test("lines are gathered into inputs", async () => {
  const lines = ["a", "// c", "  .b()", "if (a) {", "}", "else b", "", ".card", "`", ".card", "`"];
  const gather = (eager: boolean) =>
    Array.fromAsync(new InputBuffer((line) => line === ".card", { eager }).add(lines));
  assert.deepEqual(await gather(true), [
    "a\n// c\n  .b()",
    "if (a) {\n}\nelse b",
    ".card",
    "`\n.card\n`",
  ]);
  assert.deepEqual(await gather(false), [lines.slice(0, 6).join("\n"), ".card", "`\n.card\n`"]);
});

Deno.test("code is gathered alike whether its lines come at once or one by one", async () => {
  const pieces = ["[", "]", "{", "}", "f(", ")", "`", "${", "1,", "a", "/*", "*/", "'", "", "/[/"];
  const gather = async (groups: string[][]) => {
    const buffer = new InputBuffer((line) => line === "a", { eager: true });
    const inputs = [];
    for (const lines of groups) inputs.push(...await Array.fromAsync(buffer.add(lines)));
    return [...inputs, buffer.flush()];
  };
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { size: "medium" }), async (lines) => {
      assert.deepEqual(await gather([lines]), await gather(lines.map((line) => [line])));
    }),
    { seed: 20270102, numRuns: 200 },
  );
  for (const [open, close] of ["[]", "``", ["/*", "*/"]]) {
    const long = [open, ...Array(20_000).fill("{ a: 1 },"), close];
    assert.deepEqual(await gather([[...long, "2"]]), [long.join("\n"), "2", ""]);
  }
});

Deno.test("names complete from live objects, without calling anything", () => {
  const scope = { card: { skills: [{ id: 1, "\x1b[2J": 2 }] }, send: () => assert.fail() };
  const cases: [string, string[]][] = [
    ["x = car", ["card"]],
    ["f(card?.sk", ["skills"]],
    ["[...card.skills[0].", ["id"]],
    ["Math.fl", ["floor"]],
    ["send().", []],
    ["send().ca", []],
    ["nothing.here.", []],
  ];
  for (const [code, words] of cases) assert.deepEqual(completeName(code, scope)[0], words, code);
});

Deno.test("a long integer keeps its digits, and arithmetic on it is exact or refused", async () => {
  const { run } = session();
  const ID = "1234567890123456789";
  await run(`const id = ${ID}`);
  const kept = [
    "id",
    `true ? ${ID} : 0`,
    `null ?? ${ID}`,
    `(() => ${ID})()`,
    `((n = ${ID}) => n)()`,
    `new class { id = ${ID} }().id`,
  ];
  for (const text of kept) assert.equal(await run(`JSON.stringify(${text})`), ID, text);
  const cases: [string, unknown][] = [
    [`JSON.stringify({ a: [-${ID}] })`, `{"a":[-${ID}]}`],
    [`[id === ${ID}, ${ID} === id, id !== ${ID}, ${ID} === ${ID}]`, [true, true, false, true]],
    ["[id == 1234567890123456788, id > 1234567890123456788n]", [false, true]],
    [`[id <= ${ID}, id > ${ID}, ${ID} >= id, -id >= -${ID}]`, [true, false, true, true]],
    ["id < 1234567890123456790", true],
    [`const same = ${ID}; [id === same, id !== same, new Set([id, same]).size]`, [true, false, 1]],
    ["2 ** 63 === 9223372036854775808", true],
    ['[id + 1n, BigInt(id), "#" + id]', [BigInt(ID) + 1n, BigInt(ID), `#${ID}`]],
    [`[Number(id), ${ID} / 1]`, [Number(ID), Number(ID)]],
    ["const wei = 1000000000000000000; wei + wei", 2e18],
    [`[\`${ID}\`, "a === ${ID}"]`, [ID, `a === ${ID}`]],
  ];
  for (const [text, value] of cases) assert.deepEqual(await run(text), value, text);
  for (const text of ["id + 1", "id - 1"]) await assert.rejects(run(text), /Cannot mix BigInt/);
});
