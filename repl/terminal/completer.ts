import { plain } from "../../lib/view/text.ts";
import type { Dispatcher } from "../dispatcher.ts";
import { completeName } from "../language/completion.ts";
import type { Completions } from "./editor.ts";

/** Matches an unclosed string at the end of a line, in a place where a task's id belongs. */
const TASK_ID =
  /(?:\b(?:getTask|cancel|subscribe|wait|history|listen|\w+PushConfigs?)\(\s*|\b(?:taskId|id):\s*)["'`]([^"'`]*)$/;

/** What could come next on a line: a command or its argument, a task's id, or a name in code. */
export function complete(line: string, dispatcher: Dispatcher): Completions {
  const [choices, typed] = candidates(line, dispatcher);
  // Ids come from the agent and readline prints them raw, so drop any with control characters.
  const words = [...new Set(choices)].filter((word) =>
    word.startsWith(typed) && plain(word) === word && !/[\n\t]/.test(word)
  );
  return [words.sort(), typed];
}

function candidates(line: string, dispatcher: Dispatcher): [Iterable<string>, string] {
  const { commands, chat, buffer, shell, workspace } = dispatcher;
  if (chat || (line.startsWith(".") && !buffer.isOpen)) {
    const [name, ...args] = line.split(/\s+/);
    const typed = args.at(-1);
    if (typed === undefined) return [Object.keys(commands), name];
    return [commands[name]?.choices?.(typed, dispatcher) ?? [], typed];
  }
  const [, id] = TASK_ID.exec(line) ?? [];
  if (id !== undefined) return [workspace.taskIds, id];
  return completeName(line, shell.evaluator.variables.scope);
}
