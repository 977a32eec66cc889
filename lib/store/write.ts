/** Writes that are whole or absent, whenever the process is killed. */

/** Options for writing a file. */
export interface WriteOptions {
  /** Makes the file readable by its owner alone. */
  secret?: boolean;
}

/** Creates a file or replaces its content. A link is followed, and the file keeps its mode. */
export async function writeAtomic(
  path: string,
  content: string | Uint8Array,
  options: WriteOptions = {},
): Promise<void> {
  const target = await Deno.realPath(path).catch(() => path);
  const existing = await Deno.stat(target).catch(() => undefined);
  // A device or a pipe, such as /dev/stdout, must be written to rather than replaced.
  if (existing && !existing.isFile) return await Deno.writeFile(path, bytesOf(content));
  const mode = options.secret ? 0o600 : existing?.mode ?? undefined;
  await staged(target, content, mode, (draft) => Deno.rename(draft, target));
}

/** Creates a file unless the name is taken, and tells whether it did. */
export async function writeNew(
  path: string,
  content: string | Uint8Array,
  options: WriteOptions = {},
): Promise<boolean> {
  try {
    await staged(path, content, options.secret ? 0o600 : undefined, (it) => Deno.link(it, path));
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) return false;
    throw error;
  }
}

async function staged(
  path: string,
  content: string | Uint8Array,
  mode: number | undefined,
  publish: (draft: string) => Promise<void>,
): Promise<void> {
  const draft = `${path}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  try {
    await Deno.writeFile(draft, bytesOf(content), { createNew: true, mode });
    await publish(draft);
  } finally {
    await Deno.remove(draft).catch(() => {});
  }
}

function bytesOf(content: string | Uint8Array): Uint8Array {
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}
