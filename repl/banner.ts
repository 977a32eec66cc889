import type { Agent } from "../lib/client/agent.ts";
import { describeEndpoint } from "../lib/protocol/endpoint.ts";
import { clip, oneLine, paint } from "../lib/view/text.ts";

/** `Demo Agent · JSON-RPC · A2A 1.0`, and then any other facts. */
export function agentLine({ card, endpoint }: Agent, ...more: string[]): string {
  const facts = [describeEndpoint(endpoint), ...more.map(oneLine)];
  return paint("bold", clip(oneLine(card.name), 60)) + paint("dim", ` · ${facts.join(" · ")}`);
}
