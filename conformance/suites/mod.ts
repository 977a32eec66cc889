import bindings from "./bindings.acts.yaml" with { type: "text" };
import card from "./card.acts.yaml" with { type: "text" };
import conversations from "./conversations.acts.yaml" with { type: "text" };
import messageFixtures from "./fixtures/messages.acts.yaml" with { type: "text" };
import setupFixtures from "./fixtures/setup.acts.yaml" with { type: "text" };
import taskFixtures from "./fixtures/tasks.acts.yaml" with { type: "text" };
import variables from "./fixtures/variables.acts.yaml" with { type: "text" };
import lists from "./lists.acts.yaml" with { type: "text" };
import messages from "./messages.acts.yaml" with { type: "text" };
import notifications from "./notifications.acts.yaml" with { type: "text" };
import pushConfigs from "./push_configs.acts.yaml" with { type: "text" };
import refusals from "./refusals.acts.yaml" with { type: "text" };
import security from "./security.acts.yaml" with { type: "text" };
import streams from "./streams.acts.yaml" with { type: "text" };
import subscriptions from "./subscriptions.acts.yaml" with { type: "text" };
import tasks from "./tasks.acts.yaml" with { type: "text" };
import v03 from "./v03.acts.yaml" with { type: "text" };
import versions from "./versions.acts.yaml" with { type: "text" };

const FILES = {
  "fixtures/variables": variables,
  "fixtures/setup": setupFixtures,
  "fixtures/messages": messageFixtures,
  "fixtures/tasks": taskFixtures,
  card,
  messages,
  conversations,
  refusals,
  tasks,
  lists,
  streams,
  subscriptions,
  push_configs: pushConfigs,
  notifications,
  versions,
  bindings,
  security,
  v03,
};

/** The files of the built-in suite, by the names that failures show, in the order of the results. */
export const SUITES: Readonly<Record<string, string>> = Object.fromEntries(
  Object.entries(FILES).map(([name, text]) => [`conformance/suites/${name}.acts.yaml`, text]),
);
