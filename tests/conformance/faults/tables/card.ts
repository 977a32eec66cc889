import { type Faults, recoding, refusing, trusting } from "../fault.ts";
import type { Call } from "../proxy.ts";

const EXTENSION = "https://example.invalid/fares/v1";
const via = "card-available";
const extended = { on: "get_extended_agent_card" } as const;
const withExtension = {
  setup: "extended",
  request: ({ headers }: Call) => headers.set("a2a-extensions", EXTENSION),
} as const;

export const CARD_FAULTS: Faults = {
  "the card has no name": {
    catches: "card-available rule/field-required",
    card: (it) => delete it.name,
  },
  "an interface has no version": {
    catches: "card-interfaces",
    card: (it) => delete it.supportedInterfaces[2].protocolVersion,
  },
  "an interface has the wrong URL": {
    catches: "card-accurate",
    card: (it) => it.supportedInterfaces[0].url += "elsewhere",
  },
  "the card is plain text": {
    catches: "card-json",
    card: (_, headers) => headers.set("content-type", "text/plain"),
  },
  "the card has no Cache-Control": {
    catches: "card-cache-control",
    card: (_, headers) => headers.delete("cache-control"),
  },
  "the card has no ETag": { catches: "card-etag", card: (_, headers) => headers.delete("etag") },
  "two skills share an id": {
    catches: "card-skill-ids",
    card: ({ skills }) => skills[1].id = skills[0].id,
  },
  "a remote interface has no TLS": {
    catches: "card-tls",
    card: (it) => it.supportedInterfaces[4].url = "http://example.invalid/",
  },
  "the card has a password": {
    catches: "card-no-secrets",
    card: (it) => it.documentationUrl = "https://me:hunter2@example.invalid/",
  },
  "an interface's URL is one to listen on": {
    catches: "rule/card-url",
    via,
    card: (it) => it.supportedInterfaces[4].url = "http://0.0.0.0:1/",
  },
  "a binding is misspelt": {
    catches: "rule/card-binding",
    via,
    card: (it) => it.supportedInterfaces[1].protocolBinding = "rest",
  },
  "a version has a patch number": {
    catches: "rule/card-version",
    via,
    card: (it) => it.supportedInterfaces[0].protocolVersion = "1.0.0",
  },
  "the card has no skills": { catches: "rule/card-no-skills", via, card: (it) => it.skills = [] },
  "the card requires an undeclared scheme": {
    catches: "rule/card-security",
    via,
    setup: "guarded",
    card: (it) => it.securityRequirements.push({ schemes: { other: { list: [] } } }),
  },
  "a signature has no key id": {
    catches: "rule/card-signature",
    via,
    card: (it) => it.signatures = [{ protected: "e30", signature: "AA" }],
  },
  "the card is at the old path": {
    catches: "rule/card-path",
    via,
    route: ({ url }) =>
      url.endsWith("agent-card.json") ? new Response(null, { status: 404 }) : undefined,
  },

  "a declared extended card is refused": {
    catches: "extended-card",
    setup: "guarded",
    ...extended,
    ...refusing(-32004),
  },
  "anyone gets the extended card": {
    catches: "extended-card-guarded extended-card-permission",
    ...extended,
    ...trusting,
  },
  "an undeclared extended card gets the wrong error": {
    catches: "extended-card-undeclared",
    setup: "bare",
    ...recoding(-32004, -32007),
  },
  "a required extension is not required": {
    catches: "extension-required extension-version",
    ...withExtension,
  },
  "an unknown extension is refused": {
    catches: "extension-unknown",
    request: ({ headers }) => headers.has("a2a-extensions") && refusing(-32008).request(),
  },
  "an extension has no version": {
    catches: "extension-uris",
    card: (it) => it.capabilities.extensions = [{ uri: "https://example.invalid/fares" }],
  },

  "credentials are not checked": {
    catches: "auth-rejected auth-send auth-list auth-status auth-permission",
    ...trusting,
  },
  "CancelTask checks no credentials": { catches: "auth-cancel", on: "cancel_task", ...trusting },
  "SubscribeToTask checks no credentials": {
    catches: "auth-subscribe",
    on: "subscribe_to_task",
    ...trusting,
  },
  "deleting a webhook checks no credentials": {
    catches: "auth-push",
    on: "delete_push_config",
    ...trusting,
  },
  "one binding checks no credentials": {
    catches: "auth-bindings",
    bindings: ["jsonrpc", "grpc"],
    ...trusting,
  },
  "a rejection has no challenge": {
    catches: "auth-challenge",
    setup: "guarded",
    head: ({ headers }) => headers.delete("www-authenticate"),
  },
  "another caller's task is forbidden, not missing": {
    catches: "isolation-alike",
    setup: "guarded",
    on: "get_task",
    async request({ headers, params, ask }) {
      if (!headers.get("authorization")?.includes("other")) return;
      headers.set("authorization", "Bearer itk-valid-token");
      return (await ask("GetTask", params)).result && refusing(-32043).request();
    },
  },
  "callers share their tasks": {
    catches:
      "isolation-get isolation-list isolation-cancel isolation-subscribe isolation-push isolation-send",
    ...trusting,
  },
};
