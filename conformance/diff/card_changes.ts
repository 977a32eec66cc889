/** What differs between two cards, and whether it breaks callers. Order never counts. */
import { resolveAddress } from "../../lib/client/discovery/choose_endpoint.ts";
import { bindingOf, BINDINGS, versionOf } from "../../lib/protocol/endpoint.ts";
import { members } from "../../lib/protocol/json.ts";
import type { AgentCard, AgentInterface, AgentSkill } from "../../lib/protocol/types.ts";
import { credentialChanges, schemeChanges } from "./credential_changes.ts";
import { compareKeyed, edits, gained, lost } from "./keyed_changes.ts";
import type { CardChange } from "./types.ts";

const WORDING = ["name", "description", "version", "provider", "documentationUrl", "iconUrl"];
const CAPABILITIES = ["streaming", "pushNotifications", "extendedAgentCard"] as const;
const MODES = [
  ["input mode", "defaultInputModes", "inputModes"],
  ["output mode", "defaultOutputModes", "outputModes"],
] as const;
/** What many cards write in place of a media type. */
const MODE_ALIASES = new Map([["text", "text/plain"], ["json", "application/json"], [
  "image/jpg",
  "image/jpeg",
]]);

/**
 * Compares two cards in their 1.0 form, and lists the breaking changes first. If they belong to two
 * `deployments`, their hosts and ports are expected to differ.
 */
export function cardChanges(old: AgentCard, next: AgentCard, deployments = false): CardChange[] {
  const changes = [
    ...interfaceChanges(old, next, deployments),
    ...capabilityChanges(old, next),
    ...extensionChanges(old, next),
    ...credentialChanges("", [old], [next]),
    ...schemeChanges(old, next),
    ...defaultModeChanges(old, next),
    ...skillChanges(old, next),
    ...edits("", old, next, WORDING),
  ];
  const [wasSigned, isSigned] = [old, next].map(({ signatures = [] }) => signatures.length > 0);
  if (wasSigned !== isSigned) {
    changes.push({
      subject: "signature",
      change: isSigned ? "is new" : "is gone",
      breaking: false,
    });
  }
  return changes.toSorted((a, b) => Number(b.breaking) - Number(a.breaking));
}

function interfaceChanges(old: AgentCard, next: AgentCard, deployments: boolean): CardChange[] {
  const [before, after] = [old, next].map(({ supportedInterfaces }) =>
    Map.groupBy(supportedInterfaces.filter(({ url }) => url.trim()), interfaceName)
  );
  // Callers take the address and the tenant from the card, so new ones do not break them.
  const placesOf = (entries: AgentInterface[]): Record<string, string> => ({
    address: joined(entries.map(({ url }) => deployments ? pathOf(url) : url)),
    tenant: joined(entries.map(({ tenant = "" }) => tenant)),
  });
  return compareKeyed(before, after, (name) => `interface ${name}`, {
    kept(subject, a, b): CardChange[] {
      const [was, is] = [a, b].map((entries) => new Set(entries.map(({ tenant }) => tenant ?? "")));
      const changed = (field: string, breaking: boolean): CardChange[] =>
        edits(subject, placesOf(a), placesOf(b), [field]).map((it) => ({ ...it, breaking }));
      return [
        ...changed("address", a.some(hasUrl) && !b.some(hasUrl)),
        ...changed("tenant", is.size < was.size),
      ];
    },
  });
}

/** Whether an address can be called, unlike `/rpc`, `${PUBLIC_URL}` or `http://:8080`. */
function hasUrl({ url, protocolBinding }: AgentInterface): boolean {
  if (!/^[\w.+-]+:|^\[/.test(url.trim()) || /[{}<>]/.test(url)) return false;
  const binding = bindingOf(protocolBinding);
  return !binding || BINDINGS[binding].relayed || Boolean(resolveAddress(url.trim(), binding));
}

function interfaceName({ protocolBinding, protocolVersion }: AgentInterface): string {
  const binding = bindingOf(protocolBinding);
  // 0.2 and 0.3 are spoken alike.
  const version = versionOf(protocolVersion || "1.0") ?? protocolVersion;
  return `${binding ? BINDINGS[binding].label : protocolBinding.toUpperCase()} ${version}`;
}

function pathOf(url: string): string {
  return url.replace(/^(\w+:\/\/[^/]*|[^/]*:\d+)|\/$/g, "") || "/";
}

function joined(values: string[]): string {
  return [...new Set(values)].sort().join(", ");
}

function capabilityChanges(old: AgentCard, next: AgentCard): CardChange[] {
  // A2A 1.0 has dropped this capability, so only a card of 0.3 can keep it.
  const isLegacy = next.supportedInterfaces.every((it) => versionOf(it.protocolVersion) === "0.3");
  const names = [...CAPABILITIES, ...isLegacy ? ["stateTransitionHistory"] : []];
  const [before, after] = [old, next].map(({ capabilities }) =>
    new Map(names.filter((name) => members(capabilities)[name]).map((name) => [name, true]))
  );
  return compareKeyed(before, after, (name) => `capability ${name}`);
}

function extensionChanges(old: AgentCard, next: AgentCard): CardChange[] {
  const [before, after] = [old, next].map(({ capabilities: { extensions = [] } }) =>
    // If a card lists an extension twice, the entry that requires it counts.
    new Map(
      extensions.toSorted((a, b) => Number(a.required ?? false) - Number(b.required ?? false)).map((
        extension,
      ) => [extension.uri ?? "", extension]),
    )
  );
  return compareKeyed(before, after, (uri) => `extension ${uri}`, {
    added: (subject, { required }) =>
      required ? { subject, change: "is new, and required", breaking: true } : gained(subject),
    kept(subject, a, b): CardChange[] {
      const rest = edits(subject, a, b, ["description", "params"]);
      const breaking = b.required === true;
      if (breaking === (a.required === true)) return rest;
      const change = breaking ? "is now required" : "is no longer required";
      return [{ subject, change, breaking }, ...rest];
    },
  });
}

function skillChanges(old: AgentCard, next: AgentCard): CardChange[] {
  const [before, after] = [skillsByKey(old, next), skillsByKey(next, old)];
  const wording = ({ tags, examples = [], ...skill }: AgentSkill): Record<string, unknown> => (
    { ...skill, tags: tags.toSorted(), examples: examples.toSorted() }
  );
  return compareKeyed(before, after, (key) => `skill ${key}`, {
    kept: (subject, a, b) => [
      ...MODES.flatMap(([noun, fallback, key]) => {
        // A skill that has no modes of its own follows the defaults, which are compared once.
        if (!a[key]?.length && !b[key]?.length) return [];
        const was = a[key]?.length ? a[key] : old[fallback];
        return modeChanges(`${subject}: ${noun}`, was, b[key]?.length ? b[key] : next[fallback]);
      }),
      ...a.securityRequirements?.length || b.securityRequirements?.length
        ? credentialChanges(subject, [old, a], [next, b])
        : [],
      ...edits(subject, wording(a), wording(b), ["name", "description", "tags", "examples"]),
    ],
  });
}

/**
 * A card's skills by their ids. Skills that share an id are numbered. Those whose name is also on
 * the other card come first, so that they get the same numbers there.
 */
function skillsByKey(card: AgentCard, other: AgentCard): Map<string, AgentSkill> {
  const [own, others] = [card, other].map(({ skills }) =>
    Map.groupBy(skills, ({ id, name }) => id || name)
  );
  return new Map([...own].flatMap(([id, skills]) => {
    const isKept = ({ name }: AgentSkill): number =>
      Number(others.get(id)?.some((it) => it.name === name) ?? false);
    return skills.toSorted((a, b) => isKept(b) - isKept(a) || a.name.localeCompare(b.name))
      .map((skill, index) =>
        [JSON.stringify(id) + (index > 0 ? ` (number ${index + 1})` : ""), skill] as const
      );
  }));
}

function defaultModeChanges(old: AgentCard, next: AgentCard): CardChange[] {
  return MODES.flatMap(([noun, key, own]) => {
    const changes = modeChanges(`default ${noun}`, old[key], next[key]);
    // If every skill now lists its own modes, the skills show whether any is lost.
    const isUnused = old.skills.length > 0 && next.skills.every((skill) => skill[own]?.length);
    return isUnused ? changes.map((change) => ({ ...change, breaking: false })) : changes;
  });
}

function modeChanges(noun: string, old: string[], next: string[]): CardChange[] {
  const [before, after] = [old, next].map((modes) => new Set(modes.map(mediaRange)));
  const missing = (modes: Set<string>, others: Set<string>): string[] =>
    [...modes].filter((mode) => !isCovered(mode, others)).map((mode) => `${noun} ${mode}`);
  return [...missing(before, after).map(lost), ...missing(after, before).map(gained)];
}

/** A mode without its parameters, and spelt in full. */
function mediaRange(mode: string): string {
  const name = mode.split(";")[0].trim().toLowerCase();
  return MODE_ALIASES.get(name) ?? name;
}

function isCovered(mode: string, ranges: Set<string>): boolean {
  return [mode, `${mode.split("/")[0]}/*`, "*/*", "*"].some((range) => ranges.has(range));
}
