/** JSON laid out on lines, with the line on which each path is found. */
import { indentJson } from "../indent_json.ts";

/** A step of a path such as `$.skills[0]["a b"]`. */
const STEP = /\.([\w@-]+)|\[(\d+|"(?:[^"\\]|\\.)*")]/g;
const KEY = /^"(?:[^"\\]|\\.)*"(?=:)/;

/** The lines of a text, indented if it is JSON. */
export function layOut(text: string): { lines: string[]; isJson: boolean } {
  const indented = indentJson(text);
  return { lines: indented.split(/\r?\n/), isJson: isJson(text) };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Makes a function that gives the index of the line for a finding's path. A path that is not in
 * the JSON is placed at the object that lacks it.
 */
export function lineFinder(lines: readonly string[]): (path: string) => number {
  const places = new Map<string, number>();
  const open: { path: string; nextIndex: number }[] = [];
  lines.forEach((line, index) => {
    const text = line.trimStart();
    if (/^[\]}]/.test(text)) return void open.pop();
    const parent = open.at(-1);
    const key = KEY.exec(text)?.[0];
    const path = parent ? `${parent.path}\0${key ? JSON.parse(key) : parent.nextIndex++}` : "";
    places.set(path, index);
    if (/[[{]$/.test(text)) open.push({ path, nextIndex: 0 });
  });

  return (path) => {
    const steps = [...path.matchAll(STEP)].map(([, name, other]) => name ?? JSON.parse(other));
    // Most paths start inside the JSON-RPC envelope, and A2A 0.3 has no wrapper such as `task`.
    const readings = [steps, steps.slice(1)]
      .flatMap((own) => ["\0result", "\0params", ""].map((root) => ({ root, own })));
    let best = { depth: -1, line: 0 };
    for (const { root, own } of readings) {
      let found = root;
      let depth = 0;
      while (depth < own.length && places.has(`${found}\0${own[depth]}`)) {
        found += `\0${own[depth++]}`;
      }
      if (places.has(found) && depth > best.depth) best = { depth, line: places.get(found)! };
    }
    return best.line;
  };
}
