/**
 * Two calls of HTTP+JSON have two lawful forms, since the specification's text and its proto
 * disagree: the verb of a subscription, and in 0.3 the body that creates a push config.
 */
import { BINDINGS, type Endpoint } from "../../protocol/endpoint.ts";
import type { OperationName } from "../../protocol/operations.ts";
import type { Reply } from "../../wire/wire.ts";

/** Whether a reply may be an error only because the agent takes the call in its other form. */
export function mayWantOtherForm(
  { binding, version }: Endpoint,
  operation: OperationName,
  { body }: Reply,
): boolean {
  if (!body?.error || !BINDINGS[binding].routes) return false;
  if (operation === "create_push_config") return version === "0.3";
  return operation === "subscribe_to_task" && !body.error.name &&
    [404, 405].includes(body.error.status);
}

/** Of the replies to both forms, the one that the agent's own code is more likely to have given. */
export function likelierReply(first: Reply, second: Reply): Reply {
  return doubtAbout(second) < doubtAbout(first) ? second : first;
}

function doubtAbout({ body }: Reply): number {
  if (!body?.error) return 0;
  const { name = "", status } = body.error;
  // A missing route gives 404 or 405, and a body of the wrong form a validation error or a crash.
  if (/^(Task|Push|Unsupported|Version)/.test(name) || status === 401 || status === 403) return 1;
  if (status === 405) return 5;
  if (status >= 500) return 4;
  return status === 404 ? 2 : 3;
}
