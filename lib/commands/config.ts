import { isSecretName, MASKED, MASKS } from "../auth/secrets.ts";
import type { Command } from "../deps/commander.ts";
import { A2ashError } from "../protocol/error.ts";
import { table } from "../view/table.ts";
import { oneLine, paint, plain } from "../view/text.ts";
import { anchored, CONFIG_NAMES, setConfig, settingOf, unsetConfig } from "./config_file.ts";
import { examples } from "./flags.ts";
import { stdinText } from "./message_input.ts";
import { printData } from "./output.ts";
import { runSession, type Session } from "./session.ts";
import { configFileOf, parseSetting } from "./settings.ts";
import { keyOf, type SettingName, SHARED_FLAGS, type SharedFlag } from "./shared_flags.ts";
import { stderr, stdout } from "./terminal.ts";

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

/** Declares `config`. */
export function define(config: Command): void {
  const show = config.command("show").description("Show each setting and where it came from")
    .action(() => runSession(show, showAll));
  const get = config.command("get").description("Print one setting")
    .argument("<key>", "a flag's name, such as timeout")
    .action((key: string) => runSession(get, (session) => showOne(session, settingOf(key))));
  const set = config.command("set").description("Write a setting in the config file")
    .argument("<key>", "a flag's name, such as timeout")
    .argument("<value...>", 'its value, or several for a list; "-" reads standard input')
    .action((key: string, values: string[]) => write(pathFor(set), key, values));
  const unset = config.command("unset").description("Remove a setting from the config file")
    .argument("<key>", "a flag's name, such as timeout")
    .action(async (key: string) => {
      const done = await unsetConfig(pathFor(unset), key);
      stderr.line(plain(`${key} ${done ? "is removed from" : "was not in"} ${pathFor(unset)}`));
    });
  examples(config, "config set agent-card localhost:9999", "config show");
  examples(show, "config show", "config show --config staging.yaml -o json");
  examples(get, "config get timeout");
  examples(set, "config set timeout 2m", "config set bearer - < token.txt");
  examples(unset, "config unset timeout");
}

// Editing needs no session, whose settings would fail on the very mistake that is being mended.
function pathFor(command: Command): string {
  return configFileOf(command.optsWithGlobals()).path;
}

async function write(path: string, key: string, given: string[]): Promise<void> {
  const name = settingOf(key);
  const values = given.join() === "-" ? [await stdinText()] : given;
  if (values.includes("")) {
    const hint = `to remove it, run a2ash config unset ${key}`;
    throw new A2ashError("usage", `Cannot set ${key} to nothing`, { hint });
  }
  parseSetting(name, values, key);
  await setConfig(path, key, values.map((value) => anchored(name, value, ".")));
  stderr.line(plain(`${key} is set in ${path}`));
}

async function showAll(session: Session): Promise<void> {
  const rows = CONFIG_NAMES.flatMap((name) => {
    const shown = inForce(session, name);
    return shown ? [[keyOf(name), shown] as const] : [];
  });
  if (session.format !== "text") return await printData(Object.fromEntries(rows), session.format);
  const cells = rows.flatMap(([key, { value, source }]) =>
    [value].flat().map((text) => [key, oneLine(text), oneLine(source)])
  );
  stdout.line(table(cells, { head: ["KEY", "VALUE", "FROM"] }));
  stderr.line(paint("dim", `The config file is ${plain(configFileOf(session.settings).path)}`));
}

async function showOne(session: Session, name: SettingName): Promise<number> {
  const shown = inForce(session, name);
  if (session.format !== "text") await printData(shown?.value, session.format);
  else if (shown) stdout.text(`${[shown.value].flat().join("\n")}\n`);
  if (!shown) stderr.line(`${keyOf(name)} is not set`);
  return shown ? 0 : 1;
}

function inForce({ settings, sources, written }: Session, name: SettingName): Shown | undefined {
  if (!(name in settings)) {
    return DEFAULTS[name] ? { value: DEFAULTS[name], source: "default" } : undefined;
  }
  const { repeats }: SharedFlag = SHARED_FLAGS[name];
  const texts = written[name]!.map((text) => masked(name, text));
  return { value: repeats ? texts : texts[0], source: sources[name]! };
}

function masked(name: SettingName, text: string): string {
  const { secret }: SharedFlag = SHARED_FLAGS[name];
  const header = name === "svcParam" && text.split(/[=:]/)[0].trim();
  if (header && isSecretName(header)) return `${header}=${MASKED}`;
  return secret ? MASKED : MASKS.url(text).replace(/(?<=^|\/\/)[^/]+@/g, `${MASKED}@`);
}
