import { dirname } from "node:path";
import { isSecretName, MASKED, type Secrets } from "../../lib/protocol/secrets.ts";
import { statIfAny } from "../../lib/store/write.ts";

/** How much of the end of the file is read back at first. */
const TAIL_BYTES = 256 * 1024;
/** If large pastes fill that part, more is read, until there are enough inputs or this much. */
const MAX_TAIL_BYTES = 64 * 2 ** 20;
const ENOUGH_INPUTS = 1000;
/** A name that is given a string, as in `bearer: "…"`, `token = "…"` or `set("cookie", "…")`. */
const NAMED_STRING =
  /(?<![\w-])(([\w-]+)["']?\s*(?::\s*string\s*)?[:=,]\s*)(["'`])(?:\\.|(?!\3)[^\\])*(?:\3|$)/g;
/** What follows `Bearer`, and the password in a URL. */
const UNNAMED = /(\b(?:Bearer|Basic) )[\w.~+/=-]{8,}|(\/\/[^\s/:@]*:)[^\s/]+(?=@)/g;
const PARAMETER = /([?&]|--)([\w-]+)([= ])([^\s&"'`]+)/g;

function isCredential(name: string, value: string): boolean {
  return isSecretName(name, value) || /^(bearer|basic)/i.test(name);
}

/** Masks the credentials that are in use, and anything else in an input that looks like one. */
function redact(input: string, secrets: Secrets): string {
  return secrets.mask(input)
    .replace(
      NAMED_STRING,
      (all, head, name) =>
        isCredential(name, all.slice(head.length + 1, -1)) ? `${head}"${MASKED}"` : all,
    )
    .replace(
      PARAMETER,
      (all, lead, name, is, value) => isCredential(name, value) ? lead + name + is + MASKED : all,
    )
    .replace(UNNAMED, `$1$2${MASKED}`);
}

/**
 * Past inputs, one JSON string to a line. The file is only ever appended to, or blanked in place,
 * so processes can share it without a lock and one that is killed loses nothing.
 */
export class History {
  readonly #path: string;
  readonly #secrets: Secrets;
  readonly #onFailure: (error: unknown) => void;
  /** What this process has stored, and where. */
  readonly #stored = new Map<{ start: number; length: number }, string>();
  #inputs?: string[];
  #failed = false;

  /** `onFailure` is told, once, if the file cannot be used; history then lasts for the session. */
  constructor(path: string, secrets: Secrets, onFailure: (error: unknown) => void) {
    this.#path = path;
    this.#secrets = secrets;
    this.#onFailure = onFailure;
  }

  /** The latest inputs, oldest first. Those of this session are as they were typed. */
  get inputs(): string[] {
    return this.#inputs ??= this.#onFile(() => this.#read()) ?? [];
  }

  /** Stores an input. */
  add(input: string): void {
    if (this.inputs.at(-1) === input) return;
    this.inputs.push(input);
    this.#onFile(() => this.#append(redact(input, this.#secrets)));
  }

  /** Replaces the stored inputs that hold something which has since been used as a credential. */
  scrub(): void {
    for (
      const [place, text] of [...this.#stored].filter(([, text]) =>
        this.#secrets.mask(text) !== text
      )
    ) {
      this.#stored.delete(place);
      this.#onFile(() => {
        using file = Deno.openSync(this.#path, { write: true });
        file.seekSync(place.start + 1, Deno.SeekMode.Start);
        file.writeSync(new TextEncoder().encode(" ".repeat(place.length - 1)));
        this.#append(this.#secrets.mask(text));
      });
    }
  }

  #onFile<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!this.#failed) this.#onFailure(error);
      this.#failed = true;
    }
  }

  #read(): string[] {
    if (!statIfAny(this.#path)) return [];
    using file = Deno.openSync(this.#path);
    const most = Math.min(file.statSync().size, MAX_TAIL_BYTES);
    for (let size = TAIL_BYTES;; size *= 4) {
      const tail = new Uint8Array(Math.min(size, most));
      file.seekSync(-tail.length, Deno.SeekMode.End);
      file.readSync(tail);
      const inputs = new TextDecoder().decode(tail).split("\n").flatMap(parseRecord);
      if (inputs.length >= ENOUGH_INPUTS || size >= most) return inputs;
    }
  }

  #append(text: string): void {
    // The line break comes first, in case the previous record was cut short by a killed process.
    const record = new TextEncoder().encode(`\n${JSON.stringify(text)}`);
    Deno.mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    using file = Deno.openSync(this.#path, { append: true, create: true, mode: 0o600 });
    const length = file.writeSync(record);
    this.#stored.set({ start: file.seekSync(0, Deno.SeekMode.Current) - length, length }, text);
  }
}

function parseRecord(line: string): string[] {
  try {
    const input: unknown = JSON.parse(line);
    return typeof input === "string" ? [input] : [];
  } catch {
    return [];
  }
}
