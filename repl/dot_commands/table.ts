/**
 * The table of the REPL's commands. Most are implemented in actions.ts, which loads on first use.
 */
import { stdout } from "../../lib/terminal/channels.ts";
import { paint } from "../../lib/view/text.ts";
import { type Command, type Commands, paths } from "./parse.ts";
import { NAMES, topicsView, topicView } from "./help.ts";

type Actions = typeof import("./actions.ts");

/** A command's `run` that loads actions.ts and calls the function with this name. */
function action(name: keyof Actions): Command["run"] {
  return async (args, context) => {
    const actions: Actions = await import(import.meta.resolve("./actions.ts"));
    return await actions[name](args, context);
  };
}

/** Every dot-command. */
export const DOT_COMMANDS: Commands = {
  ".help": {
    usage: "[NAME]",
    about: "Show this list, or one name's signature and example",
    example: ".help stream",
    choices: () => Object.keys({ ...NAMES, ...DOT_COMMANDS }),
    run: ([name]) =>
      stdout.line(name ? topicView(name, { ...NAMES, ...DOT_COMMANDS }) : overview()),
  },
  ".card": { about: "Summarise the agent's card, with its faults", run: action("card") },
  ".connect": {
    usage: "[AGENT]",
    about: "Switch agents; alone, read the card again",
    example: ".connect localhost:9999",
    choices: () => ["demo"],
    run: action("connect"),
  },
  ".transport": {
    usage: "[BINDING]",
    about: "List the interfaces, or switch to one",
    example: ".transport rest",
    choices: (_, { workspace }) => workspace.agent.endpoints.map(({ binding }) => binding),
    run: action("transport"),
  },
  ".tasks": {
    usage: "[all]",
    about: "List the tasks seen here, or all the agent's",
    choices: () => ["all"],
    run: action("tasks"),
  },
  ".traffic": {
    usage: "[N|FILE] [curl]",
    about: "List exchanges, show one, or save them as .html or .har",
    example: ".traffic 2 curl",
    choices: (typed) => ["curl", ...paths(typed)],
    run: action("traffic"),
  },
  ".save": {
    usage: "FILE [--force]",
    about: "Write the conversation so far as a scenario",
    example: ".save ferry.yaml",
    choices: paths,
    run: action("save"),
  },
  ".new": {
    about: "Forget the conversation, for reply() and .save",
    run: (_, { workspace }) => workspace.conversation.forget(),
  },
  ".test": {
    usage: "PATH… [--trials=N]",
    about: "Run scenarios",
    example: ".test ferry.yaml",
    choices: paths,
    run: action("test"),
  },
  ".conformance": {
    usage: "[FILTER…]",
    about: "Run the built-in suite, or the tests that match",
    example: ".conformance stream",
    run: action("conformance"),
  },
  ".load": {
    usage: "FILE",
    about: "Run a script, and keep its variables",
    example: ".load setup.ts",
    choices: paths,
    run: action("load"),
  },
  ".inspect": {
    usage: "[--no-open]",
    about: "Show this session in a browser, live",
    choices: () => ["--no-open"],
    async run(args, context): Promise<void> {
      const { inspect }: typeof import("./inspect.ts") = await import(
        import.meta.resolve("./inspect.ts")
      );
      await inspect(args, context);
    },
  },
  ".chat": {
    about: "Switch to chat, where lines are messages",
    run: (_, context) => context.enterChat(),
  },
  ".clear": {
    about: "Clear the screen",
    run: () => void (stdout.isTerminal && stdout.write("\x1b[H\x1b[J")),
  },
  ".exit": { about: "Leave, as Ctrl-D does", run: (_, context) => context.leave() },
};

function overview(): string {
  return [
    paint("bold", "Commands"),
    topicsView(DOT_COMMANDS, stdout.width),
    paint("bold", "In scope"),
    topicsView(NAMES, stdout.width),
    "Any other input is TypeScript, and its last value is awaited and shown.",
    "Name a task by its id, its short id or a Result; leave it out for the latest.",
    "Tab completes; Ctrl-C stops.",
  ].join("\n");
}
