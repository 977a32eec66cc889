import { A2ashError, messageOf } from "../protocol/error.ts";

/** Why a file could not be used, as an error for the user. `what` is like `the card "a.json"`. */
export function fileError(action: "read" | "write", what: string, cause: unknown): Error {
  if (cause instanceof A2ashError || cause instanceof Deno.errors.NotCapable) return cause;
  const missing = action === "read" ? "no such file" : "no such folder";
  const reason = cause instanceof Deno.errors.NotFound
    ? missing
    : messageOf(cause).replace(/ \(os error.*/s, "");
  return new A2ashError("usage", `Cannot ${action} ${what}: ${reason}`, { cause });
}

/**
 * Reads a file of UTF-8 text, without its byte order mark.
 *
 * @throws {A2ashError} If it cannot be read, or is not UTF-8.
 */
export async function readText(path: string | URL): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await Deno.readFile(path));
  } catch (cause) {
    throw fileError(
      "read",
      `"${path}"`,
      cause instanceof TypeError ? "it is not UTF-8 text" : cause,
    );
  }
}

/** Like {@linkcode readText}, but gives `undefined` if there is no such file. */
export function readTextIfAny(path: string): Promise<string | undefined> {
  return readText(path).catch((error) => {
    if (error.cause instanceof Deno.errors.NotFound) return undefined;
    throw error;
  });
}
