import { A2ashError, messageOf } from "../../lib/protocol/error.ts";
import { suggest } from "../../lib/view/suggest.ts";
import { count } from "../../lib/view/text.ts";
import type { Selection } from "../options.ts";
import type { Test } from "../loader/types.ts";

function matcherFor(filter: string): (text: string) => boolean {
  const fold = (text: string): string => text.normalize().toLowerCase();
  if (!/^\/.+\/$/.test(filter)) return (text) => fold(text).includes(fold(filter));
  try {
    const pattern = new RegExp(filter.slice(1, -1), "i");
    return (text) => pattern.test(text);
  } catch (error) {
    throw new A2ashError("usage", `Cannot use the filter "${filter}": ${messageOf(error)}`);
  }
}

/** Refuses a tag that no test has if it is close to one that would then be left out unnoticed. */
function checkTags(tests: readonly Test[], tags: readonly string[]): void {
  const known = new Set(tests.flatMap((test) => test.tags));
  const others = known.difference(new Set(tags));
  // Short tags, such as p1 and p2, are all close to each other.
  for (const tag of tags.filter((tag) => !known.has(tag) && tag.length > 3)) {
    const near = suggest(tag, others);
    if (!near) continue;
    throw new A2ashError("usage", `No test has the tag "${tag}"`, {
      hint: `did you mean "${near}"?`,
    });
  }
}

/**
 * The tests that a selection asks for. Tests are dealt to shards in turn, to spread slow suites.
 *
 * @throws {A2ashError} If a filter is no valid pattern, or a tag looks misspelt.
 */
export function selectTests(tests: readonly Test[], selection: Selection): Test[] {
  const { filter = [], tags = [], levels = [], shard = { index: 1, count: 1 } } = selection;
  checkTags(tests, tags);
  const matchers = filter.map(matcherFor);
  return tests
    .filter(({ id, name }) => !filter.length || matchers.some((has) => has(id) || has(name)))
    .filter((test) => !tags.length || tags.some((tag) => test.tags.includes(tag)))
    .filter(({ level, v03 }) =>
      !levels.length || levels.some((it) => it === level || it === v03?.level)
    )
    .filter((_, position) => position % shard.count === shard.index - 1);
}

/** Why a selection leaves none of some tests, in words that name what was asked for. */
export function whyNoneSelected(tests: readonly Test[], selection: Selection): string | undefined {
  const { filter, tags, levels, shard } = selection;
  const asked = Object.entries({ filter, tag: tags, level: levels }).flatMap(([noun, words]) =>
    words?.length ? `the ${noun} ${words.map((word) => `"${word}"`).join(" or ")}` : []
  );
  if (tests.length === 0) return undefined;
  const { length } = selectTests(tests, { filter, tags, levels });
  return length > 0 && shard
    ? `shard ${shard.index}/${shard.count} gets none of the ${count(length, "test")}`
    : `no test matches ${asked.join(" and ")}`;
}

/** The filters that select nothing, though another does. Each may be a typo that goes unnoticed. */
export function idleFilters(tests: readonly Test[], { filter = [] }: Selection): string[] {
  const idle = filter.filter((each) => selectTests(tests, { filter: [each] }).length === 0);
  return idle.length < filter.length ? idle : [];
}

/** Whether a selection leaves no test out. */
export function isWhole({ filter, tags, levels, shard }: Selection): boolean {
  return !filter?.length && !tags?.length && !levels?.length && (shard?.count ?? 1) === 1;
}
