const NAME = /[\p{ID_Start}$_][\p{ID_Continue}$]*/u.source;
/** A chain of plain property reads such as `card.skills[0].`, and the start of one more name. */
const CHAIN = new RegExp(
  `(?<![\\p{ID_Continue}$)\\]]|[^.]\\.)((?:${NAME}(?:\\[\\d+\\])*\\??\\.)*)(${NAME})?$`,
  "u",
);
const IS_NAME = new RegExp(`^${NAME}$`, "u");
const KEYWORDS = ["async", "await", "const", "function", "import", "typeof"];

/**
 * The names that could complete the last word of `code`. They are read from live objects, without
 * calling any function that the code mentions.
 */
export function completeName(code: string, scope: object): [words: string[], typed: string] {
  const [, chain, typed = ""] = CHAIN.exec(code) ?? [];
  if (chain === undefined) return [[], ""];
  const [root, ...keys] = chain.split(/[.?[\]]+/).filter(Boolean);
  try {
    const names = root === undefined
      ? [...namesOf(scope), ...typed ? [...namesOf(globalThis), ...KEYWORDS] : []]
      : namesOf([root, ...keys].reduce(read, root in scope ? scope : globalThis));
    const words = names.filter((name) => name.startsWith(typed) && IS_NAME.test(name));
    return [[...new Set(words)].sort(), typed];
  } catch {
    return [[], typed]; // A getter threw.
  }
}

function read(owner: unknown, key: string): unknown {
  return Reflect.get(Object(owner), key);
}

/** The names of a value's own and inherited properties, except those that every object has. */
function namesOf(value: unknown): string[] {
  if (value === null || value === undefined || value === Object.prototype) return [];
  const isLong = typeof value === "string" || ArrayBuffer.isView(value);
  const own = isLong ? [] : Object.getOwnPropertyNames(value);
  return [
    ...own.filter((name) => name !== "constructor"),
    ...namesOf(Object.getPrototypeOf(value)),
  ];
}
