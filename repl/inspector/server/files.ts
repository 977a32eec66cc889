import { Buffer } from "node:buffer";
import { BoundedMap } from "../../../lib/client/session/bounded_map.ts";
import type { Session } from "../../../lib/client/session/session.ts";
import type { Secrets } from "../../../lib/protocol/secrets.ts";
import { displayOf, essenceOf } from "../media_types.ts";

/** What a page links to. Text is opened in a tab of its own, and anything else is a file. */
type Stored = { text: string } | { base64: string; mediaType: string };

/** The latest files and long texts in messages, which are too large to send in the feed. */
export class Files {
  readonly #stored: BoundedMap<Stored>;
  readonly #secrets: Secrets;

  constructor({ secrets, limits }: Session) {
    this.#stored = new BoundedMap(limits.keptSize);
    this.#secrets = secrets.forAnswers;
  }

  /** Keeps content under a key, in place of what was there, and gives its address. */
  keep(key: string, content: Stored): string {
    this.#stored.remember(key, content, ("text" in content ? content.text : content.base64).length);
    return `api/files/${key}`;
  }

  /** The response for a key, if it is still kept. No browser runs anything in it. */
  respond(key: string): Response | undefined {
    const content = this.#stored.get(key);
    if (!content) return undefined;
    if ("text" in content) {
      const headers = { "content-type": "text/plain; charset=utf-8" };
      return new Response(this.#secrets.mask(content.text), { headers });
    }
    const { base64, mediaType } = content;
    // Latin-1 maps each byte to one character, so all but a credential comes through unchanged.
    const masked = this.#secrets.mask(Buffer.from(base64, "base64").toString("latin1"));
    return new Response(Buffer.from(masked, "latin1"), {
      headers: {
        "content-type": displayOf(mediaType) ? essenceOf(mediaType) : "application/octet-stream",
        "content-disposition": "attachment",
      },
    });
  }
}
