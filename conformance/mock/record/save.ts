/** Writes a recording as a mock file. */

import { createHash } from "node:crypto";
import { Document, isMap, isScalar, isSeq, visit } from "../../../lib/deps/yaml.ts";
import { A2ashError } from "../../../lib/protocol/error.ts";
import { largeAsBigint } from "../../../lib/protocol/large_integer.ts";
import type { Secrets } from "../../../lib/protocol/secrets.ts";
import { checkWritable, saveFile } from "../../../lib/store/output_file.ts";
import { statIfAny } from "../../../lib/store/write.ts";
import type { Recording } from "./recording.ts";

/** A map or list with less JSON than this is written on one line. */
const INLINE_LENGTH = 72;
const HEADER = /^# Recorded by a2ash tap \((\w+)\)\..*\r?\n/;

/** A short digest, by which a later tap can tell that nobody has edited the file. */
function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 8);
}

/** The text of a mock file. */
export function mockFile(recording: Recording, secrets: Secrets): string {
  const document = new Document(secrets.forAnswers.maskData(recording.script()), largeAsBigint, {
    aliasDuplicateObjects: false,
  });
  visit(document, {
    Scalar(_, scalar) {
      // In a block or a folded text, the package would lose or change a line of only spaces.
      if (/^[ \t]+$/m.test(String(scalar.value))) scalar.type = "QUOTE_DOUBLE";
    },
    Pair(_, { key, value }) {
      // Unquoted, this key would merge its value into the map.
      if (isScalar(key) && key.value === "<<") key.type = "QUOTE_DOUBLE";
      if (!isScalar(key) || !(isMap(value) || isSeq(value))) return;
      if (key.value === "replies" || key.value === "steps") return;
      const json = String(value);
      value.flow = json.length < INLINE_LENGTH && !json.includes("\\n");
    },
  });
  const body = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
  const advice = "The first reply whose `when` holds answers a message.";
  return `# Recorded by a2ash tap (${digestOf(body)}). ${advice}\n${body}`;
}

/**
 * Makes sure that a recording can be saved, and would replace nothing but an unedited recording.
 *
 * @throws {A2ashError} If not.
 */
export async function checkReplaceable(path: string): Promise<void> {
  await checkWritable(path, { name: "recorded mock", start: HEADER });
  refuseIfEdited(path);
}

/**
 * Saves a recording, unless the file has been edited.
 *
 * @throws {A2ashError} If it has, or cannot be written.
 */
export function saveRecording(path: string, recording: Recording, secrets: Secrets): void {
  refuseIfEdited(path);
  saveFile(path, mockFile(recording, secrets));
}

function refuseIfEdited(path: string): void {
  const text = statIfAny(path)?.isFile && Deno.readTextFileSync(path).replaceAll("\r\n", "\n");
  if (!text) return;
  const [header = "", digest] = HEADER.exec(text) ?? [];
  if (digest === digestOf(text.slice(header.length))) return;
  const message = `Cannot replace "${path}": it has been edited since it was recorded`;
  throw new A2ashError("usage", message, { hint: "choose another name, or delete the file first" });
}
