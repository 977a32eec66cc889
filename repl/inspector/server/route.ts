/** What every route module needs. */
import { type Context, type MiddlewareHandler, validator } from "../../../lib/deps/hono.ts";
import * as v from "../../../lib/deps/valibot.ts";
import { A2ashError } from "../../../lib/protocol/error.ts";
import type { AgentEntry } from "./agents/agent_entry.ts";
import type { Workbench } from "./workbench.ts";

/** What the middleware gives each route: the state of the user who is asking. */
export interface Env {
  Variables: { workbench: Workbench };
}

/**
 * The agent that the route's `:id` names.
 *
 * @throws {A2ashError} If it has been removed.
 */
export function entryOf(c: Context<Env>): AgentEntry {
  return c.var.workbench.agents.get(c.req.param("id")!);
}

type Checked<Target extends string, Schema extends v.GenericSchema> = MiddlewareHandler<
  Env,
  string,
  { in: Record<Target, v.InferInput<Schema>>; out: Record<Target, v.InferOutput<Schema>> }
>;

/** Checks the request's JSON, which the route then reads with `c.req.valid("json")`. */
export function jsonBody<Schema extends v.GenericSchema>(schema: Schema): Checked<"json", Schema> {
  return validator("json", (input) => parse(schema, input)) as Checked<"json", Schema>;
}

/** Checks the request's query, which the route then reads with `c.req.valid("query")`. */
export function query<Schema extends v.GenericSchema>(schema: Schema): Checked<"query", Schema> {
  return validator("query", (input) => parse(schema, input)) as Checked<"query", Schema>;
}

function parse(schema: v.GenericSchema, input: unknown): unknown {
  const { issues, output } = v.safeParse(schema, input, { abortEarly: true });
  if (!issues) return output;
  // The value is left out of the message, since it may be a credential.
  const [issue] = issues;
  const wanted = issue.expected ? `: expected ${issue.expected}` : "";
  throw new A2ashError("usage", `Cannot use "${v.getDotPath(issue) ?? "the request"}"${wanted}`);
}
