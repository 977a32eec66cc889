import type { Finding } from "../protocol/exchange.ts";
import type { Binding, Version } from "../protocol/types.ts";
import { cite } from "./citation.ts";

/** A rule's level, sections and advice, which all its findings share. */
export interface Rule {
  /** `error` only where a MUST is broken and the specification does not contradict itself. */
  level: Finding["level"];
  /** The sections of A2A 1.0, if the rule applies there. A finding cites those of its binding. */
  spec?: string;
  /** The sections of A2A 0.3, if the rule applies there. */
  legacy?: string;
  fix: string;
}

function error(spec: string | undefined, legacy: string | undefined, fix: string): Rule {
  return { level: "error", spec, legacy, fix };
}

function warning(spec: string, legacy: string | undefined, fix: string): Rule {
  return { level: "warning", spec, legacy, fix };
}

/** In place of a 0.3 section, for a rule that 0.3 does not have. */
const NOT_IN_03 = undefined;
/** In place of a 1.0 section, for a rule that only 0.3 has. */
const ONLY_IN_03 = undefined;

/** Every rule, by its id. */
export const RULES = {
  // The data model
  "field-required": error("5.7", "6", "Set the field"),
  "field-empty": error("5.7", "6", "Give the field a value; a required list needs an element"),
  "field-type": error("4", "6", "Use the type that the data model gives"),
  "field-casing": error("5.5", "6", "Serialise with the camelCase JSON names"),
  "field-oneof": error("4", "6", "Set exactly one of the members"),
  "enum-value": error("5.5", "6.3", "Use the value's name as this version spells it"),
  "timestamp-format": error("5.6.1", "6.2", "Write UTC, as in 2027-01-02T10:30:00.000Z"),
  "timestamp-unclear": warning("5.6.1", "6.2", "Write ISO 8601 with a time zone"),
  "timestamp-local": error("5.6.1", "6.2", 'Convert the time to UTC before writing "Z" after it'),
  "file-encoding": warning("4.1.6", "6.6.1", "Put the file's own bytes in fileWithBytes"),
  "version-shape": error("3.6.2", "6", "Answer in the shapes of the version that was asked for"),
  "legacy-field": warning("A.2.1", NOT_IN_03, 'Leave out "kind" and "final" in A2A 1.0'),
  "response-wrapper": error(
    "9.4.1, 10.4.1, 11.4",
    "7",
    "Wrap the result of a send or an event, and no other",
  ),

  // HTTP and JSON-RPC
  "json-syntax": error("9.1, 11.1", "3.2.1, 3.2.3", "Answer with a JSON document"),
  "json-encoding": error("14.1.1", "3.2.1, 3.2.3", "Encode JSON as UTF-8"),
  "content-type": error(
    "9.1, 11.1",
    "3.2.1, 3.2.3",
    "Set Content-Type to the binding's media type",
  ),
  "jsonrpc-version": error("9.3", "6.11", 'Add "jsonrpc": "2.0" to every response'),
  "jsonrpc-id": error("9.3", "6.11", "Echo the request's id unchanged, in its own type"),
  "jsonrpc-outcome": error("9.3", "6.11", 'Send either "result" or "error"'),
  "redirect": warning("8.3.1", "5.6.1", "Put the final URL on the card"),

  // Errors
  "error-shape": error(
    "9.5, 10.6, 11.6",
    "6.12",
    "Give the error a code and a message in the binding's form",
  ),
  "error-details": error(
    "9.5, 10.6, 11.6",
    NOT_IN_03,
    'Make the details an array of objects with "@type"',
  ),
  "error-info": error(
    "10.6, 11.6",
    NOT_IN_03,
    'Add a google.rpc.ErrorInfo with domain "a2a-protocol.org"',
  ),
  "error-code": error("5.4", NOT_IN_03, "Use the code that the specification maps the error to"),
  "error-code-unknown": warning("9.5", "8", "Use a code that A2A or JSON-RPC defines"),

  // Tasks and streams
  "ids-agree": error("3.4", "6.1", "Use the ids of the task and context that the call is about"),
  "message-role": error("4.1.5", "6.4", "Send the agent's own messages with the agent's role"),
  "artifact-id": error("4.1.7", "6.7", "Give each of a task's artifacts its own id"),
  "history-length": error("3.2.4", "7.1.1, 7.3.1", "Return at most historyLength messages"),
  // §3.2.2 says that a send waits, and §3.1.1 that it returns at once.
  "send-blocking": warning("3.2.2", NOT_IN_03, "Answer once the task has ended or needs input"),
  "stream-content-type": error(
    "9.4.2, 11.7",
    "3.3.1, 3.3.3",
    "Send Server-Sent Events as text/event-stream",
  ),
  "stream-unterminated": error("9.4.2, 11.7", "3.3.1, 3.3.3", "End every event with a blank line"),
  "stream-empty": error("3.1.2", "7.2", "Send the Task or a Message as the first event"),
  "stream-first-event": error("3.1.2", NOT_IN_03, "Begin a task's stream with the Task"),
  "stream-message": error(
    "3.1.2",
    NOT_IN_03,
    "Stream one Message alone, or a Task and its updates",
  ),
  "stream-after-end": error("3.1.2", "6.1", "Send nothing new once the task has ended"),
  "stream-cut": warning(
    "3.1.2, 11.7",
    "7.2",
    "Keep the stream open until the task ends or needs input",
  ),
  "stream-final": error(ONLY_IN_03, "7.2.2", "Set final on the stream's last event, and no other"),
  "chunk-after-last": error("4.2.2", "7.2.3", "Set lastChunk only on an artifact's last chunk"),
  "append-first": warning("4.2.2", "7.2.3", "Send an artifact's first chunk without append"),
  "chunk-empty": warning("4.2.2", "7.2.3", "Set lastChunk on the last chunk that has content"),
  "push-credentials": error(
    "4.3.3",
    NOT_IN_03,
    "Send the config's authentication in Authorization",
  ),

  // Cards
  "card-path": warning("8.2", "5.3", "Serve the card at /.well-known/agent-card.json"),
  "card-url": warning(
    "8.3.1",
    "5.6.1",
    "Declare the absolute URL at which clients reach the agent",
  ),
  "card-binding": warning("5.8", "5.5.5", "Write JSONRPC, GRPC, HTTP+JSON or a URI"),
  "card-version": warning("3.6", NOT_IN_03, "Write the version as Major.Minor, such as 1.0"),
  "card-wrong-version": error("8.3.1", NOT_IN_03, "Declare the version that the interface speaks"),
  "card-no-skills": warning("5.7", NOT_IN_03, "Describe at least one skill"),
  "card-security": warning("4.4.1", "5.5", "Require declared schemes, in this version's form"),
  "card-signature": error("8.4.2", NOT_IN_03, 'Put "alg" and "kid" in the protected header'),
} as const satisfies Record<string, Rule>;

/** The id of a rule. */
export type RuleId = keyof typeof RULES;

/** Takes a breach of a rule. `fix` replaces the rule's general advice. */
export type Report = (rule: RuleId, path: string, message: string, fix?: string) => void;

/** Makes a `Report` that passes each breach to `take`, unless the version does not have the rule. */
export function reportTo(
  take: (finding: Finding) => void,
  version: Version,
  binding?: Binding,
): Report {
  return (rule, path, message, fix = RULES[rule].fix) => {
    const { level, spec, legacy } = RULES[rule];
    const sections = version === "1.0" ? spec : legacy;
    if (!sections) return;
    // A card or a notification has no binding, and is JSON as HTTP+JSON writes it (A2A §3.5.1).
    const section = cite(sections, version, binding ?? "rest");
    take({ rule, level, path, message, spec: section, fix, count: 1 });
  };
}
