/**
 * Atomic writes: a process that is killed leaves the old file or the new one, never half of it.
 * They are synchronous, so that they can also run as the process exits.
 */

/** Options for writing a file. */
export interface WriteOptions {
  /** Makes the file readable by its owner alone. */
  secret?: boolean;
}

type Content = string | Uint8Array;

/** Creates a file or replaces its content. A link is followed, and the file keeps its mode. */
export function writeAtomic(path: string, content: Content, options: WriteOptions = {}): void {
  const existing = statIfAny(path);
  // A device or a pipe, such as /dev/stdout, must be written to rather than replaced.
  if (existing && !existing.isFile) return Deno.writeFileSync(path, bytesOf(content));
  const target = existing ? Deno.realPathSync(path) : path;
  const mode = options.secret ? 0o600 : existing?.mode ?? undefined;
  writeThroughDraft(target, content, mode, Deno.renameSync);
}

/** Creates a file unless the name is taken, and tells whether it did. */
export function writeNew(path: string, content: Content, options: WriteOptions = {}): boolean {
  try {
    writeThroughDraft(path, content, options.secret ? 0o600 : undefined, Deno.linkSync);
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) return false;
    throw error;
  }
}

/** Writes a temporary file beside `path`, and has `publish` give it its real name. */
function writeThroughDraft(
  path: string,
  content: Content,
  mode: number | undefined,
  publish: (draft: string, path: string) => void,
): void {
  const draft = `${path}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  try {
    Deno.writeFileSync(draft, bytesOf(content), { createNew: true, mode });
    publish(draft, path);
  } finally {
    if (statIfAny(draft)) Deno.removeSync(draft);
  }
}

/** Like `Deno.statSync`, but gives `undefined` if the path does not exist. */
export function statIfAny(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

function bytesOf(content: Content): Uint8Array {
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}
