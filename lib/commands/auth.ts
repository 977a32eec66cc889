import { type Access, checkAccess } from "../client/diagnosis/access.ts";
import { cardView } from "../view/card.ts";
import { paint, type Style } from "../view/text.ts";
import type { Command } from "../args/command.ts";
import { printData } from "../terminal/print_data.ts";
import { credential, list, oneOf, param, toggle } from "../args/params.ts";
import { type CommandSession, sessionCommand } from "./runtime/session.ts";
import { AGENT } from "../args/shared_flags.ts";
import { stdout } from "../terminal/channels.ts";

const FLOWS = ["client-credentials", "device-code", "authorization-code"] as const;

const LOGIN_FLAGS = {
  clientId: param("--client-id <id>", "the client's id at the identity provider"),
  clientSecret: credential("--client-secret <secret>", "its secret"),
  issuer: param("--issuer <url>", "the identity provider, in place of the card's"),
  tokenUrl: param("--token-url <url>", "its token endpoint, in place of the card's"),
  scope: list(param("--scope <scopes>", "scopes, in place of the card's")),
  audience: param("--audience <audience>", "the API that the token is for"),
  flow: param("--flow <flow>", FLOWS.join(", "), oneOf(FLOWS)),
  redirectUri: param("--redirect-uri <url>", "where the browser comes back to, on this machine"),
  noBrowser: toggle("--no-browser", "only print the page to open"),
};

/** Each verdict's words, colour and exit status. An agent that ignores credentials is a failure. */
const VERDICTS: Record<Access["verdict"], [string, Style, number]> = {
  accepted: ["Credentials accepted", "green", 0],
  unchecked: ["Credentials never checked", "yellow", 1],
  open: ["No credentials needed", "green", 0],
};

function loadLogin(): Promise<typeof import("./auth_login.ts")> {
  return import(import.meta.resolve("./auth_login.ts"));
}

/** `auth`. */
export const command: Command = {
  commands: {
    verify: sessionCommand({
      summary: "Check whether the agent accepts the credentials",
      params: { agent: AGENT },
      examples: ["auth verify demo --bearer itk-valid-token"],
      run: (session, { agent }) => verifyAccess(session, agent),
    }),
    login: sessionCommand({
      summary: "Get an OAuth 2 token for the agent, and keep it fresh",
      params: { agent: AGENT, ...LOGIN_FLAGS },
      examples: [
        "auth login agent.example.com --client-id my-cli",
        "auth login agent.example.com --issuer id.example.com --client-id ci --client-secret SECRET",
      ],
      async run(session, { agent, ...flags }): Promise<void> {
        const { logIn } = await loadLogin();
        await logIn(session, await session.resolve(agent), flags);
      },
    }),
    logout: sessionCommand({
      summary: "Forget the agent's stored token",
      params: { agent: AGENT },
      examples: ["auth logout agent.example.com"],
      async run(session, { agent }): Promise<void> {
        const { logOut } = await loadLogin();
        await logOut(session, await session.resolve(agent));
      },
    }),
  },
  examples: [
    "auth verify demo --bearer itk-valid-token",
    "auth login agent.example.com --client-id my-cli",
  ],
};

async function verifyAccess(session: CommandSession, name?: string): Promise<number> {
  const access = await checkAccess(await session.connect(name));
  const [words, style, status] = VERDICTS[access.verdict];
  if (session.format !== "text") await printData(access, session.format);
  else {
    stdout.line(`${paint(style, words)}: ${access.detail}.`);
    if (access.extendedCard) stdout.line(`\n${cardView(access.extendedCard)}`);
  }
  return status;
}
