import { A2ashError, messageOf } from "../../lib/protocol/error.ts";
import { suggest } from "../../lib/view/suggest.ts";
import type { Selection } from "../options.ts";
import type { Test } from "../loader/types.ts";

function matcherFor(filter: string): (text: string) => boolean {
  if (!/^\/.+\/$/.test(filter)) return (text) => text.toLowerCase().includes(filter.toLowerCase());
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

/** Whether a selection leaves no test out. */
export function isWhole({ filter, tags, levels, shard }: Selection): boolean {
  return !filter?.length && !tags?.length && !levels?.length && (shard?.count ?? 1) === 1;
}
