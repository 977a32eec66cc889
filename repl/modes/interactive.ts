/** The REPL on a terminal. An error in the user's code never ends it. */
import type { Delivery } from "../../lib/client/webhook_receiver.ts";
import type { Secrets } from "../../lib/protocol/secrets.ts";
import { statePath } from "../../lib/settings/folders.ts";
import { redrawOverlays, stderr } from "../../lib/terminal/channels.ts";
import { A2ashError, messageOf } from "../../lib/protocol/error.ts";
import { errorView } from "../../lib/view/problem.ts";
import { suggest } from "../../lib/view/suggest.ts";
import { callLine } from "../../lib/view/traffic/call_line.ts";
import type { TrafficNotice } from "../../lib/wire/traffic/log.ts";
import { eventLine } from "../../lib/view/tasks.ts";
import { paint, plain } from "../../lib/view/text.ts";
import { DOT_COMMANDS } from "../dot_commands/table.ts";
import { complete } from "../terminal/completer.ts";
import { type ChatOptions, Dispatcher } from "../dispatcher.ts";
import { agentLine } from "../display/summary_lines.ts";
import { failureView } from "../display/failure_view.ts";
import { interruptionNote } from "./ctrl_c_note.ts";
import { Interrupted, Interrupts } from "../language/interrupts.ts";
import { ParseError } from "../language/parse_error.ts";
import { onStrayError, Shell } from "../shell.ts";
import { LineEditor, type Question } from "../terminal/editor.ts";
import { History } from "../terminal/history.ts";
import type { Workspace } from "../workspace/workspace.ts";

const CTRL_T = "\x14";
/** Words with only the punctuation of a sentence, which were probably meant for the agent. */
const WORDS = /^(?!(const|let|var|await|import) )\p{L}[\p{L}\d ,']+[.?!]?$/u;

/** Reads and runs inputs until the user leaves. With `chat`, it runs in chat mode only. */
export async function start(workspace: Workspace, chat?: ChatOptions): Promise<number> {
  const interrupts = new Interrupts();
  const globals = { prompt: refuse, confirm: refuse, alert: refuse };
  const shell = new Shell(workspace, { persist: true, interrupts, onDelivery, globals });
  workspace.session.log.on(onTraffic);
  const dispatcher = new Dispatcher(shell, interrupts);
  const { buffer } = dispatcher;
  const histories = {
    code: openHistory("history", workspace.session.secrets),
    chat: openHistory("chat_history", workspace.session.secrets),
  };
  onStrayError((error) => report(error));
  stderr.line(agentLine(workspace.agent, chat ? "/help for help" : ".help for help"));
  if (chat) await dispatcher.enterChat(chat);

  using editor = new LineEditor(interrupts);
  while (!dispatcher.exited) {
    const history = histories[dispatcher.chat ? "chat" : "code"];
    const { kind, text } = await editor.read(question(dispatcher, history.inputs));
    if (kind === "line") {
      const lines = dispatcher.chat ? [text] : text.split("\n");
      for await (const input of buffer.add(lines, (length) => editor.linesAhead(length))) {
        history.add(input);
        const succeeded = await attempt(input, dispatcher, interrupts);
        histories.code.scrub();
        if (!succeeded || dispatcher.exited) break;
      }
    } else if (buffer.flush() !== "" || text !== "") continue;
    else if (kind === "end" || dispatcher.chat) dispatcher.leave();
    else stderr.line(paint("dim", "To leave, press Ctrl-D or type .exit"));
  }
  return 0;
}

function question(dispatcher: Dispatcher, history: readonly string[]): Question {
  const { chat, buffer } = dispatcher;
  function prompt(): string {
    const label = chat ? `${chat.label}>` : buffer.isOpen ? " ..." : "a2a>";
    return `${stderr.colour ? paint("cyan", label) : label} `;
  }
  const keys = chat && { [CTRL_T]: (): void => void (chat.background = !chat.background) };
  return { prompt, history, keys, complete: (line) => complete(line, dispatcher) };
}

/** Runs an input until it ends or Ctrl-C stops it, and tells whether it succeeded. */
async function attempt(
  input: string,
  dispatcher: Dispatcher,
  interrupts: Interrupts,
): Promise<boolean> {
  const { workspace, shell } = dispatcher;
  const { signal } = interrupts;
  const since = workspace.agent.traffic.at(-1)?.id ?? 0;
  const abort = (): void => workspace.session.abort(signal.reason);
  signal.addEventListener("abort", abort);
  const running = dispatcher.run(input);
  try {
    await interrupts.race(() => running);
    signal.throwIfAborted();
    // `agent = …` switches agents, but `const agent = …` only hides the built-in name.
    if (/^(const|let|var|(await )?using) +agent\b/m.test(shell.source?.text ?? "")) {
      stderr.line(paint("dim", "note: send() and the like keep their agent until .connect agent"));
    }
    return true;
  } catch (error) {
    if (signal.aborted) stderr.line(await interruptionNote(running, since, dispatcher));
    else report(error, shell);
    return false;
  } finally {
    signal.removeEventListener("abort", abort);
  }
}

function report(error: unknown, shell?: Shell): void {
  try {
    if (error instanceof Interrupted) return;
    stderr.line(failureView(error, shell?.source));
    const id = error instanceof A2ashError && error.exchange?.id;
    if (id) stderr.line(paint("dim", `  see: .traffic ${id}`));
    const hint = error instanceof Error && shell && hintFor(error, shell);
    if (hint) stderr.line(`${paint("cyan", " hint:")} ${hint}`);
  } catch {
    stderr.line(errorView("Something was thrown that cannot be shown"));
  }
}

/** A hint for an undefined name, a built-in that a variable has hidden, or words for the agent. */
function hintFor(
  error: Error,
  { scope, source, evaluator: { variables } }: Shell,
): string | undefined {
  const { message } = error;
  const text = source?.text.trim() ?? "";
  const howToSend = WORDS.test(text)
    ? `to say that to the agent, write send(${JSON.stringify(text)}), or switch to .chat`
    : undefined;
  if (error instanceof ParseError) return howToSend;
  const [, name, fault] = /^(\w+) is not (defined|a function)$/.exec(message) ?? [];
  if (fault === "defined") {
    const meant = suggest(name, [scope, variables.scope, DOT_COMMANDS].flatMap(Object.keys));
    return meant ? `did you mean ${meant}?` : howToSend;
  }
  if (name && Object.hasOwn(scope, name) && Object.hasOwn(variables.scope, name)) {
    return `your variable ${name} hides the built-in one`;
  }
}

function onDelivery({ event }: Delivery): void {
  stderr.line(`${paint("magenta", "push")} ${eventLine(event, stderr.width - "push ".length)}`);
}

/** Shows each call that a tap or a mock has seen. */
function onTraffic({ type, exchange }: TrafficNotice): void {
  // A call in the background may have loaded its binding's module.
  if (type !== "events") redrawOverlays();
  if (type !== "end" || !exchange.via || exchange.operation === "get_agent_card") return;
  stderr.line(`${paint("magenta", exchange.via)} ${callLine(exchange)}`);
}

function refuse(): never {
  throw new A2ashError("usage", "Cannot ask for input here: the REPL is reading the terminal", {
    hint: "put the code in a file, and use a2ash run",
  });
}

function openHistory(name: string, secrets: Secrets): History {
  return new History(
    statePath(name),
    secrets,
    (error) =>
      stderr.line(`${paint("yellow", "warning:")} history is not kept: ${plain(messageOf(error))}`),
  );
}
