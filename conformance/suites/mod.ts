import bindings from "./bindings.acts.yaml" with { type: "text" };
import card from "./card.acts.yaml" with { type: "text" };
import messages from "./messages.acts.yaml" with { type: "text" };
import streams from "./streams.acts.yaml" with { type: "text" };
import tasks from "./tasks.acts.yaml" with { type: "text" };

/** The files of the built-in suite, by the names that failures show, in the order of the results. */
export const SUITES: Readonly<Record<string, string>> = {
  "conformance/suites/card.acts.yaml": card,
  "conformance/suites/messages.acts.yaml": messages,
  "conformance/suites/tasks.acts.yaml": tasks,
  "conformance/suites/streams.acts.yaml": streams,
  "conformance/suites/bindings.acts.yaml": bindings,
};
