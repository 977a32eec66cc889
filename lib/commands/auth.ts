import { type Access, checkAccess } from "../client/access.ts";
import { type Command, Option } from "../deps/commander.ts";
import { cardView } from "../view/card.ts";
import { paint, type Style } from "../view/text.ts";
import { collect, examples } from "./flags.ts";
import type { LoginFlags } from "./login.ts";
import { printData } from "./output.ts";
import { runSession, type Session } from "./session.ts";
import { stdout } from "./terminal.ts";

const AGENT = ["[agent]", "the agent, in place of -a"] as const;

/** Each verdict's words, colour and exit status. Credentials that nobody checks prove nothing. */
const VERDICTS: Record<Access["verdict"], [string, Style, number]> = {
  accepted: ["Credentials accepted", "green", 0],
  unchecked: ["Credentials never checked", "yellow", 1],
  open: ["No credentials needed", "green", 0],
};

function loadLogin(): Promise<typeof import("./login.ts")> {
  return import(import.meta.resolve("./login.ts"));
}

/** Declares `auth verify`, `auth login` and `auth logout`. */
export function define(command: Command): void {
  const verify = command.command("verify")
    .description("Check whether the agent accepts the credentials")
    .argument(...AGENT)
    .action((name?: string) => runSession(verify, (session) => verifyAccess(session, name)));
  examples(verify, "auth verify demo --bearer itk-valid-token");

  const flows = ["client-credentials", "device-code", "authorization-code"];
  const login = command.command("login")
    .description("Get an OAuth 2 token for the agent, and keep it fresh")
    .argument(...AGENT)
    .option("--client-id <id>", "the client's id at the identity provider")
    .addOption(new Option("--client-secret <secret>", "its secret").env("A2ACLI_CLIENT_SECRET"))
    .option("--issuer <url>", "the identity provider, in place of the card's")
    .option("--token-url <url>", "its token endpoint, in place of the card's")
    .option("--scope <scopes>", "scopes, in place of the card's (repeatable)", collect)
    .option("--audience <audience>", "the API that the token is for")
    .addOption(new Option("--flow <flow>", "the flow to use").choices(flows))
    .option("--redirect-uri <url>", "where the browser comes back to, on this machine")
    .option("--no-browser", "only print the page to open")
    .action((name: string | undefined, flags: LoginFlags) =>
      runSession(login, async (session) => {
        const { logIn } = await loadLogin();
        await logIn(session, await session.resolve(name), flags);
      })
    );
  examples(
    login,
    "auth login agent.example.com --client-id my-cli",
    "auth login agent.example.com --issuer id.example.com --client-id ci --client-secret SECRET",
  );

  const logout = command.command("logout")
    .description("Forget the agent's stored token")
    .argument(...AGENT)
    .action((name?: string) =>
      runSession(logout, async (session) => {
        const { logOut } = await loadLogin();
        await logOut(session, await session.resolve(name));
      })
    );
  examples(logout, "auth logout agent.example.com");
  examples(
    command,
    "auth verify demo --bearer itk-valid-token",
    "auth login agent.example.com --client-id my-cli",
  );
}

async function verifyAccess(session: Session, name?: string): Promise<number> {
  const access = await checkAccess(await session.connect(name));
  const [words, style, status] = VERDICTS[access.verdict];
  if (session.format !== "text") await printData(access, session.format);
  else {
    stdout.line(`${paint(style, words)}: ${access.detail}.`);
    if (access.extendedCard) stdout.line(`\n${cardView(access.extendedCard)}`);
  }
  return status;
}
