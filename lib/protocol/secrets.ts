/** The credentials in use in this process, so that nothing that is written anywhere shows one. */

/** What stands where a credential was. */
export const MASKED = "[masked]";
/** A shorter secret is masked only where it is a whole value, or it would garble ordinary text. */
const MIN_LENGTH = 6;
const SECRET_NAME =
  /authorization|cookie|(?<!page_?)token|secret|passw|credential|api-?key|(^|[-_])(key|auth|sig|signature|jwt)$|^code$/i;

const secrets = new Set<string>();
/** Finds the secrets that are long enough, the longest first. It is made when next needed. */
let finder: RegExp | undefined;

/** Makes {@linkcode mask} hide a value from now on. */
export function keepSecret(secret: string): void {
  if (secret === "" || secrets.has(secret)) return;
  secrets.add(secret);
  finder = undefined;
}

/** A pattern for a secret however JSON or a URL escapes it, as an agent that echoes it may do. */
function pattern(secret: string): string {
  // Digits within a longer number are no credential, and masking them would spoil JSON.
  if (/^\d+$/.test(secret)) return `(?<![\\d.])${secret}(?![\\d])`;
  return secret.toWellFormed().replace(/[^a-z\d]/giu, (character) => {
    const hex = character.charCodeAt(0).toString(16).padStart(2, "0");
    const coded = [`\\u${hex.padStart(4, "0")}`, `%${hex}`]
      .flatMap((form) => [form, form.replace(/[a-f]/g, (digit) => digit.toUpperCase())]);
    const forms = new Set([`\\${character}`, ...coded, encodeURIComponent(character), character]);
    return `(?:${[...forms].map(RegExp.escape).join("|")})`;
  });
}

/** Whether a header, query parameter or setting with this name is likely to hold a credential. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The text with every known credential hidden. */
export function mask(text: string): string {
  if (secrets.size === 0) return text;
  finder ??= new RegExp(
    [...secrets].filter(({ length }) => length >= MIN_LENGTH).sort((a, b) => b.length - a.length)
      .map(pattern).join("|") || "(?!)",
    "g",
  );
  return text.replace(finder, MASKED);
}

/** The start of a text. It is masked first, since what a cut leaves of a credential would not be. */
export function headOf(text: string, length: number): string {
  return mask(text).slice(0, length);
}

/** How many characters at the end of a text could be the start of a credential. */
export function unfinishedSecret(text: string): number {
  let longest = 0;
  for (const secret of secrets) {
    for (let length = Math.min(secret.length - 1, text.length); length > longest; length--) {
      if (text.endsWith(secret.slice(0, length))) longest = length;
    }
  }
  return longest;
}

function maskValue(name: string, value: string): string {
  if (!isSecretName(name) && !secrets.has(value)) return mask(value);
  const scheme = name.endsWith("authorization") ? /^(Bearer|Basic) /i.exec(value)?.[0] : undefined;
  return (scheme ?? "") + MASKED;
}

/** The masks for a URL and for headers, where a credential is also known by its name. */
export const MASKS = {
  url: (url: string): string =>
    mask(url).replace(/(?<=^(\w+:\/\/)?)[^/?]+(?=@)/, MASKED).replace(
      /(?<=[?&])([^=&]+)=([^&]*)/g,
      (_, name, value) => `${name}=${maskValue(name, value)}`,
    ),
  headers(headers: Record<string, string>): Record<string, string> {
    const masked: Record<string, string> = {};
    for (const name in headers) masked[name] = maskValue(name, headers[name]);
    return masked;
  },
};
