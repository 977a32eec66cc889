import { script, ShellCompDirective } from "../deps/tab.ts";
import { BINDINGS } from "../protocol/endpoint.ts";
import { STATES } from "../protocol/states.ts";
import { flagsOf, spellingsOf } from "../args/parse.ts";
import { type Command, type CommandLine, defineCommand } from "../args/command.ts";
import { listedCommands } from "../args/help.ts";
import { isFlag, keyOf, oneOf, param, takesValue } from "../args/params.ts";
import { readSaved } from "../settings/saved_agents.ts";
import { loadSettings } from "../settings/load.ts";
import { SETTING_NAMES } from "../args/shared_flags.ts";
import { stdout } from "../terminal/channels.ts";

const SHELLS = ["bash", "zsh", "fish"];

/**
 * Added to the `tab` library's script for bash, so that it works without the bash-completion package
 * and falls back to file names.
 */
const FOR_BASH = `
declare -F _get_comp_words_by_ref >/dev/null || eval "$(declare -f __a2ash_complete |
  sed 's/_get_comp_words_by_ref .*/words=("\${COMP_WORDS[@]:0:COMP_CWORD+1}") cur=$2;/')"
complete -o default -F __a2ash_complete a2ash`;

/** What can be typed for a value, by the name that help gives it. */
const VALUES: Record<string, (line: CommandLine) => string[] | Promise<string[]>> = {
  agent: async (line) => ["demo", ...await savedNames(line)],
  binding: () => [...Object.keys(BINDINGS), "all"],
  format: () => ["text", "json", "jsonl", "yaml"],
  shell: () => SHELLS,
  state: () => [...STATES.values()].slice(1).map(({ name }) => name),
  version: () => ["1.0", "0.3"],
  "config key": () => SETTING_NAMES.map(keyOf),
  "agent name": savedNames,
};

type Candidate = [word: string, description?: string];

/** `completion`. */
export const command: Command = defineCommand({
  params: { shell: param("<shell>", SHELLS.join(", "), oneOf(SHELLS)) },
  commands: {
    complete: defineCommand({
      params: { words: param("[words...]", "what has been typed") },
      run: ({ words }, line) => answer(line, words),
    }),
  },
  sharedFlags: [],
  examples: [
    "completion bash >> ~/.bashrc",
    'completion zsh > "${fpath[1]}/_a2ash"',
    "completion fish > ~/.config/fish/completions/a2ash.fish",
  ],
  run({ shell }): void {
    script(shell, "a2ash", "a2ash completion");
    if (shell === "bash") stdout.line(FOR_BASH);
  },
});

/** Prints the candidates for the shell's script. The `tab` library's would never allow file names. */
async function answer({ parseOther }: CommandLine, words: string[]): Promise<void> {
  const typing = words.pop() ?? "";
  const all = await candidates(await parseOther(words), words.at(-1) ?? "", typing);
  const found = all.filter(([word]) => word.startsWith(typing));
  const { ShellCompDirectiveNoFileComp, ShellCompDirectiveDefault } = ShellCompDirective;
  const directive = found.length > 0 ? ShellCompDirectiveNoFileComp : ShellCompDirectiveDefault;
  stdout.line([...found.map((candidate) => candidate.join("\t")), `:${directive}`].join("\n"));
}

async function candidates(line: CommandLine, last: string, typing: string): Promise<Candidate[]> {
  const { path, command, operands } = line;
  const valuesFor = async (usage = ""): Promise<Candidate[]> => {
    const name = /[<[](.*)[>\]]/.exec(usage)?.[1];
    const values = VALUES[`${path[0]} ${name}`] ?? VALUES[`${name}`];
    return (await values?.(line) ?? []).map((word) => [word]);
  };
  const [, flag] = spellingsOf(command).get(last) ?? [];
  if (flag && takesValue(flag)) return await valuesFor(flag.usage);
  if (typing.startsWith("-")) {
    return flagsOf(command).map(([name, { help }]) => [`--${keyOf(name)}`, help]);
  }
  if (operands.length > 0) return [];
  const first = Object.values(command.params ?? {}).find((param) => !isFlag(param));
  const help: Candidate[] = path.length === 0 ? [["help", "Show how a command is used"]] : [];
  return [...listedCommands(command), ...help, ...await valuesFor(first?.usage)];
}

/** Offers slugs, not names: bash expands candidates, and a card's name could hold `$(…)`. */
async function savedNames(line: CommandLine): Promise<string[]> {
  // The flags on a line that is still being typed may be wrong, or not yet expanded by the shell.
  const files = await readSaved((await loadSettings({ ...line, flags: [] })).settings);
  return files.filter(({ content }) => content).map(({ slug }) => slug);
}
