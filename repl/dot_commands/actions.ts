/** The implementations of the dot-commands in table.ts. */
import type { Test } from "../../conformance/loader/types.ts";
import { Agent } from "../../lib/client/agent.ts";
import { stderr, stdout } from "../../lib/terminal/channels.ts";
import { BINDING_NAMES, bindingOf, describeEndpoint } from "../../lib/protocol/endpoint.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { phaseOf } from "../../lib/protocol/states.ts";
import type { Task } from "../../lib/protocol/types.ts";
import { saveFile } from "../../lib/store/output_file.ts";
import { readText } from "../../lib/store/read.ts";
import { cardView } from "../../lib/view/card.ts";
import { findingView } from "../../lib/view/problem.ts";
import { table } from "../../lib/view/table.ts";
import { taskTable } from "../../lib/view/tasks.ts";
import { clip, count, oneLine, paint, plain, shellWord } from "../../lib/view/text.ts";
import { exchangeView, trafficTable } from "../../lib/view/traffic/log_lines.ts";
import { agentLine } from "../display/summary_lines.ts";
import { agentAt, findExchange } from "../../lib/client/session/resend.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { BadArguments, type CommandContext } from "./parse.ts";
import { curlCommand } from "./curl.ts";

/** Shows the card, and what the checks found in it. */
export function card(_: string[], { workspace: { agent } }: CommandContext): void {
  stdout.line(cardView(agent.card));
  for (const finding of agent.findings) stderr.line(findingView(finding));
}

/**
 * Switches to the agent with this name, or in this variable. With no name, reconnects to the
 * current agent.
 */
export async function connect(
  [name]: string[],
  { workspace, shell, signal }: CommandContext,
): Promise<void> {
  const { scope } = shell.evaluator.variables;
  const held = Object.hasOwn(scope, name) && scope[name];
  workspace.session.warned.clear();
  const agent = held instanceof Agent
    ? held
    : await (name ? workspace.connect(name) : workspace.reconnect());
  signal.throwIfAborted();
  workspace.agent = agent;
  stderr.line(agentLine(agent, agent.endpoint.url));
}

/** Lists the agent's interfaces, or switches to one. */
export function transport([name]: string[], { workspace }: CommandContext): void {
  const { agent } = workspace;
  if (name === undefined) {
    const current = describeEndpoint(agent.endpoint);
    return stdout.line(table(agent.endpoints.map((each) => {
      const mark = describeEndpoint(each) === current ? "*" : " ";
      return [`${mark} ${each.binding}`, describeEndpoint(each), oneLine(each.url)];
    })));
  }
  const binding = bindingOf(name);
  if (!binding) {
    throw new A2ashError("usage", `Unknown binding "${name}"`, {
      hint: `write one of ${BINDING_NAMES.join(", ")}`,
    });
  }
  workspace.agent = agent.using({ transport: binding });
  stderr.line(agentLine(workspace.agent, workspace.agent.endpoint.url));
}

/**
 * Lists the tasks seen in this session (in chat, in this conversation). With `all`, asks the agent
 * for all its tasks.
 */
export async function tasks(
  [which]: string[],
  { workspace, inChat }: CommandContext,
): Promise<void> {
  if (which !== undefined && which !== "all") throw new BadArguments();
  const { agent, conversation } = workspace;
  const { contextId } = conversation;
  const here = (task: Task): boolean => !inChat || task.contextId === contextId;
  const found = which ? await agent.listTasks() : await refreshed(workspace, here);
  for (const task of found.toReversed()) conversation.note(task);
  stdout.line(
    found.length > 0 ? taskTable(found, { width: stdout.width }) : paint("dim", "No tasks"),
  );
}

/** The tasks that have been seen, latest first. Those that had not ended are fetched again. */
function refreshed(
  { agent, conversation }: Workspace,
  wanted: (task: Task) => boolean,
): Promise<Task[]> {
  return Promise.all(
    [...conversation.tasks.values()].filter(wanted).reverse().map((task) =>
      phaseOf(task.status.state) === "ended"
        ? task
        : agent.call("get_task", { id: task.id }).catch((error) => {
          if (error instanceof A2ashError && error.code === "agent") return task;
          throw error;
        })
    ),
  );
}

/** Shows the traffic log or one exchange, or saves the log. */
export async function traffic(args: string[], { workspace }: CommandContext): Promise<void> {
  const { log, settings } = workspace.session;
  const [subject, form] = /^-*curl$/.test(args[0]) ? ["last", ...args] : args;
  if (subject === undefined) return stdout.line(trafficTable(log, { width: stdout.width }));
  if (/\.(html?|har)$/i.test(subject) && (form ?? "--force") === "--force") {
    const { saveTraffic }: typeof import("../../lib/commands/runtime/traffic_flags.ts") =
      await import(
        import.meta.resolve("../../lib/commands/runtime/traffic_flags.ts")
      );
    if (!form) await refuseExisting(subject);
    saveTraffic(log, subject);
    return stderr.line(`Saved ${count(log.exchanges.length, "exchange")} to ${plain(subject)}`);
  }
  if (!/^(\d+|last)$/.test(subject) || !/^-*curl$/.test(form ?? "curl")) {
    throw new BadArguments();
  }
  const exchange = findExchange(log, subject === "last" ? undefined : Number(subject));
  const owner = agentAt(workspace.agents, exchange.request.url);
  stdout.line(form ? curlCommand(exchange, owner, settings) : exchangeView(exchange));
}

/** Writes the conversation as a scenario. */
export async function save([given, force]: string[], { workspace }: CommandContext): Promise<void> {
  if (force && force !== "--force") throw new BadArguments();
  if (/(^|\/)\.*$/.test(given)) {
    throw new A2ashError("usage", `Cannot write "${given}": it names a folder, not a file`);
  }
  const path = /\.ya?ml$/i.test(given) ? given : `${given}.yaml`;
  const { scenarioOf }: typeof import("../../conformance/to_scenario.ts") = await import(
    import.meta.resolve("../../conformance/to_scenario.ts")
  );
  const { turns, leftOut } = workspace.conversation;
  const { text, steps } = scenarioOf(turns, workspace.session.secrets);
  if (!force) await refuseExisting(path);
  saveFile(path, text);
  const replay = paint("dim", plain(`· replay it with .test ${shellWord(path)}`));
  stderr.line(`Saved ${count(steps, "step")} to ${plain(path)} ${replay}`);
  if (leftOut.length === 0) return;
  stderr.line(
    `${paint("yellow", "warning:")} it leaves out ${count(leftOut.length, "message")} ` +
      "(refused, stopped, or not sent through the helpers)\n" +
      paint("dim", `    see: .traffic ${clip(leftOut.join(", "), 60)}`),
  );
}

async function refuseExisting(path: string): Promise<void> {
  if (!await Deno.lstat(path).catch(() => false)) return;
  throw new A2ashError("usage", `Cannot write "${path}": it exists already`, {
    hint: "choose another name, or add --force to replace it",
  });
}

/** Runs scenario files. */
export function test(args: string[], context: CommandContext): Promise<void> {
  const files = args.flatMap((arg) => arg.startsWith("--trials=") ? arg.split("=") : arg);
  const at = files.indexOf("--trials");
  const trials = at < 0 ? undefined : Number(files.splice(at, 2)[1]);
  if (files.length === 0 || Number.isNaN(trials)) throw new BadArguments();
  return runTests(context, files, { trials });
}

/** Runs the built-in suite, or the tests that match. */
export function conformance(filter: string[], context: CommandContext): Promise<void> {
  return runTests(context, undefined, filter.length > 0 ? { filter } : {});
}

async function builtInTests(): Promise<Test[]> {
  const { loadSuite }: typeof import("../../conformance/suites/mod.ts") = await import(
    import.meta.resolve("../../conformance/suites/mod.ts")
  );
  return loadSuite();
}

async function runTests(
  { workspace, signal, interactive }: CommandContext,
  files: string[] | undefined,
  chosen: { filter?: string[]; trials?: number },
): Promise<void> {
  const { loadAndPrint, runAndPrint }: typeof import("../../conformance/commands/print_run.ts") =
    await import(import.meta.resolve("../../conformance/commands/print_run.ts"));
  const { webhookUrl, webhookBind } = workspace.options;
  const { tests, leftOut } = files ? await loadAndPrint(files) : { tests: await builtInTests() };
  const options = { ...chosen, signal, webhookUrl, webhookBind, leftOut };
  const { verdict } = await workspace.outsideConversation((agent) =>
    runAndPrint(agent, files ? "scenarios" : "conformance", tests, options)
  );
  if (verdict !== "passed" && !interactive) throw new A2ashError("agent", "The tests did not pass");
}

/** Runs a script in the REPL's scope. */
export async function load([path]: string[], { shell }: CommandContext): Promise<void> {
  await shell.run({ path, text: await readText(path) });
}
