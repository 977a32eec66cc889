import { dirname } from "node:path";
import { fileError, readTextIfAny } from "./read.ts";
import { writeAtomic, type WriteOptions } from "./write.ts";

const RETRY_LOCK = 10;

/**
 * Changes a text file that other processes may be changing too, creating it and its folder if need
 * be. `change` is given the text, or `undefined` if there is no file, and has the file to itself
 * until it returns. If it throws, the file stays as it was.
 *
 * @throws {A2ashError} If the file cannot be read or written.
 */
export async function updateFile(
  path: string,
  change: (text: string | undefined) => string | Promise<string>,
  options: WriteOptions = {},
): Promise<void> {
  const failed = (cause: unknown): never => {
    throw fileError("write", `"${path}"`, cause);
  };
  using _ = await lock(path, options).catch(failed);
  const before = await readTextIfAny(path);
  const after = await change(before);
  try {
    if (after !== (before ?? "")) writeAtomic(path, after, options);
  } catch (cause) {
    failed(cause);
  }
}

/** The lock is on a file of its own, since a write replaces the other. It ends with its process. */
async function lock(path: string, { secret }: WriteOptions): Promise<Disposable> {
  await Deno.mkdir(dirname(path), { recursive: true, mode: secret ? 0o700 : undefined });
  const target = await Deno.realPath(path).catch(() => path);
  const file = await Deno.open(`${target}.lock`, { create: true, write: true, mode: 0o600 });
  // A blocking lock() holds a thread, and enough of them would starve the holder's own reads.
  while (!await file.tryLock(true)) await new Promise((wake) => setTimeout(wake, RETRY_LOCK));
  return file;
}
