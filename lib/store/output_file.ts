import { A2ashError } from "../protocol/error.ts";
import { fileError } from "./read.ts";
import { writeAtomic } from "./write.ts";

/**
 * Makes sure that a file can be written, before the work that fills it begins. Nothing is changed.
 *
 * @throws {A2ashError} If it cannot.
 */
export async function checkWritable(path: string): Promise<void> {
  if (path === "") throw new A2ashError("usage", "Cannot write a file with an empty name");
  try {
    const existing = await Deno.stat(path).catch(() => undefined);
    if (existing?.isDirectory) throw new Error("it is a folder");
    if (existing && !existing.isFile) return;
    // An atomic write creates a temporary file in the same folder, so that is what is tried.
    const draft = `${existing ? await Deno.realPath(path) : path}.${Deno.pid}.tmp`;
    await Deno.writeTextFile(draft, "", { createNew: true });
    await Deno.remove(draft);
  } catch (cause) {
    throw fileError("write", `"${path}"`, cause);
  }
}

/**
 * Writes a file that the user asked for, atomically.
 *
 * @throws {A2ashError} If it cannot be written.
 */
export function saveFile(path: string, content: string): void {
  try {
    writeAtomic(path, content);
  } catch (cause) {
    throw fileError("write", `"${path}"`, cause);
  }
}
