import assert from "node:assert/strict";
import * as fc from "fast-check";
import { COMBINATORS, evaluate, matches } from "../../conformance/assertions/matcher.ts";
import { OPERATORS } from "../../conformance/assertions/operators.ts";
import { parsePath, valueAt } from "../../conformance/assertions/paths.ts";
import { meets, parseCondition } from "../../conformance/assertions/repeat_condition.ts";
import { escapeReferences, expand } from "../../conformance/assertions/variables.ts";
import { parseSource } from "../../conformance/loader/source.ts";
import { formatPath } from "../../lib/protocol/json.ts";
import { LargeInteger } from "../../lib/protocol/large_integer.ts";

const SEEDED = { seed: 7, numRuns: 300 };
const [EARLY, LATE] = ["2027-01-02T10:00:00Z", "2027-01-02T10:00:00.500Z"];
const big = (end: string) => new LargeInteger(BigInt(`1234567890123456${end}`));

/** An assertion, a value that passes it, and values that do not. */
const CASES: [unknown, unknown, ...unknown[]][] = [
  [5, 5, "5", undefined],
  [true, true, 1],
  [null, null, undefined],
  [[1, 2], [1, 2, 3], [1], [2, 1], "12"],
  [{ a: { b: 1 } }, { a: { b: 1, c: 2 } }, { a: 1 }, { "a.b": 1 }],
  [{ type: "array" }, [], {}, undefined],
  [{ type: "null" }, null, undefined],
  [{ type: { type: "string" } }, { type: "x" }, { type: 1 }, "x"],
  [{ exists: true }, null, undefined],
  [{ exists: false }, undefined, null],
  [{ absent: true }, undefined, []],
  [{ a: { b: { absent: true } } }, {}, { a: { b: 0 } }],
  [{ toString: { absent: true } }, {}, { toString: 1 }],
  [{ equals: { a: [1] } }, { a: [1] }, { a: [1, 2] }, { a: [1], b: 1 }],
  [{ contains: "ier" }, "pier", "PIER", ["pier"], undefined],
  [{ contains: "a" }, ["b", "a"], ["ab"]],
  [{ icontains: "PIER" }, "Which pier?", "quay"],
  [{ starts_with: "a" }, "ab", "ba", ["a"]],
  [{ ends_with: "a" }, "ba", "ab"],
  [{ matches: "b+c" }, "abbcd", "ac", 1],
  [{ gt: 1, lte: 2 }, 2, 1, 3, "x", null],
  [{ gte: "9007199254740993" }, "9007199254740993", "9007199254740992"],
  [{ same_time: LATE }, EARLY, "2027-01-02T10:00:02Z", "2027-01-02T10:00:00.750Z", "soon", 1],
  [{ same_time: EARLY }, "2027-01-02T10:00:00.999Z", "2027-01-02T10:00:01Z"],
  [{ same_time: "2027-01-02T10:00:00.123999Z" }, "2027-01-02T10:00:00.124Z", LATE],
  [{ lt: LATE }, EARLY, LATE, "soon"],
  [{ count: 0 }, [], undefined, "", {}],
  [{ count: 3 }, { count: 3 }, { count: 4 }],
  [{ count_gte: 1, count_lte: 2 }, [1], [], [1, 2, 3]],
  [{ items: { type: "number" } }, [], [1, "2"], undefined],
  [{ items: [1] }, [1, "x"], []],
  [{ items: { count: 1 } }, { items: [1] }, { items: [] }],
  [{ one_of: [1, { type: "string" }] }, "x", 2],
  [{ any_of: [{ absent: true }, { count: 0 }] }, undefined, [1]],
  [{ all_of: [{ gt: 1 }, { lt: 3 }] }, 2, 1, 3],
  [{ not: { contains: "x" } }, "y", "x"],
  [{ history: { not: { count_gte: 1 } } }, {}, { history: [1] }],
  [{ $type: "object" }, { type: "booking" }, []],
  [{ exists: { equals: false } }, { exists: false }, { exists: true }, {}],
  [{ exists: true }, { exists: true }, undefined],
  [{ any_of: [{ type: "string" }, { type: "booking" }] }, "x", 1, { type: "refund" }],
  [{ not: { type: "number", gt: 1 } }, "x", 2],
  [{ not: null }, [], null],
  [{ matches: "^\\p{L}+$" }, "é", "p{L}"],
  [{ unique: true }, [{ a: 1 }, { a: 2 }], [{ a: 1, b: 2 }, { b: 2, a: 1 }]],
  [big("789"), big("789"), big("700"), Number(big("789"))],
  [{ gt: big("788") }, big("789"), big("788")],
  [{ contains: big("789") }, [big("789")], [big("788")]],
  [{ unique: true, type: "array" }, [big("789"), big("788")], [big("789"), big("789")]],
  [{ schema: { required: ["a"] } }, { a: 1 }, { b: 1 }, undefined],
  [{ unique: "id" }, [{ id: 1 }, { id: 2 }], [{ id: 1, a: 1 }, { id: 1 }]],
  [{ ascending: true }, [EARLY, LATE, LATE], [LATE, EARLY]],
  [{ descending: "t" }, [{ t: LATE }, { t: EARLY }], [{ t: EARLY }, { t: LATE }], [{ t: 1 }, {}]],
];

Deno.test("each operator passes what it should and fails the rest", () => {
  for (const [assertion, good, ...bad] of CASES) {
    const shown = JSON.stringify(assertion);
    assert.ok(matches(good, assertion), `${shown} on ${JSON.stringify(good)}`);
    for (const value of bad) {
      assert.ok(!matches(value, assertion), `${shown} on ${JSON.stringify(value)}`);
    }
  }
  const tried = JSON.stringify(CASES);
  for (const name of [...OPERATORS.keys(), ...COMBINATORS.keys()]) {
    assert.ok(tried.includes(`"${name}":`), `${name} has no case`);
  }
});

Deno.test("a mismatch says where in the value and where in the assertion", () => {
  const found = evaluate({ a: [{ b: 1 }, { b: 9 }] }, { a: { items: { b: { lt: 5 } } } });
  assert.deepEqual(found, {
    path: ["a", 1, "b"],
    at: ["a", "items", "b", "lt"],
    expected: { lt: 5 },
    actual: 9,
  });
});

const key = fc.oneof(fc.constantFrom(...OPERATORS.keys(), ...COMBINATORS.keys(), "a"), fc.string());
const { value: anything } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.jsonValue({ maxDepth: 1 }),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(key, tie("value"), { maxKeys: 3 }),
  ),
}));

Deno.test("an assertion and its negation never both pass, and one does if there is an answer", async () => {
  const seen = new Set();
  await fc.assert(
    fc.property(fc.oneof(anything, fc.constant(undefined)), anything, (value, assertion) => {
      const [plain, negated] = [assertion, { $not: assertion }].map((it) => evaluate(value, it));
      const answer = plain ? plain.problem ? "none" : "false" : "true";
      seen.add(answer);
      assert.equal(!negated, answer === "false");
      assert.equal(Boolean(negated?.problem), answer === "none");
      assert.equal(matches(value, { $not: { $not: assertion } }), !plain);
      assert.equal(matches(value, { $all_of: [assertion] }), !plain);
      assert.equal(
        matches(value, { $any_of: [assertion, { $not: assertion }] }),
        answer !== "none",
      );
      if (value !== undefined) assert.ok(matches(value, { $equals: structuredClone(value) }));
    }),
    { ...SEEDED, numRuns: 2000 },
  );
  assert.equal(seen.size, 3);
});

/** Values, each with assertions that are neither true nor false of it. */
const NO_ANSWER: [unknown, ...unknown[]][] = [
  ["bad", { contains: ["bad"] }, { contains: { a: 1 } }, { contains: "" }, { icontains: 1 }],
  ["bad", { matches: "(?i)BAD" }, { matches: "\\Abad" }, { matches: "[[:alpha:]]" }],
  ["bad", { match: "bad" }, { a: { absent: true } }, { type: "text" }, { exists: "yes" }],
  ["bad", { count: 3 }, { items: { gt: 1 } }, ["bad"], { any_of: [] }, { one_of: "bad" }],
  ["12.50", { gt: 10 }, { lte: 99 }],
  ["5", 5, { one_of: [4, 5] }],
  [5, { gt: "many" }, { gt: NaN }, { lt: LATE }, { starts_with: "5" }, { contains: 5 }],
  [["Admin"], { icontains: "admin" }, "Admin", { name: "Admin" }, { count: "1" }],
  [[{ id: 1 }], { contains: 1 }, { unique: "di" }, { ascending: true }, { unique: false }],
  [{ error: "bad" }, { eror: "bad" }, { status: { gt: 1 } }, { contains: "bad" }, { count: 1 }],
  [{ error: "bad" }, { contains: ["bad"] }, { type: "refund" }, "bad"],
  [{ exists: false }, { exists: true }, { exists: false }],
  [{ type: "array" }, { type: "object" }, { type: "array" }],
  [{ not: 1 }, { not: 2, absent: "no" }],
  ["TASK_STATE_FAILED", "failed", "TASK_STATE_FAILD"],
  [null, { contains: "x" }, { gt: 0 }, { a: 1 }],
  [undefined, "x", { contains: "x" }, { type: "string" }, { count: 0 }, { equals: 1 }, [1]],
];

Deno.test("what cannot be evaluated passes nowhere, however it is wrapped", async () => {
  const pairs = NO_ANSWER.flatMap(([value, ...all]) => all.map((assertion) => [value, assertion]));
  /** Each wrapper leaves the answer to what is inside it. */
  const wrappers = [
    ([value, it]) => [value, { $not: it }],
    ([value, it]) => [value, { $all_of: [{}, it] }],
    ([value, it]) => [value, { $any_of: [{ $not: {} }, it] }],
    ([value, it]) => [{ a: value }, { a: it }],
    ([value, it]) => [[value], [it]],
    ([value, it]) => [[value], { items: { $all_of: [it] } }],
  ];
  function assertNoAnswer([value, assertion]) {
    for (const each of [assertion, { $not: assertion }]) {
      assert.ok(evaluate(value, each, ["data"])?.problem, JSON.stringify([value, each]));
    }
  }
  pairs.forEach(assertNoAnswer);
  await fc.assert(
    fc.property(
      fc.constantFrom(...pairs),
      fc.array(fc.constantFrom(...wrappers), { maxLength: 5 }),
      (pair, chosen) => assertNoAnswer(chosen.reduce((inner, wrap) => wrap(inner), pair)),
    ),
    { ...SEEDED, numRuns: 2000 },
  );
});

Deno.test("a path that is written out reads back the same", async () => {
  const segment = fc.oneof(fc.nat(99), fc.stringMatching(/^[a-z@. -]{1,6}$/));
  await fc.assert(
    fc.property(fc.array(segment), (path) => assert.deepEqual(parsePath(formatPath(path)), path)),
    SEEDED,
  );
  const value = { a: [{ b: 1 }, {}, { b: 3 }] };
  assert.deepEqual([valueAt(value, "a[-1].b"), valueAt(value, "a[*].b")], [3, [1, 3]]);
  for (const bad of ["a..b", "a[", "a[x]", "a."]) assert.equal(parsePath(bad), undefined);
});

Deno.test("until reads each kind of operand, and a missing value equals nothing", async () => {
  const holds = (text: string) => meets({ s: "a, b", n: 2, t: true }, parseCondition(text)!);
  for (const text of ["n == 2", "n!=3", "t == true", `s in [x, "a, b"]`, "s == 'a, b'"]) {
    assert.ok(holds(text), text);
  }
  for (const text of [`n == "2"`, "n in [1, 3]", "z == null", "z != null"]) {
    assert.equal(holds(text), false, text);
  }
  for (const text of ["z != 1", `n != "2"`, "z not in [1]"]) {
    assert.equal(holds(text), undefined, text);
  }
  for (const text of ["n = 2", "n === 2", "n in []", "n", "n != 1 && n != 2"]) {
    assert.ok(!parseCondition(text), text);
  }
  await fc.assert(fc.property(fc.string(), (text) => void parseCondition(text)), SEEDED);
});

Deno.test("escaped text expands to itself, and values are never expanded again", async () => {
  const [{ place }] = parseSource("a.yaml", "a: 1", assert.fail as never);
  const scope = [new Map<string, unknown>([["x", "{{y}}"], ["n", 5]])];
  const text = fc.array(fc.constantFrom("{", "}", "{{", "}}", "\\", "x", " ")).map((a) =>
    a.join("")
  );
  await fc.assert(
    fc.property(text, (it) => assert.equal(expand(escapeReferences(it), scope, place), it)),
    SEEDED,
  );
  assert.deepEqual(expand(["{{x}}", "{{ n }}", "n={{n}}"], scope, place), ["{{y}}", 5, "n=5"]);
  const [one, two] = expand(["{{$uuid}}", "{{$uuid}}"], scope, place);
  assert.notEqual(one, two);
});

Deno.test("a header's name may be in any letter case, wherever the assertion has it", () => {
  const message = { headers: { "x-team": "blue" }, data: { headers: { "x-team": "blue" } } };
  assert.ok(matches(message, { any_of: [{ headers: { "X-Team": "blue" } }] }));
  assert.ok(!matches(message, { not: { headers: { "X-Team": "blue" } } }));
  assert.ok(!matches(message, { data: { headers: { "X-Team": "blue" } } }));
  assert.deepEqual(evaluate(message, { headers: { "X-Team": "red" } })?.at, ["headers", "X-Team"]);
});
