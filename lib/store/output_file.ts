import { resolve } from "node:path";
import { A2ashError } from "../protocol/error.ts";
import { fileError } from "./read.ts";
import { statIfAny, writeAtomic } from "./write.ts";

/** How many bytes of a file are read to tell what it is. */
const HEAD_SIZE = 16_384;

/** A kind of file that a2ash writes. */
export interface OutputKind {
  /** What messages call it, such as `HAR file`. */
  name: string;
  /** Matches the start of such a file, as any version of a2ash writes it, and of no other file. */
  start: RegExp;
}

/** Whether a path holds an output of this kind, and so may be replaced by the next one. */
export function isEarlierOutput(path: string, { start }: OutputKind): boolean {
  try {
    if (!statIfAny(path)?.isFile || isJobSummary(path)) return false;
    using file = Deno.openSync(path);
    const head = new Uint8Array(HEAD_SIZE);
    return start.test(new TextDecoder().decode(head.subarray(0, file.readSync(head) ?? 0)));
  } catch (cause) {
    throw fileError("write", `"${path}"`, cause);
  }
}

/** GitHub Actions collects the summary of a step in this file, which other commands add to too. */
function isJobSummary(path: string): boolean {
  const summary = Deno.env.get("GITHUB_STEP_SUMMARY");
  if (!summary || !statIfAny(summary)?.isFile || !statIfAny(path)?.isFile) return false;
  return Deno.realPathSync(summary) === Deno.realPathSync(path);
}

/**
 * Makes sure that a file can be written, before the work that fills it begins. Nothing is changed.
 * With a `kind`, an existing file must be empty or an earlier output of that kind.
 *
 * @throws {A2ashError} If it cannot.
 */
export async function checkWritable(path: string, kind?: OutputKind): Promise<void> {
  if (path === "") throw new A2ashError("usage", "Cannot write a file with an empty name");
  try {
    const existing = await Deno.stat(path).catch(() => undefined);
    if (existing?.isDirectory) throw new Error("it is a folder");
    if (existing && (!existing.isFile || isJobSummary(path))) return;
    if (kind && existing?.size && !isEarlierOutput(path, kind)) {
      const message = `Cannot write "${path}": it exists, and is no ${kind.name} from a2ash`;
      throw new A2ashError("usage", message, { hint: "name another file, or delete this one" });
    }
    // An atomic write creates a temporary file in the same folder, so that is what is tried.
    const draft = `${existing ? await Deno.realPath(path) : path}.${Deno.pid}.tmp`;
    await Deno.writeTextFile(draft, "", { createNew: true });
    await Deno.remove(draft);
  } catch (cause) {
    throw fileError("write", `"${path}"`, cause);
  }
}

/**
 * Writes a file that the user asked for, atomically. GitHub's job summary is added to instead.
 *
 * @throws {A2ashError} If it cannot be written.
 */
export function saveFile(path: string, content: string): void {
  try {
    if (!isJobSummary(path)) return writeAtomic(path, content);
    // The blank line ends whatever block of Markdown came before.
    Deno.writeTextFileSync(path, statIfAny(path)?.size ? `\n\n${content}` : content, {
      append: true,
    });
  } catch (cause) {
    throw fileError("write", `"${path}"`, cause);
  }
}

/**
 * Refuses a file that is named twice in one run, so that an output would replace its other use.
 *
 * @throws {A2ashError} If there is one.
 */
export function refuseSharedPaths(paths: readonly (string | undefined)[]): void {
  const files = paths.flatMap((path) => path && !path.startsWith("/dev/") ? resolve(path) : []);
  const twice = files.find((file, index) => files.indexOf(file) < index);
  if (twice) throw new A2ashError("usage", `Cannot use "${twice}" for two things in one run`);
}
