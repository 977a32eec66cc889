/** The verdict on the text of a card, with each finding at its line. */
import { type CardReport, checkCard } from "../../checks/card.ts";
import { placeFinder, type Span, syntaxErrorIn } from "../../checks/json_positions.ts";
import { reportTo } from "../../checks/rules.ts";
import type { Exchange, Finding } from "../../protocol/exchange.ts";
import { parseJson } from "../../protocol/json.ts";
import type { FoundCard } from "./fetch_card.ts";

/** Whether a card is valid, and where it is not. */
export interface CardVerdict {
  /** `null` for a text that is not JSON. */
  version: CardReport["version"] | null;
  valid: boolean;
  findings: (Finding & Span)[];
}

/** The verdict on a card, with its findings in the order of their lines. */
export function validateFound({ json, text, findings }: FoundCard): CardVerdict {
  const { version, valid } = checkCard(json);
  const placeOf = placeFinder(text);
  const placed = findings.map((finding) => ({ ...finding, ...placeOf(finding.path) }));
  return {
    version,
    valid,
    findings: placed.sort((a, b) => a.line - b.line || a.column - b.column),
  };
}

/** The verdict on a text that is not JSON: its first syntax error. */
export function validateNonJson(text: string): CardVerdict {
  const { problem, ...place } = syntaxErrorIn(text);
  const findings: CardVerdict["findings"] = [];
  const report = reportTo((it) => findings.push({ ...it, spec: "RFC 8259", ...place }), "1.0");
  const fix = "Write strict JSON: double quotes, no comments, no comma before a closing bracket";
  report("json-syntax", "$", `The card is not JSON: ${problem}`, fix);
  return { version: null, valid: false, findings };
}

/** The request for a card that was answered with something that is nearly JSON, if there is one. */
export function brokenCardIn(exchanges: readonly Exchange[]): Exchange | undefined {
  return exchanges.find(({ operation, response }) => {
    const text = operation === "get_agent_card" && response?.status === 200 && response.body || "";
    return /^\s*\{/.test(text) && !isJson(text);
  });
}

function isJson(text: string): boolean {
  try {
    return parseJson(text) !== undefined;
  } catch {
    // It is JSON that nests too deeply.
    return true;
  }
}
