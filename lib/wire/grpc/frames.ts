/** gRPC's framing: each message is preceded by a compression flag and its length. */
import { Buffer } from "node:buffer";
import { tooLarge } from "../../net/read_body.ts";
import { A2ashError } from "../../protocol/error.ts";
import { batchOf, type RawFrame } from "../transport.ts";
import { decodeMessage, encodeMessage } from "./messages.ts";
import type { Codec } from "./protobuf.ts";

const PREFIX = 5;

/**
 * The frame for a message that is given as JSON text.
 *
 * @throws {A2ashError} If it does not fit its type.
 */
export function toFrame(text: string, codec: Codec): Uint8Array {
  const message = encodeMessage(text, codec);
  const frame = Buffer.allocUnsafe(PREFIX + message.length);
  frame.writeUInt32BE(message.length, frame.writeUInt8(0));
  frame.set(message, PREFIX);
  return frame;
}

/** Cuts the body of a response into messages, and gives each as JSON. */
export class FrameSplitter {
  readonly #codec: Codec;
  readonly #maxSize: number;
  #chunks: Buffer[] = [];
  #size = 0;
  /** How many buffered bytes are needed to read the next prefix or message. */
  #wanted = PREFIX;

  /** `maxSize` is the limit on one message, in bytes. */
  constructor(codec: Codec, maxSize: number) {
    this.#codec = codec;
    this.#maxSize = maxSize;
  }

  /**
   * Takes the next bytes, and gives the messages that they complete.
   *
   * @throws {A2ashError} If a message is too large or unreadable. Earlier ones are yielded first.
   */
  feed(chunk: Buffer): Iterable<RawFrame[]> {
    const messages: RawFrame[] = [];
    return batchOf(messages, () => this.#read(chunk, messages));
  }

  #read(chunk: Buffer, messages: RawFrame[]): void {
    this.#chunks.push(chunk);
    if ((this.#size += chunk.length) < this.#wanted) return;
    const bytes = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    let start = 0;
    while (true) {
      this.#wanted = PREFIX;
      if (bytes.length < start + PREFIX) break;
      const length = bytes.readUInt32BE(start + 1);
      if (bytes[start]) throw new A2ashError("protocol", "Cannot read a compressed gRPC message");
      if (length > this.#maxSize) throw tooLarge(this.#maxSize);
      if (bytes.length < start + (this.#wanted += length)) break;
      const message = new Uint8Array(bytes.buffer, bytes.byteOffset + start + PREFIX, length);
      messages.push(decodeMessage(message, this.#codec));
      start += this.#wanted;
    }
    this.#size = bytes.length - start;
    this.#chunks = this.#size > 0 ? [bytes.subarray(start)] : [];
  }
}
