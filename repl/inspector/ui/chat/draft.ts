/** What the user is writing to an agent, and how it is sent. */
import { type Signal, signal } from "../../../../lib/deps/preact.ts";
import { formatSize } from "../../../../lib/protocol/units.ts";
import type { AgentView } from "../../topics.ts";
import { api, RequestError } from "../api.ts";
import { agents, features, persistent } from "../state.ts";
import { forgetForms } from "../widgets/forms.ts";

/** The JSON that can go with a message, each with its label. */
export const EXTRAS = {
  data: "Data part",
  messageMetadata: "Message metadata",
  metadata: "Request metadata",
};

/** The name of one of those. */
export type Extra = keyof typeof EXTRAS;

/** How the answer is had. `push` returns at once and asks for notifications. */
export type Delivery = "stream" | "wait" | "async" | "push";

/** A message that is being written. All but its files survives a reload. */
export interface Draft {
  text: Signal<string>;
  extras: Signal<Partial<Record<Extra, string>>>;
  /** The whole request as JSON, while the user writes it by hand. */
  raw: Signal<string | undefined>;
  /** The text of each editor that is switched off, for when it is switched on again. */
  setAside: Signal<Partial<Record<Extra | "raw", string>>>;
  files: Signal<File[]>;
  delivery: Signal<Delivery>;
}

/** What a message holds. JSON travels as text, so that long numbers keep their digits. */
export interface Content extends Partial<Record<Extra | "text" | "raw", string>> {
  files?: File[];
}

const drafts = new Map<string, Draft>();

/** The draft for an agent. */
export function draftOf({ id, canStream }: AgentView): Draft {
  if (!drafts.has(id)) {
    drafts.set(id, {
      text: persistent(`${id}/text`, ""),
      extras: persistent(`${id}/extras`, {}),
      raw: persistent<string | undefined>(`${id}/raw`, undefined),
      setAside: persistent(`${id}/set-aside`, {}),
      files: signal([]),
      delivery: persistent<Delivery>(`${id}/delivery`, canStream ? "stream" : "wait"),
    });
  }
  return drafts.get(id)!;
}

/** Whether a file is attached to a message that has not been sent. */
export function hasUnsentFiles(): boolean {
  return agents.value.some(({ id }) => drafts.get(id)?.files.value.length);
}

/** How the keys begin of the forms that an agent asks for. Any message to it answers them. */
export function answerFormsOf({ id }: AgentView): string {
  return `${id}/answer/`;
}

/** Sends a message. Its answer arrives in the feed. */
export async function send(agent: AgentView, { files = [], ...content }: Content): Promise<void> {
  // Base64 takes four bytes for three.
  const limit = Math.floor(features.value.maxUpload * 3 / 4);
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > limit) {
    const message = `Cannot send ${formatSize(size)} of files: the limit is ${formatSize(limit)}`;
    throw new RequestError({ message });
  }
  const delivery = draftOf(agent).delivery.value;
  const json = { ...content, delivery, files: await Promise.all(files.map(encode)) };
  await api.chat[":id"].messages.$post({ param: { id: agent.id }, json });
  forgetForms(answerFormsOf(agent));
  document.querySelector(".transcript")?.scrollTo(0, 0);
}

/** Puts the cursor in the message box, if that is shown. */
export function focusComposer(): void {
  document.querySelector<HTMLElement>(".composer textarea")?.focus();
}

function encode(file: File): Promise<{ filename: string; mediaType: string; raw: string }> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(new Error(`Cannot read "${file.name}"`));
    reader.onload = () => {
      const url = reader.result as string;
      const raw = file.size > 0 ? url.slice(url.indexOf(";base64,") + ";base64,".length) : "";
      resolve({ filename: file.name, mediaType: file.type, raw });
    };
    reader.readAsDataURL(file);
  });
}
