/** Paths as scenarios write them: `a.b[0].c`, `a[-1]` and `a[*].b`. */

import { elements, isObject, type Path } from "../../lib/protocol/json.ts";
import { isProtocolField } from "./protocol_fields.ts";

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

/** Whether a path has `[*]` in it, and so selects any number of values. */
export function hasWildcard(path: Path): boolean {
  return path.includes(EVERY);
}

/** What a path selects. */
export interface Selection {
  /** Each value with its own path, in which `[*]` has become an index. */
  found: { value: unknown; path: Path }[];
  /** Where the path ended early for some elements only, at a name that A2A does not define. */
  gaps: Path[];
  /**
   * Set if nothing was found and the path may be to blame: it goes into a value of the wrong type,
   * or has a name that may be a typo. An empty list or an omitted A2A field is not a dead end.
   */
  deadEnd?: { path: Path; wrongType: boolean };
}

/** Every value that a path selects. `rootPath` says where in the agent's answer the root is. */
export function select(root: unknown, path: Path, rootPath: Path = []): Selection {
  if (root === undefined && !isProtocolField(rootPath)) {
    return { found: [], gaps: [], deadEnd: { path: rootPath, wrongType: false } };
  }
  let found = [{ value: root, path: rootPath }];
  const gaps: Path[] = [];
  for (const segment of path) {
    const parents = found;
    const children = parents.flatMap(({ value, path }) =>
      (segment === EVERY ? [...elements(value).keys()] : [segment])
        .map((key) => ({ value: child(value, key), path: [...path, key] }))
    );
    found = children.filter(({ value }) => value !== undefined);
    for (const { value, path } of children) {
      if (value === undefined && !isProtocolField(path)) gaps.push(path);
    }
    if (found.length > 0) continue;

    const rightType = typeof segment === "number" ? Array.isArray : isObject;
    const wrongType = parents.every(({ value }) => value != null && !rightType(value));
    const end = [...parents[0].path, segment === EVERY ? 0 : segment];
    const doubtful = wrongType || (segment !== EVERY && !isProtocolField(end));
    return { found, gaps, deadEnd: doubtful ? { path: end, wrongType } : undefined };
  }
  return { found, gaps };
}

/**
 * The value at a path. A path with `[*]` gives a list of all the values that it selects, or
 * `undefined` if it comes to a dead end.
 */
export function valueAt(root: unknown, path: Path | string): unknown {
  const segments = typeof path === "string" ? parsePath(path) : path;
  if (!segments) return undefined;
  if (!hasWildcard(segments)) return segments.reduce(child, root);
  const { found, deadEnd } = select(root, segments);
  return deadEnd ? undefined : found.map(({ value }) => value);
}
