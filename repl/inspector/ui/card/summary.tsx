/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { findingCounts } from "../../../../lib/view/browser/code_block.ts";
import { counted, dotted } from "../../../../lib/view/browser/dom.ts";
import type { VNode } from "../../../../lib/deps/preact.ts";
import { bindingOf, BINDINGS } from "../../../../lib/protocol/endpoint.ts";
import type { Finding } from "../../../../lib/protocol/exchange.ts";
import type { AgentCard, AgentSkill } from "../../../../lib/protocol/types.ts";
import { faultsIn } from "../../faults.ts";
import type { AgentView, CardView } from "../../topics.ts";
import { Examples } from "../chat/examples.tsx";
import { ExternalLink, Facts, Fold } from "../widgets/controls.tsx";
import { ExchangeLink } from "../widgets/exchange_link.tsx";
import { FindingNote } from "../widgets/findings.tsx";
import { Icon } from "../widgets/icon.tsx";

/** How many findings the summary lists, and how many skills before the rest are folded. */
const [LISTED_FINDINGS, LISTED_SKILLS] = [3, 50];
const CAPABILITIES = {
  streaming: "Streaming",
  pushNotifications: "Push notifications",
  extendedAgentCard: "Extended card",
} as const;

interface Props {
  agent: AgentView;
  report: CardView;
  card: AgentCard;
  /** Shows a finding at its line. */
  onFinding(finding: Finding): void;
}

/** A card for a person to read. */
export function CardSummary({ agent, report, card, onFinding }: Props): VNode {
  const { provider, documentationUrl, capabilities, defaultInputModes, defaultOutputModes } = card;
  const { findings, security } = report;
  const [input, output] = [defaultInputModes.join(", "), defaultOutputModes.join(", ")];
  return (
    <>
      <section class="vstack">
        <div>
          <h2>
            {card.name || "No name"}{" "}
            {card.version && <span class="muted version">version {card.version}</span>}
          </h2>
          <p class="prose">{card.description}</p>
        </div>
        <Verdict report={report} />
        {findings.slice(0, LISTED_FINDINGS).map((finding, index) => (
          <FindingNote
            key={index}
            finding={finding}
            link={["Show in the JSON", () => onFinding(finding)]}
          />
        ))}
        {findings.length > LISTED_FINDINGS && (
          <p>
            <button type="button" class="link" onClick={() => onFinding(findings[0])}>
              Show all {findings.length} findings
            </button>
          </p>
        )}
        <Facts
          rows={{
            Provider: provider && (
              <ExternalLink href={provider.url}>
                {provider.organization || provider.url}
              </ExternalLink>
            ),
            Docs: documentationUrl && <ExternalLink href={documentationUrl} />,
            Interfaces: <Interfaces card={card} />,
            Supports: (
              <div class="hstack wide">
                {Object.entries(CAPABILITIES).map(([key, label]) => (
                  <Capability
                    key={key}
                    label={label}
                    on={capabilities[key as keyof typeof CAPABILITIES]}
                  />
                ))}
              </div>
            ),
            Extensions: capabilities.extensions?.length &&
              capabilities.extensions.map(({ uri, required }) => (
                <p key={uri}>{uri} {required && <span class="badge warn">required</span>}</p>
              )),
            ...input === output ? { Media: input } : { Input: input, Output: output },
            Security: security,
            Signature: <Signature report={report} />,
          }}
        />
      </section>
      <Skills agent={agent} skills={card.skills} />
    </>
  );
}

/** Whether a card is valid, and for which version. */
export function Verdict({ report }: { report: CardView }): VNode {
  const { valid, version, findings, exchange } = report;
  const kind = report.isExtended ? `Extended card, A2A ${version}` : `A2A ${version} card`;
  const { error, warning } = faultsIn(findings);
  return (
    <p class="hstack" role="status">
      <span class={`badge ${valid ? "good" : "bad"}`}>{valid ? "Valid" : "Invalid"}</span>
      <span>{dotted(version ? kind : "Not JSON", findingCounts(error, warning))}</span>
      {exchange !== undefined && <ExchangeLink id={exchange} words="Exchange" />}
    </p>
  );
}

function Capability({ label, on }: { label: string; on?: boolean }): VNode {
  return (
    <span class={on ? "hstack close capability" : "hstack close capability muted"}>
      <span class={on ? "good" : ""} role="img" aria-label={on ? "yes" : "no"}>
        <Icon name={on ? "check" : "close"} />
      </span>
      {label}
    </span>
  );
}

function Interfaces({ card }: { card: AgentCard }): VNode {
  const groups = Map.groupBy(
    card.supportedInterfaces,
    ({ protocolBinding, url, tenant }) => JSON.stringify([protocolBinding, url, tenant]),
  );
  if (groups.size === 0) return <span class="bad">None</span>;
  return (
    <ul class="interfaces">
      {[...groups].map(([key, entries]) => {
        const { protocolBinding, url, tenant } = entries[0];
        const binding = bindingOf(protocolBinding);
        return (
          <li key={key}>
            <b>{binding ? BINDINGS[binding].label : protocolBinding}</b>
            <span>{entries.map(({ protocolVersion }) => protocolVersion).join(", ")}</span>
            <code>{url}{tenant && ` (tenant ${tenant})`}</code>
          </li>
        );
      })}
    </ul>
  );
}

function Signature({ report: { signature } }: { report: CardView }): VNode {
  if (signature.status === "absent") return <span>Not signed</span>;
  if (signature.status === "unverifiable") {
    return (
      <span>
        <span class="badge warn">Not verified</span> {signature.reason}
      </span>
    );
  }
  const { kid, keys, unsigned } = signature;
  return (
    <span>
      <span class="badge good">Verified</span> with the key {kid} from {keys}
      {unsigned.length > 0 && `. It does not cover ${unsigned.join(", ")}`}
    </span>
  );
}

function Skills({ agent, skills }: { agent: AgentView; skills: AgentSkill[] }): VNode {
  // Skills with the tag `tck` exist for test suites.
  const listed = skills.filter(({ tags }) => !tags.includes("tck")).slice(0, LISTED_SKILLS);
  const folded = skills.filter((skill) => !listed.includes(skill));
  const list = (some: AgentSkill[]): VNode => (
    <ul class="skills">
      {some.map(({ id, name, description, tags, examples = [] }, index) => (
        <li key={index} class="vstack tight">
          <div>
            <p class="hstack">
              <b>{name || id}</b>
              <span class="small muted">{tags.join(" · ")}</span>
            </p>
            <p class="prose">{description}</p>
          </div>
          {examples.length > 0 && <Examples agent={agent} examples={examples} />}
        </li>
      ))}
    </ul>
  );
  return (
    <section class="vstack tight">
      <div>
        <h3>Skills</h3>
        {skills.length === 0 && <p class="muted">The card lists none.</p>}
        {agent.examples.length > 0 && <p class="muted">Click an example to send it.</p>}
      </div>
      {listed.length > 0 && list(listed)}
      {folded.length > 0 && (
        <Fold summary={counted(folded.length, "other skill")}>{() => list(folded)}</Fold>
      )}
    </section>
  );
}
