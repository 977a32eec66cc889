import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Evaluator } from "../../repl/language/evaluator.ts";
import { Interrupts } from "../../repl/language/interrupts.ts";

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/** In a form, A and B become expressions, `#` a fresh number and `~` an earlier variable. */
function fill(form: string, a: string, b: string) {
  return form.replace(/\b[AB]\b/g, (hole) => hole === "A" ? a : b);
}

const expression = fc.letrec<{ any: string }>((tie) => {
  const nest = (template: string) =>
    fc.tuple(tie("any"), tie("any")).map(([a, b]) => fill(template, a, b));
  const forms = [
    "(A + B)",
    "log(A)",
    "(await A)",
    "[A, B].map((x) => x++)[1]",
    "((v) => ({ v }))(A).v",
    "(v = A)",
    "`${A}-${B}`",
    "(await (async () => { for await (const x of [A]) return x })())",
    "(A ? B : v++)",
    "whoAmI()",
    "whoAmI`${A}`",
    "({ whoAmI })?.whoAmI()",
    "later(A)",
    "new Box(A).value",
  ];
  return {
    any: fc.oneof({ maxDepth: 3 }, fc.constantFrom("1", "2", "'s'", "v", "~"), ...forms.map(nest)),
  };
}).any;

const DECLARATIONS = [
  "let x# = A",
  "let x#",
  "const x# = A, y# = () => x#\nlog(y#(), y#.name)",
  "const { x# = A, ...y# } = { z: B }\nlog(y#)",
  "let [, x#, [y#] = [A]] = [0, B]",
  "var x#\n[A].forEach((x) => log(x))",
  "if (A) { var x# = B }",
  "for (var x# = 0, y# = A; x# < 2; x#++) log(y#)",
  "for (var { length: x# } of ['ab', [A]]) log(x#)",
  "function f#(n) { return n ? f#(n - 1) : f#.name }\nlet x# = f#(2)",
  "class K# { static k = K#.name; f = () => v++\n['g'] = 1; static { var v = 9 } }\nlet x# = K#.k",
];
const STATEMENTS = [
  "log(A)",
  "~ = A",
  "~++",
  "{ let v = 7; log(v) }",
  "a: b: for (let i = 0; i < 3; i++) { while (true) { log(A); continue a } }",
  "if (A) do log(B)\nwhile (false)\nelse for (const k in { k: 1 }) log(k)",
  "try { throw A } catch (e) { log(e) } finally { log(B) }",
  "a: try { break a } catch { log(A) }",
  "switch (A) { case 1: log(B)\ndefault: log(0) }",
  "log(typeof missing, this)",
];
const PRELUDE = `var v = 0
function whoAmI() { return typeof this }
class Box { constructor(value) { this.value = value } }`;

const program = fc.array(
  fc.tuple(fc.constantFrom(...DECLARATIONS, ...STATEMENTS), expression, expression, fc.nat()),
  { minLength: 1, maxLength: 8 },
).map((rows) => {
  const declared = ["v"];
  const lines = rows.map(([form, a, b, pick], index) => {
    const line = fill(form, a, b)
      .replaceAll("#", String(index)).replaceAll("~", declared[pick % declared.length]);
    if (form.includes("#")) declared.push(`x${index}`);
    return line;
  });
  return [...lines, `log(${declared})`];
});

/** What a program logs, and the kind of error that ends it. */
async function trace(run: (log: (...values: unknown[]) => unknown) => Promise<unknown>) {
  const seen: unknown[] = [];
  await run((...values) => (seen.push(values), values[0])).catch((error) => seen.push(error.name));
  return seen;
}

Deno.test("the rewrite keeps a program's meaning, whole or an input at a time", async () => {
  const later = "function later(x) { return [x] + '!' }";
  let finished = 0;
  await fc.assert(
    fc.asyncProperty(program, async (lines) => {
      const whole = [PRELUDE, ...lines, later].join("\n");
      const expected = await trace(
        new AsyncFunction("log", `"use strict"; ${whole}`).bind(undefined),
      );
      if (Array.isArray(expected.at(-1))) finished++;
      const inSession = { persist: true, interrupts: new Interrupts() };
      const ways = [[{}, [whole]], [inSession, [whole]], [inSession, [
        later,
        PRELUDE,
        ...lines,
      ]]] as const;
      for (const [options, inputs] of ways) {
        const actual = await trace(async (log) => {
          const evaluator = new Evaluator({ log }, options);
          for (const text of inputs) await evaluator.evaluate({ text });
        });
        assert.deepEqual(actual, expected);
      }
    }),
    { seed: 20270102, numRuns: 300 },
  );
  assert.ok(finished > 200, "most programs run to their end");
});
