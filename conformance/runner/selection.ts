import { A2ashError, messageOf } from "../../lib/protocol/error.ts";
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

/** The tests that a selection asks for. Tests are dealt to shards in turn, to spread slow suites. */
export function selectTests(tests: readonly Test[], selection: Selection): Test[] {
  const { filter = [], tags = [], levels = [], shard = { index: 1, count: 1 } } = selection;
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
