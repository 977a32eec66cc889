import { linesOf } from "../checks/json_positions.ts";
import type { SignatureReport } from "../client/discovery/signature.ts";
import type { CardVerdict } from "../client/discovery/validate_card.ts";
import { codeFrame } from "./code_frame.ts";
import { count, oneLine, paint } from "./text.ts";

/** How many findings are shown in full. The rest appear only in the totals. */
const MAX_SHOWN = 50;

/** The result of validating a card: its version, its findings and its signature. */
export interface Validation extends CardVerdict {
  signature: SignatureReport;
  /** The card's file or URL. */
  source: string;
}

/** Shows each finding at its line in the card's text, and then the verdict. */
export function validationView(validation: Validation, text: string): string {
  const { version, valid, findings, signature, source } = validation;
  const lines = linesOf(text);
  const frames = findings.slice(0, MAX_SHOWN).map(
    ({ level, message, rule, fix, spec, ...place }) => {
      const style = level === "error" ? "red" : "yellow";
      return `${paint(style, `${level}:`)} ${oneLine(message)}\n` + codeFrame({
        ...place,
        file: source,
        source: lines[place.line - 1],
        style,
        notes: [["fix", fix], ["rule", `${rule}, ${spec}`]],
      });
    },
  );
  if (findings.length > MAX_SHOWN) frames.push("… and more; -o json lists them");

  const totals = Object.entries(Object.groupBy(findings, ({ level }) => level))
    .map(([level, found]) => count(found.length, level)).sort();
  const verdict = valid ? paint("green", "valid") : paint("red", "invalid");
  const kind = version ? `A2A ${version} card` : "not JSON";
  const summary = [`${oneLine(source)}: ${verdict}`, kind, ...totals].join(" · ");
  const signed = version ? `\nsignature: ${signatureView(signature)}` : "";
  return [...frames, summary + signed].join("\n\n");
}

function signatureView(report: SignatureReport): string {
  if (report.status === "absent") return "absent";
  if (report.status === "unverifiable") {
    const tried = report.formsTried.join(", ");
    const forms = tried && ` (forms tried: ${tried})`;
    return `${paint("yellow", "not verified")}: ${oneLine(report.reason)}${forms}`;
  }
  const { kid = "", keys, form, unsigned } = report;
  const facts = oneLine(`key ${kid} from ${keys} · ${form} form`);
  const gaps = unsigned.length > 0 ? `\n  it does not cover ${oneLine(unsigned.join(", "))}` : "";
  return `${paint("green", "verified")} · ${facts}${gaps}`;
}
