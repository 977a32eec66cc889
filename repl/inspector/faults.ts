import type { Finding } from "../../lib/protocol/exchange.ts";

/** How many findings there are of each level. */
export function faultsIn(findings: Finding[]): Record<Finding["level"], number> {
  const error = findings.filter(({ level }) => level === "error").length;
  return { error, warning: findings.length - error };
}
