import { join } from "node:path";
import { locate } from "../client/discovery/locate.ts";
import { A2ashError } from "../protocol/error.ts";
import { fileError, readTextIfAny } from "../store/read.ts";
import { writeAtomic, writeNew } from "../store/write.ts";
import { table } from "../view/table.ts";
import { oneLine, paint, plain, shellWord } from "../view/text.ts";
import type { Command } from "../args/command.ts";
import { printData } from "../terminal/print_data.ts";
import { param, toggle, type Values } from "../args/params.ts";
import {
  agentsFolder,
  findSaved,
  readSaved,
  type SavedFile,
  shortDigest,
  slugOf,
  sourcePath,
} from "../settings/saved_agents.ts";
import { notSaved } from "../settings/resolve_saved.ts";
import { type CommandSession, sessionCommand } from "./runtime/session.ts";
import { mayBeSavedName } from "../settings/resolve_agent.ts";
import { stderr, stdout } from "../terminal/channels.ts";

const TO_ADD = {
  agent: param("<agent>", "its host, its URL or its card's file"),
  name: param("--name <name>", "the name to save it under; by default the card's"),
  force: toggle("--force", "replace a card that has the name already"),
};

/** `agent`. */
export const command: Command = {
  commands: {
    list: sessionCommand({
      summary: "List the saved agents",
      sharedFlags: ["output", "agentsDir", "config"],
      examples: ["agent list", "agent list --agents-dir team/agents -o json"],
      run: listAll,
    }),
    add: sessionCommand({
      summary: "Save an agent's card, to use it by name",
      params: TO_ADD,
      examples: ["agent add localhost:9999 --name ferry"],
      run: save,
    }),
    remove: sessionCommand({
      summary: "Delete a saved agent's card",
      params: { name: param("<name>", "its name, or the start of its digest") },
      sharedFlags: ["output", "agentsDir", "config"],
      examples: ["agent remove ferry", "agent remove sha256:3f7a"],
      run: (session, { name }) => forget(session, name),
    }),
  },
  examples: ["agent add localhost:9999 --name ferry", 'send -a ferry "hello"'],
};

async function listAll({ settings, format }: CommandSession): Promise<void> {
  if (settings.agentsDir !== undefined) {
    await Deno.stat(settings.agentsDir).catch((cause) => {
      throw fileError("read", `the folder "${settings.agentsDir}"`, cause);
    });
  }
  const files = await readSaved(settings);
  for (const { problem } of files) {
    if (problem) stderr.line(`${paint("yellow", "warning:")} ${oneLine(problem)}`);
  }
  const entries = files.filter(({ content }) => content).map(entryOf);
  if (format !== "text") return await printData(entries, format);
  if (entries.length === 0) return stderr.line("No agents are saved; add one: a2ash agent add URL");
  const rows = entries.map(({ name, savedAs, digest, description }) =>
    [slugOf(name) === savedAs ? name : `${name} (${savedAs})`, shortDigest(digest), description]
      .map(oneLine)
  );
  stdout.line(table(rows, { head: ["NAME", "DIGEST", "DESCRIPTION"], width: stdout.width }));
}

function entryOf({ slug, path, content }: SavedFile): Record<string, string> {
  const { found: { card: { name, description } }, digest, source } = content!;
  return { name, savedAs: slug, description, digest, path, ...source && { source } };
}

async function save(session: CommandSession, values: Values<typeof TO_ADD>): Promise<void> {
  const { agent: given, name, force } = values;
  if (given === "demo") {
    const hint = "it is always there as -a demo";
    throw new A2ashError("usage", "Cannot save the demo agent: its address changes", { hint });
  }
  const { target, options } = await session.resolve(given);
  const { found, named, wire } = await locate(target, options);
  await wire.close();
  if (!found?.card.supportedInterfaces.length) {
    throw new A2ashError("unreachable", `Cannot save "${given}": its card names no A2A endpoint`);
  }
  const slug = slugOf((name ?? found.card.name).slice(0, 60));
  if (!mayBeSavedName(slug)) {
    const hint = "give it another name with --name";
    throw new A2ashError("usage", `Cannot save an agent as "${name ?? found.card.name}"`, { hint });
  }
  const folder = agentsFolder(session.settings);
  const path = join(folder, `${slug}.json`);
  const source = found.url && `${named[0].origin}${named[0].pathname}\n`;
  try {
    await Deno.mkdir(folder, { recursive: true });
    if (force) writeAtomic(path, found.text);
    else if (!writeNew(path, found.text)) await refuseUnlessSame(path, found.text, source);
    if (source) writeAtomic(sourcePath(path), source);
    else await removeIfAny(sourcePath(path));
  } catch (cause) {
    throw fileError("write", `"${path}"`, cause);
  }
  const saved = (await readSaved(session.settings)).find((file) => file.path === path)!;
  if (session.format !== "text") await printData(entryOf(saved), session.format);
  else stdout.line(`${slug}  ${saved.content!.digest}`);
  stderr.line(paint("dim", plain(`Saved ${path}; use it as -a ${shellWord(slug)}`)));
}

async function refuseUnlessSame(path: string, text: string, source?: string): Promise<void> {
  const [oldText, oldSource] = await Promise.all([path, sourcePath(path)].map(readTextIfAny));
  if (oldText === text && oldSource === source) return;
  throw new A2ashError("usage", `Cannot save the card: "${path}" holds another`, {
    hint: "replace it with --force, or pick another name with --name",
  });
}

async function forget({ settings, format }: CommandSession, name: string): Promise<void> {
  const file = findSaved(await readSaved(settings), name);
  if (!file) throw notSaved(name);
  await Deno.remove(file.path).then(() => removeIfAny(sourcePath(file.path))).catch((cause) => {
    throw fileError("write", `"${file.path}"`, cause);
  });
  if (format !== "text") await printData({ path: file.path }, format);
  stderr.line(plain(`Removed ${file.path}`));
}

function removeIfAny(path: string): Promise<void> {
  return Deno.remove(path).catch((error) => {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  });
}
