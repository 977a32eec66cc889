/** The demo agent: its card, skills and tokens on the agent server. */
import type { JsonObject } from "../../protocol/types.ts";
import { COMMON_MEDIA_TYPES } from "../agent/card.ts";
import { serveAgent } from "../agent/server.ts";
import type { DemoAgent, DemoOptions } from "./options.ts";
import { planFor, SKILLS } from "./skills.ts";
import { tokenAccess } from "./tokens.ts";

const DESCRIPTION = "Echoes what you send, books ferries and tells a story.";

function demoCard({ requireAuth, requiredExtension: uri, without = [] }: DemoOptions): JsonObject {
  const extendedAgentCard = !without.includes("extendedAgentCard");
  return {
    name: "Demo Agent",
    description: DESCRIPTION,
    version: "1.0.0",
    capabilities: {
      streaming: !without.includes("streaming"),
      pushNotifications: !without.includes("pushNotifications"),
      extendedAgentCard,
      extensions: uri
        ? [{ uri, description: "Must be declared; changes nothing.", required: true }]
        : [],
    },
    securitySchemes: requireAuth || extendedAgentCard
      ? { bearer: { httpAuthSecurityScheme: { scheme: "Bearer" } } }
      : {},
    securityRequirements: requireAuth ? [{ schemes: { bearer: { list: [] } } }] : [],
    defaultInputModes: COMMON_MEDIA_TYPES,
    defaultOutputModes: COMMON_MEDIA_TYPES,
    skills: SKILLS,
  };
}

/**
 * Starts the demo agent in this process, in A2A 1.0 and 0.3.
 *
 * @throws {A2ashError} If it cannot listen on the address.
 */
export async function startDemoAgent(options: DemoOptions = {}): Promise<DemoAgent> {
  const { url, close } = await serveAgent({
    hostname: options.hostname,
    port: options.port,
    card: demoCard(options),
    extendedCard: { description: `${DESCRIPTION} You are signed in.` },
    skill: planFor,
    access: tokenAccess(options),
    bindings: options.transports?.length ? options.transports : ["jsonrpc", "rest", "grpc"],
    versions: ["1.0", "0.3"],
  });
  return { url, close, [Symbol.asyncDispose]: close };
}
