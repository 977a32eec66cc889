import { describeWay, requiresCredentials, waysIn } from "../auth/schemes.ts";
import { bindingOf, BINDINGS } from "../protocol/endpoint.ts";
import type { AgentCard, AgentSkill } from "../protocol/types.ts";
import { table } from "./table.ts";
import { count, oneLine, paint, plain } from "./text.ts";

/** Skills with this tag exist for test suites, so the summary counts them and does not list them. */
const TEST_SKILL_TAG = "tck";

const CAPABILITIES = {
  streaming: "streaming",
  pushNotifications: "push notifications",
  extendedAgentCard: "extended card",
} as const;

/** A summary of a card for a person to read. A field that the card lacks gets no row. */
export function cardView(card: AgentCard): string {
  const title = `${paint("bold", oneLine(card.name) || "(no name)")} ${oneLine(card.version)}`;
  const rows = Object.entries(facts(card)).flatMap(([label, lines]) =>
    lines.filter(Boolean).map((line, index) => [index === 0 ? paint("dim", label) : "", line])
  );
  const head = `${title.trimEnd()}\n${plain(card.description.trim())}`.trimEnd();
  return [head, table(rows), skillsView(card.skills)].filter(Boolean).join("\n\n");
}

function facts(card: AgentCard): Record<string, string[]> {
  const { provider, documentationUrl = "", capabilities, signatures = [] } = card;
  const offered = Object.entries(CAPABILITIES)
    .flatMap(([key, name]) => capabilities[key as keyof typeof CAPABILITIES] ? [name] : []);
  const [input, output] = [card.defaultInputModes, card.defaultOutputModes]
    .map((modes) => oneLine(modes.join(", ")));
  return {
    Provider: [oneLine(`${provider?.organization ?? ""} ${provider?.url ?? ""}`)],
    Docs: [oneLine(documentationUrl)],
    Interfaces: interfaceLines(card),
    Supports: [offered.join(", ")],
    Extensions: (capabilities.extensions ?? [])
      .map(({ uri = "", required }) => oneLine(uri) + (required ? " (required)" : "")),
    Auth: authLines(card),
    ...input === output ? { Media: [input] } : { Input: [input], Output: [output] },
    Signed: signatures.length > 0 ? ["yes; check it with a2ash card validate"] : [],
  };
}

/** An address that serves several versions of one binding is listed once. */
function interfaceLines({ supportedInterfaces }: AgentCard): string[] {
  if (supportedInterfaces.length === 0) return [paint("yellow", "none")];
  const groups = Map.groupBy(
    supportedInterfaces,
    ({ protocolBinding, url, tenant }) => JSON.stringify([protocolBinding, url, tenant]),
  );
  const rows = [...groups.values()].map((entries) => {
    const { protocolBinding, url, tenant } = entries[0];
    const binding = bindingOf(protocolBinding);
    return [
      binding ? BINDINGS[binding].label : protocolBinding,
      `A2A ${entries.map(({ protocolVersion }) => protocolVersion).join(", ")}`,
      tenant ? `${url} (tenant ${tenant})` : url,
    ].map(oneLine);
  });
  return table(rows).split("\n");
}

function authLines(card: AgentCard): string[] {
  const lines = waysIn(card).map((way, index) => {
    const how = way.map(({ flags = "a2ash auth login" }) => flags).join(", ");
    const lead = index > 0 ? "or " : requiresCredentials(card) ? "" : "optional: ";
    return `${lead}${oneLine(describeWay(way))} ${paint("dim", `(${how})`)}`;
  });
  return lines.length > 0 ? lines : ["none declared"];
}

function skillsView(skills: AgentSkill[]): string {
  const { shown = [], forTests = [] } = Object.groupBy(
    skills,
    ({ tags }) => tags.includes(TEST_SKILL_TAG) ? "forTests" : "shown",
  );
  const lines = shown.flatMap(({ id, name, description, tags, examples = [] }) => [
    `  ${paint("cyan", oneLine(name || id))}` +
    (tags.length > 0 ? paint("dim", ` · ${oneLine(tags.join(", "))}`) : ""),
    ...description.trim() ? [`    ${oneLine(description)}`] : [],
    ...examples.slice(0, 3).map((example) => `    ${paint("dim", "try:")} ${oneLine(example)}`),
  ]);
  if (forTests.length > 0) {
    const summary = `${
      count(forTests.length, "skill")
    } tagged "${TEST_SKILL_TAG}", for test suites`;
    lines.push(paint("dim", `  ${shown.length > 0 ? "and " : ""}${summary}`));
  }
  return lines.length > 0 ? [paint("bold", "Skills"), ...lines].join("\n") : "";
}
