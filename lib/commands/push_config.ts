import { keepSecret, MASKED, MASKS } from "../auth/secrets.ts";
import type { Command } from "../deps/commander.ts";
import { A2ashError } from "../protocol/error.ts";
import type { TaskPushNotificationConfig } from "../protocol/types.ts";
import { table } from "../view/table.ts";
import { oneLine } from "../view/text.ts";
import { examples, id } from "./flags.ts";
import { printData } from "./output.ts";
import { runSession, type Session } from "./session.ts";
import { stderr, stdout } from "./terminal.ts";

interface CreateFlags {
  url?: string;
  id?: string;
  token?: string;
  authScheme?: string;
  authCredentials?: string;
}

/** Declares `task push-config`. */
export function definePushConfig(parent: Command): void {
  /** A subcommand that takes a task's id, and perhaps one more argument. */
  function subcommand(
    name: string,
    summary: string,
    more: string,
    run: (session: Session, taskId: string, second: string, flags: CreateFlags) => Promise<void>,
  ): Command {
    const command = parent.command(name).description(summary)
      .argument("<task-id>", "the task's id", id)
      .action((taskId, second) =>
        runSession(command, (session) => run(session, taskId, second, command.opts()))
      );
    return examples(command, `task push-config ${name} TASK_ID${more} -a localhost:9999`);
  }

  parent.description("Manage the webhooks that a task's updates are pushed to");
  subcommand("create", "Register a webhook", " https://example.com/hook", create)
    .argument("[url]", "the webhook's URL")
    .option("--url <url>", "the same, as a flag")
    .option("--id <id>", "the config's id; by default the agent picks one", id)
    .option("--token <token>", "a token that the agent sends back with each notification")
    .option("--auth-scheme <scheme>", "the scheme of its Authorization header (default: Bearer)")
    .option("--auth-credentials <value>", "the credentials of that header");
  subcommand("get", "Print a webhook", " CONFIG_ID", get)
    .argument("<config-id>", "the config's id", id);
  subcommand("list", "List a task's webhooks", "", list);
  subcommand("delete", "Remove a webhook", " CONFIG_ID", remove)
    .argument("<config-id>", "the config's id", id);
  examples(parent, "task push-config list TASK_ID -a localhost:9999");
}

async function create(
  session: Session,
  taskId: string,
  argument: string | undefined,
  { url = argument ?? "", id, token, authScheme, authCredentials: credentials }: CreateFlags,
): Promise<void> {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new A2ashError("usage", `Cannot use "${url}" as a webhook: it is not an HTTP URL`, {
      hint: "give one such as https://example.com/hook, or receive them here with a2ash listen",
    });
  }
  for (const secret of [token, credentials]) keepSecret(secret ?? "");
  const scheme = authScheme ?? (credentials && "Bearer");
  const config = { url, id, token, authentication: scheme ? { scheme, credentials } : undefined };
  const agent = await session.connect();
  await printOne(session, await agent.createPushConfig(taskId, config));
}

async function get(session: Session, taskId: string, configId: string): Promise<void> {
  const agent = await session.connect();
  await printOne(session, await agent.getPushConfig(taskId, configId));
}

async function list(session: Session, taskId: string): Promise<void> {
  const agent = await session.connect();
  const configs = (await agent.listPushConfigs(taskId)).map(masked);
  if (session.format !== "text") await printData({ configs }, session.format);
  else if (configs.length > 0) printRows(configs);
  else stderr.line("No webhooks");
}

async function remove(session: Session, taskId: string, configId: string): Promise<void> {
  const agent = await session.connect();
  await agent.deletePushConfig(taskId, configId);
  if (session.format !== "text") await printData({}, session.format);
  stderr.line(`Deleted ${oneLine(configId)}`);
}

async function printOne({ format }: Session, config: TaskPushNotificationConfig): Promise<void> {
  if (format === "text") printRows([masked(config)]);
  else await printData(masked(config), format);
}

function printRows(configs: TaskPushNotificationConfig[]): void {
  const rows = configs.map(({ id = "", url, token, authentication }) =>
    [id, url, [authentication?.scheme, token && "token"].filter(Boolean).join(", ")].map(oneLine)
  );
  if (stdout.isTerminal) stdout.line(table(rows, { head: ["ID", "URL", "PROOF"] }));
  else stdout.line(rows.map((row) => row.join("\t")).join("\n"));
}

function masked(config: TaskPushNotificationConfig): TaskPushNotificationConfig {
  const { url, token, authentication } = config;
  for (const secret of [token, authentication?.credentials]) keepSecret(secret ?? "");
  return {
    ...config,
    url: MASKS.url(url),
    token: token && MASKED,
    authentication: authentication &&
      { ...authentication, credentials: authentication.credentials && MASKED },
  };
}
