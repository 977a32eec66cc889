import { MASKED } from "../protocol/secrets.ts";
import { A2ashError } from "../protocol/error.ts";
import type { TaskPushNotificationConfig } from "../protocol/types.ts";
import { table } from "../view/table.ts";
import { oneLine } from "../view/text.ts";
import type { Command } from "../args/command.ts";
import { printData } from "../terminal/print_data.ts";
import { id, param, type Values } from "../args/params.ts";
import { type CommandSession, sessionCommand } from "./runtime/session.ts";
import { stderr, stdout } from "../terminal/channels.ts";

const taskId = param("<task-id>", "the task's id", id);
const configId = param("<config-id>", "the config's id", id);

const TO_CREATE = {
  taskId,
  address: param("[url]", "the webhook's URL"),
  url: param("--url <url>", "the webhook's URL, in place of the argument"),
  id: param("--id <id>", "the config's id; by default the agent picks one", id),
  token: param("--token <token>", "a token that the agent sends back with each notification"),
  authScheme: param(
    "--auth-scheme <scheme>",
    "the scheme of its Authorization header (default: Bearer)",
  ),
  authCredentials: param("--auth-credentials <value>", "the credentials of that header"),
};

/** `task push-config`. */
export const pushConfig: Command = {
  summary: "Manage the webhooks that a task's updates are pushed to",
  commands: {
    create: sessionCommand({
      summary: "Register a webhook",
      params: TO_CREATE,
      examples: ["task push-config create TASK_ID https://example.com/hook -a localhost:9999"],
      run: create,
    }),
    get: sessionCommand({
      summary: "Print a webhook",
      params: { taskId, configId },
      examples: ["task push-config get TASK_ID CONFIG_ID -a localhost:9999"],
      run: (session, { taskId, configId }) => get(session, taskId, configId),
    }),
    list: sessionCommand({
      summary: "List a task's webhooks",
      params: { taskId },
      examples: ["task push-config list TASK_ID -a localhost:9999"],
      run: (session, { taskId }) => list(session, taskId),
    }),
    delete: sessionCommand({
      summary: "Remove a webhook",
      params: { taskId, configId },
      examples: ["task push-config delete TASK_ID CONFIG_ID -a localhost:9999"],
      run: (session, { taskId, configId }) => remove(session, taskId, configId),
    }),
  },
  examples: ["task push-config list TASK_ID -a localhost:9999"],
};

async function create(session: CommandSession, values: Values<typeof TO_CREATE>): Promise<void> {
  const { taskId, address, url = address ?? "", id, token, authScheme } = values;
  const credentials = values.authCredentials;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new A2ashError("usage", `Cannot use "${url}" as a webhook: it is not an HTTP URL`, {
      hint: "give one such as https://example.com/hook, or receive them here with a2ash listen",
    });
  }
  session.secrets.add(token, credentials);
  const scheme = authScheme ?? (credentials && "Bearer");
  const config = { url, id, token, authentication: scheme ? { scheme, credentials } : undefined };
  const agent = await session.connect();
  await printOne(session, await agent.createPushConfig(taskId, config));
}

async function get(session: CommandSession, taskId: string, configId: string): Promise<void> {
  const agent = await session.connect();
  await printOne(session, await agent.getPushConfig(taskId, configId));
}

async function list(session: CommandSession, taskId: string): Promise<void> {
  const agent = await session.connect();
  const configs = (await agent.listPushConfigs(taskId)).map((it) => masked(it, session));
  if (session.format !== "text") await printData({ configs }, session.format);
  else if (configs.length > 0) printRows(configs);
  else stderr.line("No webhooks");
}

async function remove(session: CommandSession, taskId: string, configId: string): Promise<void> {
  const agent = await session.connect();
  await agent.deletePushConfig(taskId, configId);
  if (session.format !== "text") await printData({}, session.format);
  stderr.line(`Deleted ${oneLine(configId)}`);
}

async function printOne(
  session: CommandSession,
  config: TaskPushNotificationConfig,
): Promise<void> {
  if (session.format === "text") printRows([masked(config, session)]);
  else await printData(masked(config, session), session.format);
}

function printRows(configs: TaskPushNotificationConfig[]): void {
  const rows = configs.map(({ id = "", url, token, authentication }) =>
    [id, url, [authentication?.scheme, token && "token"].filter(Boolean).join(", ")].map(oneLine)
  );
  if (stdout.isTerminal) stdout.line(table(rows, { head: ["ID", "URL", "PROOF"] }));
  else stdout.line(rows.map((row) => row.join("\t")).join("\n"));
}

function masked(
  config: TaskPushNotificationConfig,
  { secrets }: CommandSession,
): TaskPushNotificationConfig {
  const { url, token, authentication } = config;
  secrets.add(token, authentication?.credentials);
  return {
    ...config,
    url: secrets.maskUrl(url),
    token: token && MASKED,
    authentication: authentication &&
      { ...authentication, credentials: authentication.credentials && MASKED },
  };
}
