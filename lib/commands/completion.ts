import { Argument, type Command } from "../deps/commander.ts";
import { script, ShellCompDirective } from "../deps/tab.ts";
import { BINDINGS } from "../protocol/endpoint.ts";
import { STATES } from "../protocol/states.ts";
import { commandOf, operands, optionOf, optionsOf } from "./arguments.ts";
import { examples } from "./flags.ts";
import { buildProgram, type ProgramSpec } from "./program.ts";
import { readSaved } from "./saved_agents.ts";
import { loadSettings } from "./settings.ts";
import { keyOf, SETTING_NAMES } from "./shared_flags.ts";
import { stdout } from "./terminal.ts";

/** The script for bash needs a function of the bash-completion package, and never offers files. */
const FOR_BASH = `
declare -F _get_comp_words_by_ref >/dev/null || eval "$(declare -f __a2ash_complete |
  sed 's/_get_comp_words_by_ref .*/words=("\${COMP_WORDS[@]:0:COMP_CWORD+1}") cur=$2;/')"
complete -o default -F __a2ash_complete a2ash`;

/** What can be typed for a value, by the name that help gives it. */
const VALUES: Record<string, () => string[] | Promise<string[]>> = {
  agent: async () => ["demo", ...await savedNames()],
  binding: () => [...Object.keys(BINDINGS), "all"],
  format: () => ["text", "json", "yaml"],
  state: () => [...STATES.values()].slice(1).map(({ name }) => name),
  version: () => ["1.0", "0.3"],
  "config key": () => SETTING_NAMES.map(keyOf),
  "agent name": savedNames,
};

type Candidate = [word: string, description?: string];

/** Declares `completion`. */
export function define(command: Command, spec: ProgramSpec): void {
  command
    .addArgument(new Argument("<shell>", "the shell").choices(["bash", "zsh", "fish"]))
    .action((shell: string) => {
      script(shell, "a2ash", "a2ash completion");
      if (shell === "bash") stdout.line(FOR_BASH);
    });
  command.command("complete", { hidden: true }).argument("[words...]")
    .action((words: string[]) => answer(spec, words));
  examples(
    command.usage("<shell>"),
    "completion bash >> ~/.bashrc",
    'completion zsh > "${fpath[1]}/_a2ash"',
    "completion fish > ~/.config/fish/completions/a2ash.fish",
  );
}

/** Answers the scripts. tab's own answers would rule out file names, which many arguments are. */
async function answer(spec: ProgramSpec, words: string[]): Promise<void> {
  const typing = words.pop() ?? "";
  const command = commandOf(await buildProgram(spec, operands(words)[0]), words);
  const found = (await candidates(command, words, typing)).filter(([it]) => it.startsWith(typing));
  const { ShellCompDirectiveNoFileComp, ShellCompDirectiveDefault } = ShellCompDirective;
  const directive = found.length > 0 ? ShellCompDirectiveNoFileComp : ShellCompDirectiveDefault;
  stdout.line([...found.map((candidate) => candidate.join("\t")), `:${directive}`].join("\n"));
}

async function candidates(command: Command, words: string[], typing: string): Promise<Candidate[]> {
  const valuesOf = async (name = ""): Promise<Candidate[]> =>
    (await VALUES[name]?.() ?? []).map((word) => [word]);
  const option = optionOf(command, words.at(-1) ?? "");
  if (option?.required) return await valuesOf(/<(.*)>/.exec(option.flags)?.[1]);
  if (typing.startsWith("-")) {
    const shown = optionsOf(command).filter(({ hidden }) => !hidden);
    return [...shown.map(({ long, description }): Candidate => [long!, description]), ["--help"]];
  }
  const isNext = !command.parent
    ? operands(words).length === 0
    : operands(words).at(-1) === command.name();
  if (!isNext) return [];
  const [argument] = command.registeredArguments;
  const names = command.parent
    ? [argument?.name(), `${command.parent.name()} ${argument?.name()}`]
    : ["agent"];
  return [
    ...command.createHelp().visibleCommands(command)
      .map((child): Candidate => [child.name(), child.description()]),
    ...(argument?.argChoices ?? []).map((word): Candidate => [word]),
    ...await valuesOf(names.find((name) => name in VALUES)),
  ];
}

/** Slugs have nothing in them that bash, which expands what it is offered, would run. */
async function savedNames(): Promise<string[]> {
  const files = await readSaved((await loadSettings({})).settings);
  return files.filter(({ content }) => content).map(({ slug }) => slug);
}
