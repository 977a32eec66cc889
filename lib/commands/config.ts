import { isSecretName, MASKED, Secrets } from "../protocol/secrets.ts";
import { A2ashError } from "../protocol/error.ts";
import { table } from "../view/table.ts";
import { oneLine, paint, plain } from "../view/text.ts";
import { type Command, type CommandLine, defineCommand } from "../args/command.ts";
import { setConfig, unsetConfig } from "../settings/config_edit.ts";
import { anchored, CONFIG_NAMES, settingOf } from "../settings/config_file.ts";
import { stdinText } from "./runtime/message_input.ts";
import { printData } from "../terminal/print_data.ts";
import { keyOf, param, valueOf } from "../args/params.ts";
import { type CommandSession, sessionCommand } from "./runtime/session.ts";
import { configFileOf, loadSettings, unaddressedNote } from "../settings/load.ts";
import { type SettingName, SHARED_FLAGS, type SharedFlag } from "../args/shared_flags.ts";
import { stderr, stdout } from "../terminal/channels.ts";

const DEFAULTS: Partial<Record<SettingName, string>> = {
  insecure: "false",
  timeout: "30s, or 5m for a send or a silent stream",
  maxSize: "64MiB",
  output: "text",
  debug: "false",
};

/** A setting that is in force, with its credentials masked. */
interface Shown {
  value: string | string[];
  source: string;
}

const KEY = param("<key>", "a flag's name, such as timeout");

/** `config`. `set` and `unset` open no session, so that they can repair a file that does not load. */
export const command: Command = {
  commands: {
    show: sessionCommand({
      summary: "Show each setting and where it came from",
      sharedFlags: ["output", "config"],
      examples: ["config show", "config show --config staging.yaml -o json"],
      run: (session, _, line) => showAll(session, line),
    }),
    get: sessionCommand({
      summary: "Print one setting",
      params: { key: KEY },
      sharedFlags: ["output", "config"],
      examples: ["config get timeout"],
      run: (session, { key }) => showOne(session, settingOf(key)),
    }),
    set: defineCommand({
      summary: "Write a setting in the config file",
      params: {
        key: KEY,
        values: param("<value...>", 'its value, or several for a list; "-" reads standard input'),
      },
      sharedFlags: ["config"],
      examples: ["config set timeout 2m", "config set bearer - < token.txt"],
      run: ({ key, values }, line) => write(line, key, values),
    }),
    unset: defineCommand({
      summary: "Remove a setting from the config file",
      params: { key: KEY },
      sharedFlags: ["config"],
      examples: ["config unset timeout"],
      run: ({ key }, line) => remove(configFileOf(line).path, key),
    }),
  },
  examples: ["config set agent-card localhost:9999", "config show"],
};

async function remove(path: string, key: string): Promise<void> {
  const done = await unsetConfig(path, key);
  stderr.line(plain(`${key} ${done ? "is removed from" : "was not in"} ${path}`));
}

async function write(line: CommandLine, key: string, given: string[]): Promise<void> {
  const { path } = configFileOf(line);
  const name = settingOf(key);
  const values = given.join() === "-" ? [await stdinText()] : given;
  if (values.includes("")) {
    const hint = `to remove it, run a2ash config unset ${key}`;
    throw new A2ashError("usage", `Cannot set ${key} to nothing`, { hint });
  }
  valueOf(SHARED_FLAGS[name], values, key);
  await setConfig(path, key, await Promise.all(values.map((value) => anchored(name, value, "."))));
  stderr.line(plain(`${key} is set in ${path}`));
  // A mistake elsewhere in the file is for the next command to report.
  const note = await loadSettings(line).then(unaddressedNote, () => undefined);
  if (note) stderr.line(paint("dim", `note: ${note}`));
}

async function showAll(session: CommandSession, line: CommandLine): Promise<void> {
  const rows = CONFIG_NAMES.flatMap((name) => {
    const shown = inForce(session, name);
    return shown ? [[keyOf(name), shown] as const] : [];
  });
  if (session.format !== "text") return await printData(Object.fromEntries(rows), session.format);
  const cells = rows.flatMap(([key, { value, source }]) =>
    [value].flat().map((text) => [key, oneLine(text), oneLine(source)])
  );
  stdout.line(table(cells, { head: ["KEY", "VALUE", "FROM"] }));
  stderr.line(paint("dim", `The config file is ${plain(configFileOf(line).path)}`));
}

async function showOne(session: CommandSession, name: SettingName): Promise<number> {
  const shown = inForce(session, name);
  if (session.format !== "text") await printData(shown?.value, session.format);
  else if (shown) stdout.text(`${[shown.value].flat().join("\n")}\n`);
  if (!shown) stderr.line(`${keyOf(name)} is not set`);
  return shown ? 0 : 1;
}

function inForce(
  { settings, sources, written }: CommandSession,
  name: SettingName,
): Shown | undefined {
  if (!(name in settings)) {
    return DEFAULTS[name] ? { value: DEFAULTS[name], source: "default" } : undefined;
  }
  const { repeats }: SharedFlag = SHARED_FLAGS[name];
  const texts = written[name]!.map((text) => masked(name, text));
  return { value: repeats ? texts : texts[0], source: sources[name]! };
}

function masked(name: SettingName, text: string): string {
  const { secret }: SharedFlag = SHARED_FLAGS[name];
  const [, header, value] = name === "svcParam" && /^\s*(.*?)\s*[=:]\s*(.*)/s.exec(text) || [];
  if (header && isSecretName(header, value)) return `${header}=${MASKED}`;
  return secret ? MASKED : new Secrets().maskUrl(text).replace(/(?<=^|\/\/)[^/]+@/g, `${MASKED}@`);
}
