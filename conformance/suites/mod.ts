import { loadTexts } from "../loader/load.ts";
import type { Test } from "../loader/types.ts";
import bindingsAgreement from "./bindings/agreement.acts.yaml" with { type: "text" };
import bindingsErrorInfo from "./bindings/error_info.acts.yaml" with { type: "text" };
import bindingsJsonrpc from "./bindings/jsonrpc.acts.yaml" with { type: "text" };
import bindingsRest from "./bindings/rest.acts.yaml" with { type: "text" };
import bindingsVersions from "./bindings/versions.acts.yaml" with { type: "text" };
import cardExtended from "./card/extended.acts.yaml" with { type: "text" };
import cardExtensions from "./card/extensions.acts.yaml" with { type: "text" };
import cardPublic from "./card/public.acts.yaml" with { type: "text" };
import fixturesCancellation from "./fixtures/cancellation.acts.yaml" with { type: "text" };
import fixturesLists from "./fixtures/lists.acts.yaml" with { type: "text" };
import fixturesMessages from "./fixtures/messages.acts.yaml" with { type: "text" };
import fixturesOpenTasks from "./fixtures/open_tasks.acts.yaml" with { type: "text" };
import fixturesProbes from "./fixtures/probes.acts.yaml" with { type: "text" };
import fixturesRefusals from "./fixtures/refusals.acts.yaml" with { type: "text" };
import fixturesSamples from "./fixtures/samples.acts.yaml" with { type: "text" };
import fixturesStreams from "./fixtures/streams.acts.yaml" with { type: "text" };
import fixturesSubscriptions from "./fixtures/subscriptions.acts.yaml" with { type: "text" };
import fixturesVariables from "./fixtures/variables.acts.yaml" with { type: "text" };
import fixturesWebhooks from "./fixtures/webhooks.acts.yaml" with { type: "text" };
import messagesContent from "./messages/content.acts.yaml" with { type: "text" };
import messagesHistory from "./messages/history.acts.yaml" with { type: "text" };
import messagesIds from "./messages/ids.acts.yaml" with { type: "text" };
import messagesMalformed from "./messages/malformed.acts.yaml" with { type: "text" };
import messagesSends from "./messages/sends.acts.yaml" with { type: "text" };
import messagesTurns from "./messages/turns.acts.yaml" with { type: "text" };
import messagesWrongTask from "./messages/wrong_task.acts.yaml" with { type: "text" };
import pushConfigs from "./push/configs.acts.yaml" with { type: "text" };
import pushInline from "./push/inline.acts.yaml" with { type: "text" };
import pushInlineWaiting from "./push/inline_waiting.acts.yaml" with { type: "text" };
import pushNotifications from "./push/notifications.acts.yaml" with { type: "text" };
import pushRefusals from "./push/refusals.acts.yaml" with { type: "text" };
import pushTruthful from "./push/truthful.acts.yaml" with { type: "text" };
import securityAuthentication from "./security/authentication.acts.yaml" with { type: "text" };
import securityIsolation from "./security/isolation.acts.yaml" with { type: "text" };
import streamsContent from "./streams/content.acts.yaml" with { type: "text" };
import streamsEvents from "./streams/events.acts.yaml" with { type: "text" };
import streamsRefusals from "./streams/refusals.acts.yaml" with { type: "text" };
import streamsSubscriptions from "./streams/subscriptions.acts.yaml" with { type: "text" };
import streamsTiming from "./streams/timing.acts.yaml" with { type: "text" };
import tasksCancel from "./tasks/cancel.acts.yaml" with { type: "text" };
import tasksGet from "./tasks/get.acts.yaml" with { type: "text" };
import tasksGetHistory from "./tasks/get_history.acts.yaml" with { type: "text" };
import tasksListContent from "./tasks/list_content.acts.yaml" with { type: "text" };
import tasksListFilters from "./tasks/list_filters.acts.yaml" with { type: "text" };
import tasksListPages from "./tasks/list_pages.acts.yaml" with { type: "text" };
import tasksListParams from "./tasks/list_params.acts.yaml" with { type: "text" };
import v03Calls from "./v03/calls.acts.yaml" with { type: "text" };
import v03Card from "./v03/card.acts.yaml" with { type: "text" };
import v03List from "./v03/list.acts.yaml" with { type: "text" };
import v03Push from "./v03/push.acts.yaml" with { type: "text" };
import v03Streams from "./v03/streams.acts.yaml" with { type: "text" };

// The results keep this order.
// A rule that both versions have is one test, with a `v03` key. v03/ holds what only 0.3 asks.
const FILES = {
  "fixtures/variables": fixturesVariables,
  "fixtures/samples": fixturesSamples,
  "fixtures/probes": fixturesProbes,
  "fixtures/messages": fixturesMessages,
  "fixtures/streams": fixturesStreams,
  "fixtures/open_tasks": fixturesOpenTasks,
  "fixtures/subscriptions": fixturesSubscriptions,
  "fixtures/webhooks": fixturesWebhooks,
  "fixtures/cancellation": fixturesCancellation,
  "fixtures/refusals": fixturesRefusals,
  "fixtures/lists": fixturesLists,
  "card/public": cardPublic,
  "card/extended": cardExtended,
  "card/extensions": cardExtensions,
  "messages/sends": messagesSends,
  "messages/content": messagesContent,
  "messages/ids": messagesIds,
  "messages/turns": messagesTurns,
  "messages/history": messagesHistory,
  "messages/wrong_task": messagesWrongTask,
  "messages/malformed": messagesMalformed,
  "tasks/get": tasksGet,
  "tasks/get_history": tasksGetHistory,
  "tasks/cancel": tasksCancel,
  "tasks/list_filters": tasksListFilters,
  "tasks/list_pages": tasksListPages,
  "tasks/list_content": tasksListContent,
  "tasks/list_params": tasksListParams,
  "streams/events": streamsEvents,
  "streams/content": streamsContent,
  "streams/timing": streamsTiming,
  "streams/subscriptions": streamsSubscriptions,
  "streams/refusals": streamsRefusals,
  "push/configs": pushConfigs,
  "push/refusals": pushRefusals,
  "push/notifications": pushNotifications,
  "push/inline": pushInline,
  "push/inline_waiting": pushInlineWaiting,
  "push/truthful": pushTruthful,
  "bindings/versions": bindingsVersions,
  "bindings/jsonrpc": bindingsJsonrpc,
  "bindings/error_info": bindingsErrorInfo,
  "bindings/rest": bindingsRest,
  "bindings/agreement": bindingsAgreement,
  "security/authentication": securityAuthentication,
  "security/isolation": securityIsolation,
  "v03/card": v03Card,
  "v03/calls": v03Calls,
  "v03/list": v03List,
  "v03/streams": v03Streams,
  "v03/push": v03Push,
};

let suite: Test[] | undefined;

/** The tests of the built-in suite. They are parsed once, since a run does not change them. */
export function loadSuite(): Test[] {
  const files = Object.entries(FILES)
    .map(([name, text]) => [`conformance/suites/${name}.acts.yaml`, text]);
  return [...suite ??= loadTexts(Object.fromEntries(files), { builtIn: true })];
}
