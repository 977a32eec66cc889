/** Where in a scenario or a mock file an unquoted `1.0` or `true` is text, exactly as it was typed. */

const TEXT_KEY = /^(send|id|name|text|headers|tags|task_id|token|by|versions)$/;
const MOCK_TEXT_KEY = /^(say|ask(_auth)?|progress|artifact|fail|reject|done|direct)$/;
const VERSION_KEY = /^(acts_|(min_|max_)?spec_|a2a[_-]|protocol)version$/i;
/** What is under these keys is the user's or the agent's own JSON, in which a key means nothing. */
const FREE_FORM_KEY = /^((message_)?(meta)?data|args|value|schema)$/;
/** What is under these keys is JSON too, but may hold a version of A2A. */
const JSON_KEY =
  /^(body|result|params|variables|provides|source|match|details|until|events|\w+_(event|payload|parsed))$/;
const TYPED_OPERATOR = /^\$?(exists|absent|[gl]te?|count.*|unique|(a|de)scending)$/;
/** The keys directly under these are names that the user chose. */
const NAMING_KEY = /^(define_fixtures|mocks|headers)$/;

/** Whether a value is meant as text, given the keys that lead to it. */
export function isMeantAsText(path: string[]): boolean {
  const keys = path.filter((_, index) => !NAMING_KEY.test(path[index - 1] ?? ""));
  const isUnder = (pattern: RegExp): boolean => keys.some((key) => pattern.test(key));
  if (isUnder(FREE_FORM_KEY)) return false;
  if (VERSION_KEY.test(path.at(-1) ?? "")) return true;
  if (isUnder(JSON_KEY) || TYPED_OPERATOR.test(keys.at(-1) ?? "")) return false;
  // An expected step has `done: true`, while a mock's `done` is what it says.
  return isUnder(TEXT_KEY) || (isUnder(MOCK_TEXT_KEY) && !keys.includes("expect"));
}
