import { Buffer } from "node:buffer";
import type { Part } from "../protocol/types.ts";

/** A file in an answer. It has either its `bytes` or a `url` at which to get them. */
export interface ResultFile {
  /** The name that the agent gave it, which is not safe to use as a path. */
  filename?: string;
  /** Its media type. */
  mediaType?: string;
  /** Its content. */
  bytes?: Uint8Array;
  /** Where its content is. */
  url?: string;
}

/** The file that a part carries or points to. */
export function toFile({ filename, mediaType, raw, url }: Part): ResultFile {
  return {
    ...filename && { filename },
    ...mediaType && { mediaType },
    ...raw === undefined ? { url } : { bytes: new Uint8Array(Buffer.from(raw, "base64")) },
  };
}
