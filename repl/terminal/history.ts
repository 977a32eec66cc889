import { dirname } from "node:path";
import { isSecretName, mask, MASKED } from "../../lib/auth/secrets.ts";

/** How much of the end of the file is read back. */
const TAIL_BYTES = 256 * 1024;
/** A name that is given a string, as in `bearer: "…"`, `token = "…"` or `set("cookie", "…")`. */
const NAMED_STRING =
  /(?<![\w-])(([\w-]+)["']?\s*(?::\s*string\s*)?[:=,]\s*)(["'`])(?:\\.|(?!\3)[^\\])*\3/g;
/** What follows `Bearer`, and the password in a URL. */
const UNNAMED = /(\b(?:Bearer|Basic) )[\w.~+/=-]{8,}|(\/\/[^\s/:@]*:)[^\s/]+(?=@)/g;
const PARAMETER = /([?&]|--)([\w-]+)([= ])[^\s&"'`]+/g;

function isCredential(name: string): boolean {
  return isSecretName(name) || /^(bearer|basic)/i.test(name);
}

/** An input without the credentials that are in use, or that it spells out. */
export function redact(input: string): string {
  return mask(input)
    .replace(NAMED_STRING, (all, head, name) => isCredential(name) ? `${head}"${MASKED}"` : all)
    .replace(
      PARAMETER,
      (all, lead, name, is) => isCredential(name) ? lead + name + is + MASKED : all,
    )
    .replace(UNNAMED, `$1$2${MASKED}`);
}

/**
 * Past inputs, one JSON string to a line. The file is only ever appended to, or blanked in place,
 * so processes can share it without a lock and one that is killed loses nothing.
 */
export class History {
  readonly #path: string;
  /** What this process has stored, and where. */
  readonly #stored = new Map<{ start: number; length: number }, string>();

  constructor(path: string) {
    this.#path = path;
  }

  /** The latest inputs, oldest first. */
  read(): string[] {
    try {
      using file = Deno.openSync(this.#path);
      const tail = new Uint8Array(Math.min(file.statSync().size, TAIL_BYTES));
      file.seekSync(-tail.length, Deno.SeekMode.End);
      file.readSync(tail);
      return new TextDecoder().decode(tail).split("\n").flatMap(parseRecord);
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return [];
      throw error;
    }
  }

  /** Stores an input. */
  add(input: string): void {
    const text = redact(input);
    // The line break comes first, to part this record from one that was cut short.
    const record = new TextEncoder().encode(`\n${JSON.stringify(text)}`);
    Deno.mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    using file = Deno.openSync(this.#path, { append: true, create: true, mode: 0o600 });
    const length = file.writeSync(record);
    this.#stored.set({ start: file.seekSync(0, Deno.SeekMode.Current) - length, length }, text);
  }

  /** Replaces the stored inputs that hold something which has since been used as a credential. */
  scrub(): void {
    for (const [place, text] of [...this.#stored]) {
      if (mask(text) === text) continue;
      this.#stored.delete(place);
      using file = Deno.openSync(this.#path, { write: true });
      file.seekSync(place.start + 1, Deno.SeekMode.Start);
      file.writeSync(new TextEncoder().encode(" ".repeat(place.length - 1)));
      this.add(text);
    }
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
