import type { Dialect } from "../protocol/model/dialect.ts";
import { isObject, members } from "../protocol/json.ts";
import type { StreamResponse } from "../protocol/types.ts";
import { bareKind, isHomeMade, miscasedWrapper } from "../protocol/model/upgrade.ts";
import type { Report } from "./rules.ts";
import { ShapeCheck } from "./shape.ts";

const MEMBER_TYPES: Record<keyof StreamResponse, string> = {
  task: "Task",
  message: "Message",
  statusUpdate: "TaskStatusUpdateEvent",
  artifactUpdate: "TaskArtifactUpdateEvent",
};

/**
 * Checks a result, an event or a push notification against its type. A payload of the wrong
 * version, or wrongly wrapped, gets one finding for that, not one for each of its fields.
 */
export class PayloadCheck {
  readonly #dialect: Dialect;
  readonly #report: Report;
  readonly #shape: ShapeCheck;

  /** Tasks whose ids are in `excused` are not checked. */
  constructor(dialect: Dialect, report: Report, excused?: ReadonlySet<unknown>) {
    this.#dialect = dialect;
    this.#report = report;
    this.#shape = new ShapeCheck(dialect, report, excused);
  }

  /** Reports each fault, and tells whether the payload is plain 1.0, with nothing to decode. */
  run(payload: unknown, type: string): boolean {
    const object = members(payload);
    const tagged = typeof object.kind === "string";
    const isEvent = type === "SendMessageResponse" || type === "StreamResponse";
    const bare = isEvent ? bareKind(object) : undefined;
    const [written, meant] = (isEvent || type === "Task") && !tagged && miscasedWrapper(object) ||
      [];

    if (written) {
      const wanted = type === "Task" || this.#dialect === "0.3-json"
        ? "takes no wrapper"
        : `belongs under "${meant}"`;
      this.#report(
        "response-wrapper",
        `$.${written}`,
        `The answer is under "${written}", but ${wanted}`,
        "Write the result as the specification does, in the same letter case",
      );
    } else if (type === "Task" && isObject(object.task)) {
      this.#report("response-wrapper", "$.task", 'The task is wrapped in { "task": … }');
    } else if (isEvent && isHomeMade(object)) {
      this.#report(
        "response-wrapper",
        "$",
        "The answer is neither a task nor a message",
        "Answer with a Task or a Message",
      );
    } else if (this.#dialect === "0.3-json") {
      if (isEvent && !tagged && !bare && (object.task || object.message || object.statusUpdate)) {
        this.#report("version-shape", "$", 'The answer has the shape of A2A 1.0, with no "kind"');
      } else this.#shape.run(payload, bare && !tagged ? MEMBER_TYPES[bare] : type);
    } else if (
      tagged && (bare || (type === "Task" && !isUpperCase(members(object.status).state)))
    ) {
      this.#report("version-shape", "$.kind", 'The answer has the shape of A2A 0.3, with "kind"');
    } else if (bare) {
      this.#report("response-wrapper", "$", `The answer is not wrapped in { "${bare}": … }`);
    } else return this.#shape.run(payload, type) && this.#dialect === "1.0";
    return false;
  }
}

function isUpperCase(value: unknown): boolean {
  return typeof value === "string" && value === value.toUpperCase();
}
