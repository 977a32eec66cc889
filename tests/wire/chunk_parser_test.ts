import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseJson } from "../../lib/protocol/json.ts";
import { ChunkParser } from "../../lib/wire/http/chunk_parser.ts";
import { chunk } from "../support/agents/mock.ts";

const value = fc.jsonValue({ maxDepth: 2 }).map((it) => JSON.stringify(it));
/** What stands around a text, with `@` for the text. */
const surround = fc.oneof(
  fc.constantFrom(
    JSON.stringify(chunk("", true)).replace('""', "@"),
    '{"text": @ ,"text":"the last wins"}',
    '{"__proto__":{"text":@},"0":[[],{}]}',
    '{"a\\"text":@}',
    '["\\"text\\":",@]',
    '{"text":@',
  ),
  fc.tuple(value, value).map(([a, b]) => `{"a":${a},"parts":[${b},{"text":@}]}`),
);
const filling = fc.oneof(
  { arbitrary: fc.string({ unit: "binary" }).map((it) => JSON.stringify(it)), weight: 4 },
  value,
  fc.constantFrom('"a","b":"c"', '"a"},{"text":"b"', '"', "", '"\\"', '"\n"', '"\\u00e9"', '"a" '),
);

Deno.test("any series of events parses as each would alone", async () => {
  const run = fc.tuple(surround, fc.array(filling, { maxLength: 40, size: "max" }));
  await fc.assert(
    fc.property(fc.array(run), (runs) => {
      const parser = new ChunkParser();
      for (const [around, texts] of runs) {
        for (const event of texts.map((text) => around.replace(/@(?!.*@)/s, () => text))) {
          const [parsed, expected] = [parser.parse(event), parseJson(event)];
          assert.deepEqual(parsed, expected);
          assert.equal(JSON.stringify(parsed), JSON.stringify(expected));
        }
      }
    }),
    { seed: 12, numRuns: 200 },
  );
});

Deno.test("changing one event changes no other", () => {
  const parser = new ChunkParser();
  for (const text of ["a", "b", "c", "d"]) {
    const sent = { parts: [{ text }], metadata: { seen: [] as string[] } };
    const parsed = parser.parse(JSON.stringify(sent)) as typeof sent;
    assert.deepEqual(parsed, sent);
    parsed.metadata.seen.push(text);
    parsed.parts.length = 0;
  }
});
