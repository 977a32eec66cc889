import { dirname } from "node:path";
import { fileError, readTextIfAny } from "./read.ts";
import { writeAtomic, type WriteOptions } from "./write.ts";

const LOCK_RETRY_MS = 10;

/**
 * Changes a text file that other processes may be changing too, creating it and its folder if need
 * be. `change` is given the text, or `undefined` if there is no file. The file is locked until
 * `change` returns, and stays as it was if `change` throws.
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

/**
 * Locks `<path>.lock`, because an atomic write replaces the file itself and would lose a lock on
 * it. The system releases the lock if the process dies.
 */
async function lock(path: string, { secret }: WriteOptions): Promise<Disposable> {
  await Deno.mkdir(dirname(path), { recursive: true, mode: secret ? 0o700 : undefined });
  const target = await Deno.realPath(path).catch(() => path);
  const file = await Deno.open(`${target}.lock`, { create: true, write: true, mode: 0o600 });
  // A blocking lock() ties up a thread. Many waiters would leave none for the holder's file reads.
  while (!await file.tryLock(true)) await new Promise((wake) => setTimeout(wake, LOCK_RETRY_MS));
  return file;
}
