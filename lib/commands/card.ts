import { chooseEndpoint } from "../client/discovery/choose_endpoint.ts";
import { cardView } from "../view/card.ts";
import type { Command, Status } from "../args/command.ts";
import { misuse } from "../args/parse.ts";
import { printData } from "../terminal/print_data.ts";
import { param, refuse, toggle } from "../args/params.ts";
import { type CommandSession, sessionCommand } from "./runtime/session.ts";
import { findCard } from "./runtime/find_card.ts";
import { stdout } from "../terminal/channels.ts";

const AGENT = param("[agent]", "the agent or the card's file, in place of -a");

/** `card`. */
export const command: Command = {
  commands: {
    get: sessionCommand({
      summary: "Show an agent's card",
      params: {
        agent: AGENT,
        extended: toggle("--extended", "get the card that a caller with credentials is shown"),
        validate: toggle("--validate", "the same as card validate"),
      },
      examples: ["card get demo", "card get demo --extended --bearer itk-valid-token -o json"],
      run(session, { agent, extended, validate }): Promise<Status> {
        if (validate && extended) throw misuse("Cannot use --validate with --extended");
        if (validate) return runValidation(session, agent, {});
        return (extended ? showExtended : show)(session, agent);
      },
    }),
    validate: sessionCommand({
      summary: "Check a card against the specification, and verify its signature",
      params: {
        agent: AGENT,
        strict: toggle("--strict", "fail on warnings too, and on a signature that is not verified"),
        verifyKey: param(
          "--verify-key <file|url>",
          "demand a signature by this key (JWK, JWK set or PEM)",
          // An unset shell variable must not let an unsigned card pass.
          (text) => text || refuse(text, "the key's file or URL"),
        ),
      },
      examples: ["card validate demo", "card validate agent-card.json --strict"],
      run: (session, { agent, ...flags }) => runValidation(session, agent, flags),
    }),
  },
  examples: ["card get demo", "card validate agent-card.json"],
};

async function runValidation(
  ...args: Parameters<typeof import("./card_validate.ts").validateCard>
): Promise<number> {
  const { validateCard }: typeof import("./card_validate.ts") = await import(
    import.meta.resolve("./card_validate.ts")
  );
  return await validateCard(...args);
}

async function show(session: CommandSession, name?: string): Promise<void> {
  const found = await findCard(await session.resolve(name));
  // JSON with neither a name nor an interface is not a card. chooseEndpoint throws that error.
  if (!found.card.name && found.card.supportedInterfaces.length === 0) chooseEndpoint(found, {});
  session.warn(found.findings);
  if (session.format === "text") stdout.line(cardView(found.card));
  else await printData(found.json, session.format);
}

async function showExtended(session: CommandSession, name?: string): Promise<void> {
  const card = await (await session.connect(name)).extendedCard();
  if (session.format === "text") stdout.line(cardView(card));
  else await printData(card, session.format);
}
