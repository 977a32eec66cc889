/** Paths as scenarios write them: `a.b[0].c`, `a[-1]` and `a[*].b`. */

import { elements, isObject, type Path } from "../../lib/protocol/json.ts";

/** Stands for `[*]` in a parsed path. No real key or index can be equal to it. */
const EVERY = Infinity;

const SEGMENT = /(?:^|\.)([^.[\]]+)|\[(-?\d+|\*)\]|\["([^"]*)"\]/gy;

/** The keys and indexes of a path, or `undefined` if it is not one. A leading `$` is optional. */
export function parsePath(text: string): Path | undefined {
  const rest = text.trim().replace(/^\$(?:\.|(?=\[)|$)/, "");
  const segments = [...rest.matchAll(SEGMENT)];
  if (segments.map(([all]) => all).join("") !== rest) return undefined;
  return segments.map(([, key, index, quoted]) =>
    key ?? quoted ?? (index === "*" ? EVERY : Number(index))
  );
}

/** An object's field or a list's element, or `undefined` if there is none. */
export function child(value: unknown, key: string | number): unknown {
  if (typeof key === "number") return elements(value).at(key);
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** Every value that a path selects, each with its own path, where `[*]` has become an index. */
export function reach(root: unknown, path: Path): { value: unknown; path: Path }[] {
  return path.reduce<{ value: unknown; path: Path }[]>(
    (found, segment) =>
      found.flatMap(({ value, path }) =>
        (segment === EVERY ? [...elements(value).keys()] : [segment])
          .map((key) => ({ value: child(value, key), path: [...path, key] }))
      ),
    [{ value: root, path: [] }],
  ).filter(({ value }) => value !== undefined);
}

/** The value at a path. A path with `[*]` gives a list of all the values that it selects. */
export function valueAt(root: unknown, path: Path | string): unknown {
  const segments = typeof path === "string" ? parsePath(path) : path;
  if (!segments) return undefined;
  if (!segments.includes(EVERY)) return segments.reduce(child, root);
  return reach(root, segments).map(({ value }) => value);
}
