import bindings from "./bindings.acts.yaml" with { type: "text" };
import card from "./card.acts.yaml" with { type: "text" };
import taskFixtures from "./fixtures/tasks.acts.yaml" with { type: "text" };
import lists from "./lists.acts.yaml" with { type: "text" };
import messages from "./messages.acts.yaml" with { type: "text" };
import push from "./push.acts.yaml" with { type: "text" };
import refusals from "./refusals.acts.yaml" with { type: "text" };
import security from "./security.acts.yaml" with { type: "text" };
import messageFixtures from "./fixtures/messages.acts.yaml" with { type: "text" };
import streams from "./streams.acts.yaml" with { type: "text" };
import subscriptions from "./subscriptions.acts.yaml" with { type: "text" };
import tasks from "./tasks.acts.yaml" with { type: "text" };

/** The files of the built-in suite, by the names that failures show, in the order of the results. */
export const SUITES: Readonly<Record<string, string>> = {
  "conformance/suites/fixtures/messages.acts.yaml": messageFixtures,
  "conformance/suites/fixtures/tasks.acts.yaml": taskFixtures,
  "conformance/suites/card.acts.yaml": card,
  "conformance/suites/messages.acts.yaml": messages,
  "conformance/suites/refusals.acts.yaml": refusals,
  "conformance/suites/tasks.acts.yaml": tasks,
  "conformance/suites/lists.acts.yaml": lists,
  "conformance/suites/streams.acts.yaml": streams,
  "conformance/suites/subscriptions.acts.yaml": subscriptions,
  "conformance/suites/push.acts.yaml": push,
  "conformance/suites/bindings.acts.yaml": bindings,
  "conformance/suites/security.acts.yaml": security,
};
