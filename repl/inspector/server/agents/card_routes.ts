/** An agent's cards, and the check of one that was pasted. */
import { describeWay, requiresCredentials, waysIn } from "../../../../lib/auth/schemes.ts";
import {
  cardFromText,
  type FoundCard,
  MAX_CARD_SIZE,
} from "../../../../lib/client/discovery/fetch_card.ts";
import type { SignatureReport } from "../../../../lib/client/discovery/signature.ts";
import { validateFound, validateNonJson } from "../../../../lib/client/discovery/validate_card.ts";
import { Hono } from "../../../../lib/deps/hono.ts";
import * as v from "../../../../lib/deps/valibot.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import { members, parseJson } from "../../../../lib/protocol/json.ts";
import type { AgentCard } from "../../../../lib/protocol/types.ts";
import { formatSize } from "../../../../lib/protocol/units.ts";
import { routeOf } from "../../../../lib/settings/stored_login.ts";
import type { CardView } from "../../topics.ts";
import { entryOf, type Env, jsonBody } from "../route.ts";
import type { Workbench } from "../workbench.ts";
import type { AgentEntry } from "./agent_entry.ts";

const UNSIGNED = { status: "absent" } as const;

/** The routes under `/api/cards`. */
export const cardRoutes = new Hono<Env>()
  .post("/check", jsonBody(v.object({ text: v.string() })), (c) => {
    // A space keeps the columns of a text that was pasted with a byte order mark.
    const text = c.req.valid("json").text.replace(/^\uFEFF/, " ");
    if (text.length > MAX_CARD_SIZE) {
      const message = `Cannot check a card of more than ${formatSize(MAX_CARD_SIZE)}`;
      throw new A2ashError("limit", message);
    }
    const isJson = parseJson(text) !== undefined;
    const verdict = isJson ? validateFound(cardFromText(text)) : validateNonJson(text);
    return c.json<CardView>({ ...verdict, text, signature: UNSIGNED });
  })
  .get("/:id/public", async (c) => {
    const entry = entryOf(c);
    if (entry.card) return c.json(await viewOf(entry.card, entry, c.var.workbench));
    const { response, id: exchange } = entry.brokenCard ?? {};
    const text = response?.body;
    if (!text) throw new A2ashError("usage", "Cannot show a card: none was found");
    return c.json<CardView>({ ...validateNonJson(text), text, exchange, signature: UNSIGNED });
  })
  .get("/:id/extended", async (c) => {
    const entry = entryOf(c);
    const { agent } = entry;
    const card = await agent.extendedCard();
    const exchange = agent.traffic.findLast((it) => it.operation === "get_extended_agent_card");
    // Its signature covers the card as it was sent. Only JSON-RPC wraps that in an envelope.
    const body = members(parseJson(exchange?.response?.body ?? ""));
    const sent = body.jsonrpc ? body.result : body;
    const text = JSON.stringify(agent.endpoint.version === "1.0" || body.jsonrpc ? sent : card);
    const found = { ...cardFromText(text, entry.card?.url), exchange };
    return c.json<CardView>({ ...await viewOf(found, entry, c.var.workbench), isExtended: true });
  });

async function viewOf(
  found: FoundCard,
  entry: AgentEntry,
  { session }: Workbench,
): Promise<CardView> {
  const { card, text, exchange } = found;
  let signature: SignatureReport = UNSIGNED;
  if (members(found.json).signatures) {
    const { verifySignatures }: typeof import("../../../../lib/client/discovery/signature.ts") =
      await import(import.meta.resolve("../../../../lib/client/discovery/signature.ts"));
    const { options } = entry.plan;
    const route = { ...routeOf({ ...options, session }), signal: entry.signal };
    signature = await verifySignatures(found, { trustHosts: options.trustHosts, route });
  }
  const security = securityOf(card);
  return { ...validateFound(found), card, text, signature, security, exchange: exchange?.id };
}

function securityOf(card: AgentCard): string {
  const ways = waysIn(card).map(describeWay).join(", or ");
  if (!ways) return "None declared";
  return requiresCredentials(card) ? `Needs ${ways}` : `Optional: ${ways}`;
}
