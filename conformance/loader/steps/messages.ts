/** The checks on messages that `send` steps, `received` steps and mock files share. */

import { members } from "../../../lib/protocol/json.ts";
import { hasReference } from "../../assertions/variables.ts";
import { readAssertion } from "../expectations.ts";
import { whyUnreadable } from "../files.ts";
import type { Complain } from "../mistake.ts";
import { SHAPES } from "../shapes.ts";
import type { Location } from "../source.ts";
import type { StepOf } from "../step_schema.ts";

const CONTENTS = ["text", "data", "file", "url", "raw"];

/** Reports the mistakes in the parts of a message. */
export function checkContent(
  parts: StepOf<"send">["send"],
  place: Location,
  complain: Complain,
): void {
  if (parts.length === 0) complain(place.position("key"), "A message needs at least one part");
  parts.forEach((part, index) => {
    if (typeof part === "string") return;
    if (CONTENTS.filter((key) => key in part).length !== 1) {
      const message = `A part needs exactly one of ${CONTENTS.join(", ")}`;
      complain(place.at(index).position("key"), message);
    } else if (part.file && !hasReference(part.file)) {
      const problem = whyUnreadable(part.file, place);
      if (problem) complain(place.at(index, "file").position(), problem);
    }
  });
}

/** Reports the mistakes in assertions on a received message, and gives them as they are matched. */
export function readMessageChecks(
  checks: Record<string, unknown>,
  place: Location,
  complain: Complain,
): Record<string, unknown> {
  return members(readAssertion(checks, SHAPES("Received"), place, { complain, strict: true }));
}
