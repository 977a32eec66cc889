/** The credentials in use in this process, so that nothing that is written anywhere shows one. */
import type { Masks } from "../wire/traffic.ts";

/** What stands where a credential was. */
export const MASKED = "[masked]";
/** A shorter secret is masked only where it is a whole value, or it would garble ordinary text. */
const MIN_LENGTH = 6;
const SECRET_NAME =
  /authorization|cookie|(?<!page_?)token|secret|passw|credential|api-?key|(^|[-_])(key|auth|sig)$/i;

const secrets = new Set<string>();
/** Every form in which a secret may be written, longest first. */
let forms: string[] = [];

/** Makes {@linkcode mask} hide a value from now on. */
export function keepSecret(secret: string): void {
  if (secret === "" || secrets.has(secret)) return;
  secrets.add(secret);
  if (secret.length < MIN_LENGTH) return;
  const escaped = [JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())];
  forms = [...new Set([...forms, secret, ...escaped])].sort((a, b) => b.length - a.length);
}

/** Whether a header, query parameter or setting with this name is likely to hold a credential. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The text with every known credential hidden. */
export function mask(text: string): string {
  for (const form of forms) if (text.includes(form)) text = text.replaceAll(form, MASKED);
  return text;
}

function maskValue(name: string, value: string): string {
  if (!isSecretName(name) && !secrets.has(value)) return mask(value);
  const scheme = name.endsWith("authorization") ? /^(Bearer|Basic) /i.exec(value)?.[0] : undefined;
  return (scheme ?? "") + MASKED;
}

/** The masks for a traffic log. Headers and query parameters are also known by their names. */
export const MASKS: Masks = {
  text: mask,
  url: (url) =>
    mask(url).replace(
      /(?<=[?&])([^=&]+)=([^&]*)/g,
      (_, name, value) => `${name}=${maskValue(name, value)}`,
    ),
  headers(headers) {
    const masked: Record<string, string> = {};
    for (const name in headers) masked[name] = maskValue(name, headers[name]);
    return masked;
  },
};
