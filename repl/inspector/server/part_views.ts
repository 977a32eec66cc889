import { Buffer } from "node:buffer";
import { mime } from "../../../lib/deps/mime.ts";
import { members, stringifyJson } from "../../../lib/protocol/json.ts";
import { cut, type Secrets } from "../../../lib/protocol/secrets.ts";
import type { Part } from "../../../lib/protocol/types.ts";
import type { FileView, PartView } from "../topics.ts";
import type { Files } from "./files.ts";

/** How much text one message or task shows. More would make the page slow to draw. */
const TEXT_BUDGET = 40_000;
/** What each part may still show once that is spent. */
const MIN_SHOWN = 300;
const MAX_PARTS = 100;
/** The most lines that are shown of a text. Each may become an element of the page. */
const FIRST_LINES = /^(?:[^\n]*\n){1000}/;

/** Turns the parts of one message or task into what the page shows, within one budget. */
export class PartViewer {
  readonly #files: Files;
  readonly #secrets: Secrets;
  readonly #owner: string;
  #budget = TEXT_BUDGET;
  #count = 0;

  /** A later viewer with the same `owner` replaces this one's files. */
  constructor(files: Files, secrets: Secrets, owner: string = crypto.randomUUID()) {
    this.#files = files;
    this.#secrets = secrets.forAnswers;
    this.#owner = owner;
  }

  /** The views of some parts. Past the limit on their number, the rest are one block of JSON. */
  parts(parts: Part[]): PartView[] {
    const views = parts.slice(0, MAX_PARTS).map((part) => this.#part(part));
    const rest = parts.slice(MAX_PARTS);
    return rest.length > 0 ? [...views, this.data(rest)] : views;
  }

  /** A value as JSON. */
  data(value: unknown): PartView {
    return this.#text("data", stringifyJson(value ?? null));
  }

  /** A text that is still arriving. If it is long, its end is shown. */
  growingText(text: string): PartView {
    const masked = this.#secrets.mask(text);
    const settled = masked.slice(0, masked.length - this.#secrets.unfinished(masked));
    if (fitting(settled, TEXT_BUDGET) === settled.length) return { kind: "text", text: settled };
    return { kind: "text", text: `…${settled.slice(-TEXT_BUDGET / 16)}` };
  }

  /** A file whose content is at hand. */
  file({ raw: base64 = "", filename, mediaType: declared }: Part): FileView {
    const mediaType = declared || mime.getType(filename ?? "") || "";
    const name = filename || `file.${mime.getExtension(mediaType) ?? "bin"}`;
    const href = this.#files.keep(this.#nextKey(), { base64, mediaType });
    return { kind: "file", name, mediaType, href, size: Buffer.byteLength(base64, "base64") };
  }

  #part(part: Part): PartView {
    const { text, raw, url, filename = "", mediaType = "" } = part;
    // What the user sends is not checked, since they may be trying a malformed part on purpose.
    const isWellTyped = [text, raw, url, filename, mediaType]
      .every((member) => member === undefined || typeof member === "string");
    if (!isWellTyped) return this.data(part);
    if (text !== undefined) return this.#text("text", text);
    if (raw !== undefined) return this.file(part);
    if (url !== undefined) return { kind: "link", name: filename, mediaType, url };
    return this.data(part.data);
  }

  #text(kind: "text" | "data", text: string): PartView {
    const room = fitting(text, Math.max(this.#budget, MIN_SHOWN));
    this.#budget -= text.length;
    if (text.length <= room) return { kind, text };
    const whole = {
      href: this.#files.keep(this.#nextKey(), { text }),
      size: Buffer.byteLength(text),
    };
    // The clone lets go of the long string, which a slice would keep alive.
    return { kind, text: structuredClone(cut(text, room)), whole };
  }

  #nextKey(): string {
    return `${this.#owner}-${++this.#count}`;
  }
}

/** Masks what is sent to a page. In the parts of messages, a short password is an ordinary word. */
export function maskForPage<T>(secrets: Secrets, data: T): T {
  return secrets.maskData(data, (value) => {
    const { kind, text } = members(value);
    return (kind === "text" || kind === "data") && typeof text === "string";
  });
}

/** How many of a text's characters can be shown. */
function fitting(text: string, room: number): number {
  const head = text.slice(0, room);
  return (FIRST_LINES.exec(head)?.[0] ?? head).length;
}
