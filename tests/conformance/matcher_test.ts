import assert from "node:assert/strict";
import * as fc from "fast-check";
import { COMBINATORS, matches, mismatch } from "../../conformance/assertions/matcher.ts";
import { OPERATORS } from "../../conformance/assertions/operators.ts";
import { parsePath, valueAt } from "../../conformance/assertions/paths.ts";
import { meets, parseCondition } from "../../conformance/assertions/repeat_condition.ts";
import { escapeReferences, expand } from "../../conformance/assertions/variables.ts";
import { parseSource } from "../../conformance/loader/source.ts";
import { formatPath } from "../../lib/protocol/json.ts";

const SEEDED = { seed: 7, numRuns: 300 };
const [EARLY, LATE] = ["2027-01-02T10:00:00Z", "2027-01-02T10:00:00.500Z"];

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
  [{ not: { contains: "x" } }, undefined, "x"],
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
  const found = mismatch({ a: [{ b: 1 }, { b: 9 }] }, { a: { items: { b: { lt: 5 } } } });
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

Deno.test("no JSON makes the matcher throw, and not always inverts it", async () => {
  await fc.assert(
    fc.property(anything, anything, (value, assertion) => {
      assert.equal(matches(value, { not: assertion }), !matches(value, assertion));
      assert.equal(matches(value, { all_of: [assertion] }), matches(value, assertion));
      assert.ok(matches(value, { equals: structuredClone(value) }));
    }),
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
  for (const text of ["n == 2", "n!=3", "t == true", `s in [x, "a, b"]`, "s == 'a, b'", "z != 1"]) {
    assert.ok(holds(text), text);
  }
  for (const text of [`n == "2"`, "n in [1, 3]", "z == null"]) assert.ok(!holds(text), text);
  for (const text of ["n = 2", "n === 2", "n in []", "n"]) assert.ok(!parseCondition(text), text);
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
