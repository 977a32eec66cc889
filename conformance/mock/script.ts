/** Reads a mock from a mock file, a HAR file or code. */

import { cardFromText, MAX_CARD_SIZE } from "../../lib/client/discovery/fetch_card.ts";
import { A2ashError, messageOf } from "../../lib/protocol/error.ts";
import { members } from "../../lib/protocol/json.ts";
import { decode } from "../../lib/protocol/model/decode.ts";
import { Secrets } from "../../lib/protocol/secrets.ts";
import type { AgentCard, JsonObject } from "../../lib/protocol/types.ts";
import { formatSize } from "../../lib/protocol/units.ts";
import { COMMON_MEDIA_TYPES } from "../../lib/server/agent/card.ts";
import { fileError, readText } from "../../lib/store/read.ts";
import { readHar } from "../../lib/wire/traffic/read_har.ts";
import { besideScenario, readScenarioFile } from "../loader/files.ts";
import { type Complain, type Mistake, ScenarioError } from "../loader/mistake.ts";
import { validate } from "../loader/schema_parts.ts";
import { type Location, parseSource } from "../loader/source.ts";
import type { ScenarioMock } from "../loader/types.ts";
import { checkReplies, placeInCode, readFromCode } from "./check_script.ts";
import { recordingOf } from "./record/recording.ts";
import { mockSchema, type ScriptText } from "./schema.ts";

const MAX_HAR_SIZE = 256 * 2 ** 20;

/** A mock that has been checked. */
export interface Script extends ScriptText {
  /** The members of the card that the mock gives, in their 1.0 form. */
  card?: JsonObject;
  place: Location;
}

/**
 * Reads a mock or a HAR file. `agent` picks one of the agents in a HAR file.
 *
 * @throws {A2ashError} If it cannot be read; a `ScenarioError` if it has mistakes.
 */
export async function readScript(path: string, agent?: string): Promise<Script> {
  if (/\.har$/i.test(path)) {
    return scriptFromHar(await readLimited(path, MAX_HAR_SIZE), path, agent);
  }
  const { text } = await readScenarioFile(path);
  if (/^\s*\{\s*"log"\s*:/.test(text)) return scriptFromHar(text, path, agent);
  if (agent) throw new A2ashError("usage", `Cannot pick an agent: "${path}" is not a HAR file`);
  const mistakes: Mistake[] = [];
  const complain: Complain = (position, message, hint) =>
    void mistakes.push({ position, message, hint });
  const documents = parseSource(path, text, complain);
  if (documents.length !== 1 && mistakes.length === 0) {
    const has = documents.length === 0 ? "it is empty" : `it has ${documents.length} documents`;
    throw new A2ashError("usage", `Cannot read the mock "${path}": ${has}`, {
      hint: "the least that it needs is: replies: [{ say: Hello }]",
    });
  }
  const [{ value, place } = { value: undefined, place: undefined }] = documents;
  const written = place && validate(mockSchema, value, place, complain);
  if (written) checkReplies(written.replies, place.at("replies"), complain);
  const script = written && await withCard(written, place, complain);
  if (mistakes.length === 0) return script!;
  throw new ScenarioError(mistakes.sort((a, b) => a.position.line - b.position.line));
}

/**
 * Checks a mock that code gave. Its paths are relative to the current folder.
 *
 * @throws {A2ashError} If it has mistakes.
 */
export function scriptFromCode(given: unknown): Promise<Script> {
  const written = readFromCode(
    mockSchema,
    given,
    ({ replies }, place, complain) => checkReplies(replies, place.at("replies"), complain),
  );
  return withCard(written, placeInCode(), (_, message) => {
    throw new A2ashError("usage", message);
  });
}

const scripts = new WeakMap<ScenarioMock, Promise<Script>>();

/**
 * The script of an entry in a scenario's `mocks`. Its files are read once.
 *
 * @throws {ScenarioError} If a file cannot be read, or has mistakes.
 */
export function scriptOf(mock: ScenarioMock): Promise<Script> {
  if (!scripts.has(mock)) scripts.set(mock, readEntry(mock));
  return scripts.get(mock)!;
}

async function readEntry({ text, place }: ScenarioMock): Promise<Script> {
  const { file, port: _, host: __, replies = [], ...written } = text;
  const complain: Complain = (position, message, hint) => {
    throw new ScenarioError([{ position, message, hint }]);
  };
  const own = await withCard({ ...written, replies }, place, complain);
  if (!file) return own;
  try {
    const script = await readScript(besideScenario(file, place));
    return { ...script, ...written, card: own.card ?? script.card };
  } catch (error) {
    if (error instanceof ScenarioError || !(error instanceof A2ashError)) throw error;
    throw new ScenarioError([{ position: place.at("file").position(), message: error.message }]);
  }
}

function scriptFromHar(text: string, path: string, agent?: string): Promise<Script> {
  const recording = recordingOf(readHar(text, path, new Secrets()), path, agent);
  return scriptFromCode(recording.script());
}

async function readLimited(path: string, limit: number): Promise<string> {
  try {
    const { size } = await Deno.stat(path);
    if (size > limit) throw new Error(`it is larger than ${formatSize(limit)}`);
    return await readText(path);
  } catch (cause) {
    throw fileError("read", `"${path}"`, cause);
  }
}

/** A script with its card file read. */
async function withCard(
  written: ScriptText,
  place: Location,
  complain: Complain,
): Promise<Script> {
  const { card } = written;
  if (typeof card !== "string") return { ...written, card, place };
  try {
    const { json } = cardFromText(await readLimited(besideScenario(card, place), MAX_CARD_SIZE));
    return { ...written, card: members(json), place };
  } catch (cause) {
    complain(place.at("card").position(), messageOf(fileError("read", `"${card}"`, cause)));
    return { ...written, card: undefined, place };
  }
}

/** The card of a mock, without its addresses. What the script leaves out gets a lawful value. */
export function cardOf(
  { name, description, card: given = {} }: Script,
  fallback: string,
): JsonObject {
  const { signatures: _, ...card } = decode<AgentCard>(given, "AgentCard", "1.0");
  const orElse = <T>(list: T[], other: readonly T[]): readonly T[] => list.length ? list : other;
  const skill = { id: "mock", name: "Mock", description: "Gives scripted replies.", tags: [] };
  return {
    ...card,
    name: name || card.name || fallback,
    description: description || card.description || "A mock agent with scripted replies.",
    version: card.version || "1.0.0",
    capabilities: "capabilities" in given
      ? card.capabilities
      : { streaming: true, pushNotifications: true },
    defaultInputModes: orElse(card.defaultInputModes, COMMON_MEDIA_TYPES),
    defaultOutputModes: orElse(card.defaultOutputModes, COMMON_MEDIA_TYPES),
    skills: orElse(card.skills, [skill]).map((it) => ({
      ...it,
      id: it.id || it.name,
      name: it.name || it.id,
      description: it.description || it.name || it.id,
      tags: orElse(it.tags, ["mock"]),
    })),
  };
}
