import type { FoundCard } from "../client/discovery.ts";
import { chooseEndpoint } from "../client/interfaces.ts";
import { locate } from "../client/site.ts";
import type { Command } from "../deps/commander.ts";
import { cardView } from "../view/card.ts";
import type { ValidateFlags } from "./card_validate.ts";
import { examples } from "./flags.ts";
import { printData } from "./output.ts";
import { runSession, type Session } from "./session.ts";
import type { Resolved } from "./target.ts";
import { stdout } from "./terminal.ts";

const AGENT = ["[agent]", "the agent or the card's file, in place of -a"] as const;

/** Declares `card get` and `card validate`. */
export function define(command: Command): void {
  const get = command.command("get")
    .description("Show an agent's card")
    .argument(...AGENT)
    .option("--extended", "get the card that the agent shows to a caller with credentials")
    .action((name: string | undefined, { extended }: { extended?: boolean }) =>
      runSession(get, (session) => extended ? showExtended(session, name) : show(session, name))
    );
  examples(get, "card get demo", "card get demo --extended --bearer itk-valid-token -o json");

  const validate = command.command("validate")
    .description("Check a card against the specification, and verify its signature")
    .argument(...AGENT)
    .option("--strict", "fail on warnings too, and on a signature that is not verified")
    .option("--verify-key <file|url>", "demand a signature by this key (JWK, JWK set or PEM)")
    .action((name: string | undefined, flags: ValidateFlags) =>
      runSession(validate, async (session) => {
        const { validateCard }: typeof import("./card_validate.ts") = await import(
          import.meta.resolve("./card_validate.ts")
        );
        return await validateCard(session, name, flags);
      })
    );
  examples(validate, "card validate demo", "card validate agent-card.json --strict");
  examples(command, "card get demo", "card validate agent-card.json");
}

/** An agent's card, whether or not it names an interface that can be used. */
export async function findCard({ target, options }: Resolved): Promise<FoundCard> {
  const { wire, found } = await locate(target || options.endpoint, options);
  await wire.close();
  return found!;
}

async function show(session: Session, name?: string): Promise<void> {
  const found = await findCard(await session.resolve(name));
  // JSON with neither a name nor an interface is no card at all, which this call reports.
  if (!found.card.name && found.card.supportedInterfaces.length === 0) chooseEndpoint(found, {});
  session.warn(found.findings);
  if (session.format === "text") stdout.line(cardView(found.card));
  else await printData(found.json, session.format);
}

async function showExtended(session: Session, name?: string): Promise<void> {
  const card = await (await session.connect(name)).extendedCard();
  if (session.format === "text") stdout.line(cardView(card));
  else await printData(card, session.format);
}
