import type { Location } from "../loader/source.ts";
import type { StepOf } from "../loader/step_schema.ts";
import { check, fail } from "../assertions/check.ts";
import type { StepContext } from "./context.ts";
import { runSend } from "./send.ts";

/** Asks the agent to pass a payload through its SDK's client, and checks what that made of it. */
export async function runClientResponse(
  step: StepOf<"client_response"> & { id: string },
  context: StepContext,
  place: Location,
): Promise<void> {
  const send = ["tck-client-parse", { data: step.client_response }];
  await runSend({ id: step.id, send, new: true }, context, place);
  const parts = context.last?.task?.artifacts?.flatMap(({ parts }) => parts);
  const parsed = parts?.find((part) => "data" in part) ??
    fail(place.at("client_response"), "got no data part among the task's artifacts");
  const at = place.at("expect_parsed");
  context.name(step.id, { response: parsed.data });
  check(parsed.data, context.expand(step.expect_parsed, at), at, []);
}
