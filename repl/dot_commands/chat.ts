/** Chat mode, in which each line is sent as a message. */
import { messageText } from "../../lib/client/tasks/answer.ts";
import { file } from "../../lib/client/file_part.ts";
import type { Input } from "../../lib/client/parts.ts";
import type { Result } from "../../lib/client/result.ts";
import { printAnswer, printStream } from "../../lib/terminal/print_answer.ts";
import { printSeries } from "../../lib/terminal/print_data.ts";
import { spinner, stderr, stdout } from "../../lib/terminal/channels.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { parseJson } from "../../lib/protocol/json.ts";
import { phaseOf, stateName } from "../../lib/protocol/states.ts";
import type { Part, Task } from "../../lib/protocol/types.ts";
import { approvalLines, shortId, stateView, statusLine } from "../../lib/view/result.ts";
import { table } from "../../lib/view/table.ts";
import { oneLine, paint } from "../../lib/view/text.ts";
import { type Commands, paths } from "./parse.ts";
import { DOT_COMMANDS } from "./table.ts";
import { topicsView, topicView } from "./help.ts";
import { expandId } from "../../lib/client/session/conversation.ts";
import { closingLines, summaryOf } from "../display/summary_lines.ts";
import type { Workspace } from "../workspace/workspace.ts";

const APPROVAL_HINT = "/approve or /deny";
const KEYS = "Ctrl+T switches between streaming and polling. Ctrl+L clears the screen.\n" +
  "Ctrl-C stops a turn, or leaves. Begin with // to send a line that begins with /.";

/** The state of chat mode. The conversation itself is in the workspace, shared with the REPL. */
export class Chat {
  /** Whether a turn is sent without waiting and then polled, rather than streamed. */
  background: boolean;
  /** The files that go with the next message. */
  readonly attachments: Part[] = [];
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.background = workspace.session.settings.background ?? false;
  }

  /** The mode and the conversation, as in `stream 3f2a9c1e`. */
  get label(): string {
    const { contextId } = this.#workspace.conversation;
    return `${this.background ? "background" : "stream"} ${contextId ? shortId(contextId) : "new"}`;
  }

  /** The slash commands. */
  readonly commands: Commands = {
    "/help": {
      usage: "[NAME]",
      about: "Show this list",
      run: ([name]) =>
        stdout.line(
          name
            ? topicView(name, this.commands)
            : `${topicsView(this.commands, stdout.width)}\n${KEYS}`,
        ),
    },
    "/tasks": {
      ...DOT_COMMANDS[".tasks"],
      about: "List this conversation's tasks, or all the agent's",
    },
    "/sessions": { about: "List the conversations", run: () => this.#listSessions() },
    "/session": {
      usage: "ID",
      about: "Continue a conversation; the start of a listed id is enough",
      choices: () => this.#contextIds(),
      run: ([id]) => this.resume(expandId(id, this.#contextIds())),
    },
    "/new": {
      about: "Begin a new conversation",
      run: () => this.#workspace.conversation.switchContext(undefined),
    },
    "/attach": {
      usage: "FILE",
      about: "Send a file with the next message",
      choices: paths,
      run: ([path]) => {
        this.attachments.push(file(path));
        stderr.line(paint("dim", `${oneLine(path)} goes with the next message`));
      },
    },
    "/approve": {
      usage: "[VALUE]",
      about: "Approve the tool call that the task is waiting on",
      verbatim: true,
      run: ([value]) => this.#decide(true, value && (parseJson(value) ?? value)),
    },
    "/deny": { about: "Deny that tool call", run: () => this.#decide(false) },
    "/cancel": {
      about: "Cancel the latest task",
      run: async () => {
        const [agent, task] = this.#workspace.find(undefined);
        stderr.line(statusLine(await agent.cancel(task)));
      },
    },
    "/save": DOT_COMMANDS[".save"],
    "/traffic": DOT_COMMANDS[".traffic"],
    "/exit": { ...DOT_COMMANDS[".exit"], about: "Leave the chat" },
  };

  /** Sends a message in the active conversation, and prints the answer. */
  async say(text: string): Promise<Result> {
    const result = await this.#send([text, ...this.attachments]);
    this.attachments.length = 0;
    return result;
  }

  /** Approves or denies what the conversation's task is waiting on, and prints the answer. */
  async #decide(approved: boolean, value?: unknown): Promise<Result> {
    const { latest } = this.#workspace.conversation;
    if (latest) return await this.#send(latest.decision(approved, value));
    const action = approved ? "approve" : "deny";
    throw new A2ashError("usage", `Cannot ${action}: nothing has been asked in this conversation`);
  }

  async #send(input: Input): Promise<Result> {
    const { agent, conversation: { latest: after, contextId }, session: { format }, awaited } =
      this.#workspace;
    const stream = this.background ? undefined : agent.stream(input, { after, contextId });
    let result: Result;
    if (stream) result = await (format === "text" ? printStream(stream) : stream);
    else {
      using _ = spinner(() => "waiting for the agent");
      // An answer to a waiting task is sent blocking. With `returnImmediately`, an agent may return
      // the task still in its waiting state, which would look like a new question.
      const answers = phaseOf(after?.task?.status.state) === "waiting";
      const configuration = answers ? undefined : { returnImmediately: true };
      result = await agent.send(input, { after, contextId, configuration });
      if (phaseOf(result.task?.status.state) === "running") {
        awaited.add(result = await result.wait());
      }
    }
    if (format !== "text") await printSeries([result], format);
    else if (!stream) printAnswer(result);
    stderr.line(
      [summaryOf(result, { mark: "/" }), ...closingLines(result, APPROVAL_HINT)].join("\n"),
    );
    return result;
  }

  /** Switches to a conversation. If its latest task is waiting, the next message answers it. */
  async resume(contextId: string): Promise<void> {
    const { agent, conversation } = this.#workspace;
    conversation.switchContext(contextId);
    if (conversation.latest) return;
    const tasks = await this.#listed(contextId);
    if (phaseOf(tasks[0]?.status.state) !== "waiting") return;
    const waiting = await agent.getTask(tasks[0]);
    stderr.line(
      [statusLine(waiting), oneLine(waiting.answer.words), ...approvalLines(waiting, APPROVAL_HINT)]
        .filter(Boolean).join("\n"),
    );
  }

  #contextIds(): string[] {
    const { contexts, tasks } = this.#workspace.conversation;
    return [
      ...contexts.keys(),
      ...tasks.values().flatMap(({ contextId }) => contextId ? [contextId] : []),
    ];
  }

  async #listSessions(): Promise<void> {
    await this.#listed();
    const { contexts, tasks, contextId: active } = this.#workspace.conversation;
    const byContext = Map.groupBy(tasks.values(), ({ contextId }) => contextId);
    const rows = [...new Set(this.#contextIds())].map((id) => {
      const own = byContext.get(id) ?? [];
      const state = own.length > 0 ? stateName(own.at(-1)!.status.state) : "message";
      const words = messageText(own[0]?.history?.[0]) || (contexts.get(id)?.text ?? "");
      return [
        `${id === active ? "*" : " "} ${oneLine(id)}`,
        stateView(state),
        String(own.length),
        oneLine(words),
      ];
    });
    const head = ["  CONVERSATION", "STATE", "TASKS", "ABOUT"];
    stdout.line(
      rows.length > 0
        ? table(rows, { head, width: stdout.width })
        : paint("dim", "No conversations"),
    );
  }

  /** Fetches the agent's latest tasks and remembers them. An agent without ListTasks gives none. */
  async #listed(contextId?: string): Promise<Task[]> {
    const { agent, conversation } = this.#workspace;
    const listed = await agent.listTasks({ contextId, limit: 100 }).then(undefined, (error) => {
      if (error instanceof A2ashError && error.code === "agent") return [];
      throw error;
    });
    const tasks = listed.filter((task) => !contextId || task.contextId === contextId);
    for (const task of tasks.toReversed()) conversation.note(task);
    return tasks;
  }
}
