/** Saved agents: card files, each known by its file's name, its card's name and its digest. */
import { join, parse, resolve } from "node:path";
import { type FoundCard, readCard } from "../client/discovery/fetch_card.ts";
import { A2ashError, messageOf } from "../protocol/error.ts";
import { fileError, readText } from "../store/read.ts";
import { homeFolder } from "./folders.ts";
import type { Settings } from "../args/shared_flags.ts";

const FOLDER = ".a2aagents";

/** A card file in one of the folders of saved agents. */
export interface SavedFile {
  /** The file's name without `.json`, as a slug. */
  slug: string;
  path: string;
  /** Whether it is in `./.a2aagents`. A cloned repository may have put it there, so it is untrusted. */
  untrusted: boolean;
  /** What it holds, unless it is broken. */
  content?: { found: FoundCard; digest: string; source?: string };
  /** Why it is broken, if it is. */
  problem?: string;
}

/** The folder that agents are added to. */
export function agentsFolder({ agentsDir }: Settings): string {
  return agentsDir ?? join(homeFolder(), FOLDER);
}

/** The file that holds the URL a card came from. It is separate so that the card stays unchanged. */
export function sourcePath(cardPath: string): string {
  return cardPath.replace(/\.json$/i, ".url");
}

/** `Ferry Desk` as `ferry-desk`. Names are compared in this form. */
export function slugOf(name: string): string {
  return name.normalize().toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu)?.join("-") ?? "";
}

/** Every saved card, the user's own before the working folder's. */
export async function readSaved(settings: Settings): Promise<SavedFile[]> {
  const own = agentsFolder(settings);
  const real = (path: string): Promise<string> => Deno.realPath(path).catch(() => resolve(path));
  const alone = settings.agentsDir !== undefined || await real(own) === await real(FOLDER);
  return [...await readFolder(own, false), ...alone ? [] : await readFolder(FOLDER, true)];
}

/**
 * Finds a saved card by a name or by the start of a digest. The user's own cards win over those in
 * the working folder, and a match on the file's name wins over one on the name inside the card.
 *
 * @throws {A2ashError} If it may mean several.
 */
export function findSaved(files: SavedFile[], name: string): SavedFile | undefined {
  // Lists show a digest with dots after it, which may be pasted along.
  const prefix = /^sha256:/i.test(name) && name.toLowerCase().replace(/[.…]+$/, "");
  const slug = slugOf(name);
  // "sha256:$DIGEST" with an unset variable must not match every card.
  if (prefix === "sha256:") return undefined;
  const choices = prefix
    ? [files.filter(({ content }) => content?.digest.startsWith(prefix))]
    : [false, true].map((untrusted) => files.filter((file) => slug && file.untrusted === untrusted))
      .flatMap((group) => [
        group.filter((file) => file.slug === slug),
        group.filter(({ content }) => content && slugOf(content.found.card.name) === slug),
      ]);
  const matches = choices.find((group) => group.length > 0) ?? [];
  if (new Set(matches.map(({ content }) => content?.digest)).size <= 1) return matches[0];
  const lines = matches.map(({ path, content }) => `\n  ${shortDigest(content?.digest)}  ${path}`);
  throw new A2ashError("usage", `"${name}" is ambiguous; it may mean:${lines.join("")}`, {
    hint: "name the agent by its digest",
  });
}

/** The start of a digest. */
export function shortDigest(digest = ""): string {
  return digest.slice(0, "sha256:".length + 12);
}

async function digestOf(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return `sha256:${new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex()}`;
}

async function readFolder(folder: string, untrusted: boolean): Promise<SavedFile[]> {
  const entries = await Array.fromAsync(Deno.readDir(folder)).catch((cause) => {
    if (cause instanceof Deno.errors.NotFound || untrusted) return [];
    throw fileError("read", `the folder "${folder}"`, cause);
  });
  const names = entries.map(({ name }) => name).filter((name) => /^[^.].*\.json$/i.test(name));
  const files: SavedFile[] = [];
  for (const name of names.sort()) {
    const file = { slug: slugOf(parse(name).name), path: join(folder, name), untrusted };
    try {
      files.push({ ...file, content: await readContent(file.path) });
    } catch (error) {
      files.push({ ...file, problem: messageOf(error) });
    }
  }
  return files;
}

async function readContent(path: string): Promise<SavedFile["content"]> {
  const refuse = (reason: string): Error => fileError("read", `the card "${path}"`, reason);
  // A link to a device would be read for ever.
  const isFile = (at: string): Promise<boolean> =>
    Deno.stat(at).then((it) => it.isFile, () => false);
  if (!await isFile(path)) throw refuse("it is not a file");
  const found = await readCard(path);
  const { name, supportedInterfaces } = found.card;
  if (!name && supportedInterfaces.length === 0) throw refuse("it is JSON, but no agent card");
  const source = await isFile(sourcePath(path)) ? await readText(sourcePath(path)) : undefined;
  return { found, digest: await digestOf(await Deno.readFile(path)), source: source?.trim() };
}
