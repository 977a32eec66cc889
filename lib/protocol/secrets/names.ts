/** Tells credentials from other values, by their names and their looks. */

/** The last word of a name says what the value is: `X-Auth-Token` is a token, `X-Token-Limit` not. */
const CREDENTIAL =
  /^(\w*(authorization|cookie|token|secret|password|passwd|passphrase|credentials?|apikey|accesskey)|key|auth|sig|signature|jwt|bearer)$/;
/** The words before "key" or "token" in the names of values that anyone may see. */
const PUBLIC_KIND =
  /^(page|next|continuation|idempotency|partition|shard|sharding|routing|sort|cache|dedupe?|deduplication|row|primary|public|correlation|max|min)$/;
/** The last words of names that describe a credential without holding one. */
const DESCRIPTION =
  /^(type|name|url|uri|endpoint|path|file|mode|method|scheme|policy|scopes?|limit|count|budget|length|ttl)$/;
/** The values of a switch, such as `X-Require-Auth: true`. */
const SWITCH = /^(true|false|null|none|yes|no|on|off)$/i;

/**
 * Whether a header, query parameter or variable holds a credential. Where the name leaves doubt, as
 * `X-Token-V2` and `X-Key-Account` do, it does not if its value is an ordinary word or number.
 */
export function isSecretName(name: string, value?: string): boolean {
  if (SWITCH.test(value ?? "")) return false;
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, "-").toLowerCase().split(/[^a-z\d]+/);
  const index = words.findLastIndex((word) => CREDENTIAL.test(word));
  if (index < 0) return /^code$/i.test(name);
  if (/^(key|token)$/.test(words[index]) && PUBLIC_KIND.test(words[index - 1] ?? "")) return false;
  if (index === words.length - 1) return words[index] !== "pagetoken";
  if (DESCRIPTION.test(words.at(-1)!)) return false;
  return /pass|secret/.test(words[index]) || value === undefined || !isOrdinary(value);
}

/** The credentials in a header: its value without a scheme such as `Bearer`, and each cookie. */
export function credentialsIn(name: string, value: string): string[] {
  if (!isSecretName(name, value)) return [];
  const pairs = /^cookie$/i.test(name) ? [...value.matchAll(/([^\s;=]+)="?([^;"]*)/g)] : [];
  const cookies = pairs.filter(([, key, text]) => isSecretName(key, text) || !isOrdinary(text));
  return [value.replace(/^[a-z]+ +/i, ""), ...cookies.map(([, , text]) => text)];
}

/** Whether a credential may be in an answer by chance, as `password` may and `hunter2` may not. */
export function mayBeWord(secret: string): boolean {
  const isMixed = /\p{L}/u.test(secret) && /[^\p{L}\s'._-]/u.test(secret);
  return isOrdinary(secret) && !(isMixed && secret.length >= 6);
}

/** Whether a value is short enough to be a word, a number or a name such as `eu-west-1`. */
function isOrdinary(value: string): boolean {
  return value.length < 10 || (value.length < 16 && /^([a-z]+|\d+)$/i.test(value));
}
