import type { Agent } from "../../client/agent.ts";
import type { ConnectOptions } from "../../client/options.ts";
import { ALL_ABILITIES } from "../../client/session/context.ts";
import { Session } from "../../client/session/session.ts";
import { faultOf, type Finding } from "../../protocol/exchange.ts";
import { findingView } from "../../view/problem.ts";
import { oneLine, paint, plain, shellWord } from "../../view/text.ts";
import type { Command, CommandLine, Declaration, Status } from "../../args/command.ts";
import { fail } from "../../terminal/exit.ts";
import type { OutputFormat } from "../../terminal/print_data.ts";
import { keyOf, type Params, takesValue, type Values } from "../../args/params.ts";
import {
  type LoadedSettings,
  loadSettings,
  settingsFor,
  unaddressedNote,
} from "../../settings/load.ts";
import {
  type SettingName,
  type Settings,
  SHARED_FLAGS,
  SLIM_FLAGS,
} from "../../args/shared_flags.ts";
import { type Resolved, resolveTarget } from "../../settings/resolve_agent.ts";
import { stderr, stdout } from "../../terminal/channels.ts";

/** How long a command has to tidy up after a signal. */
const GRACE = 5000;
/** The flags that a later command needs in order to reach the same agent; none is a credential. */
const ROUTE_FLAGS: SettingName[] = [
  "endpoint",
  "transport",
  "a2aVersion",
  "mapOrigin",
  "tenant",
  "extension",
  "trustHost",
  "caCert",
  "insecure",
  "awsSigv4",
  ...Object.keys(SLIM_FLAGS).filter((name) => name !== "slimSecret") as SettingName[],
  "agentsDir",
  "config",
];

/** The session of one run of a command, with its settings. It prints warnings as they arise. */
export class CommandSession extends Session {
  readonly settings: Settings;
  readonly sources: LoadedSettings["sources"];
  readonly written: LoadedSettings["written"];
  /** Fires when a signal, such as that of Ctrl-C, stops the command. */
  readonly signal: AbortSignal;
  /** Whether findings are printed as they are made. A command that reports them itself clears it. */
  warnings = true;
  /** Whether the call that is running belongs to a front end that shows its findings itself. */
  isShownElsewhere: () => boolean = () => false;
  /** The faults that have been shown. Clearing it lets them show again. */
  readonly warned: Set<string> = new Set();
  /** Whether it is a server, for which a signal is the usual way to end. */
  isServing = false;
  readonly #loaded: LoadedSettings;

  constructor(loaded: LoadedSettings, signal: AbortSignal) {
    super({ abilities: ALL_ABILITIES });
    this.#loaded = loaded;
    this.settings = settingsFor(loaded, loaded.settings.agentCard);
    this.sources = loaded.sources;
    this.written = loaded.written;
    this.signal = signal;
    signal.addEventListener("abort", () => this.abort(signal.reason));
    this.log.on((notice) => notice.type === "finding" && this.warn([notice.finding]));
  }

  /** What `-o` asks for. */
  get format(): OutputFormat {
    return this.settings.output ?? "text";
  }

  /** Waits for the signal that stops a server. The command then ends well, with status 0. */
  async untilStopped(): Promise<void> {
    this.isServing = true;
    if (!this.signal.aborted) {
      await new Promise((stop) => this.signal.addEventListener("abort", stop));
    }
  }

  /** Resolves an agent's name, by default that of `-a`, into what `connect` and `locate` take. */
  async resolve(name: string | undefined = this.settings.agentCard): Promise<Resolved> {
    const settings = settingsFor(this.#loaded, name);
    const { target, options, note } = await resolveTarget(name, settings, this, this.sources);
    this.note(note);
    this.note(unaddressedNote(this.#loaded));
    return { target, options: { ...options, signal: this.signal } };
  }

  /** Connects to an agent, by default that of `-a`, until the command ends. */
  async connect(name?: string, overrides?: ConnectOptions): Promise<Agent> {
    const { target, options } = await this.resolve(name);
    const agent = await this.open(target, { ...options, ...overrides });
    this.signal.throwIfAborted();
    this.warn(agent.findings);
    if (this.warnings && agent.endpoint.version === "0.3") {
      this.note("speaking A2A 0.3; answers are shown in their 1.0 form");
    }
    return agent;
  }

  /** Prints a note for the user, if there is one. */
  override note(text: string | undefined): void {
    if (text) stderr.line(paint("dim", oneLine(`note: ${text}`)));
  }

  /** Prints each fault that has not been shown yet. */
  warn(findings: Finding[]): void {
    if (!this.warnings || this.isShownElsewhere()) return;
    for (const finding of findings) {
      if (this.warned.has(faultOf(finding)) || this.warned.has(finding.message)) continue;
      this.warned.add(faultOf(finding)).add(finding.message);
      stderr.line(findingView(finding));
    }
  }

  /** A command to paste, with the flags that name this session's agent. */
  commandLine(...words: string[]): string {
    const flags = (["agentCard", ...ROUTE_FLAGS] as const)
      .filter((name) => this.sources[name]?.startsWith("--"))
      .flatMap((name) =>
        this.written[name]!.flatMap((text) => {
          const flag = name === "agentCard" ? "-a" : `--${keyOf(name)}`;
          return takesValue(SHARED_FLAGS[name]) ? [flag, this.secrets.maskUrl(text)] : [flag];
        })
      );
    return plain(["a2ash", ...words, ...flags].map(shellWord).join(" "));
  }
}

/** A command whose work needs a session. */
export interface SessionCommand<P extends Params> extends Declaration<P> {
  /**
   * Whether it runs the user's code. Unless there is traffic to save, signals then keep their
   * default effect, since a handler could not run during an endless loop.
   */
  runsCode?: boolean;
  /** Whether it has something to undo at the agent, even after SIGTERM. */
  tidies?: boolean;
  /** Does the work. An error that it throws is printed, and decides the exit status. */
  run(session: CommandSession, values: Values<P>, line: CommandLine): Promise<Status>;
}

/** Declares a command that runs in a session. */
export function sessionCommand<P extends Params>(command: SessionCommand<P>): Command {
  return { ...command, run: (values: Values<P>, line) => runInSession(command, values, line) };
}

async function runInSession<P extends Params>(
  { run, runsCode, tidies }: SessionCommand<P>,
  values: Values<P>,
  line: CommandLine,
): Promise<number> {
  const interrupt = new AbortController();
  const session = new CommandSession(await loadSettings(line), interrupt.signal);
  stdout.secrets = session.secrets.forAnswers;
  stderr.secrets = session.secrets;
  const { debug, har, trace, insecure } = session.settings;
  let stopped: number | undefined;
  const stopOn = (signal: Deno.Signal, status: number): void =>
    Deno.addSignalListener(signal, () => {
      if (stopped || runsCode) Deno.exit(status);
      stopped = status;
      interrupt.abort();
      setTimeout(() => Deno.exit(status), GRACE);
    });
  // The traffic is saved on the way out, which a signal's default effect would skip.
  const saves = har || trace;
  if (!runsCode || saves) stopOn("SIGINT", 130);
  // Otherwise SIGTERM must end even a process that is blocked, as on a pipe that nobody reads.
  if (saves || (tidies && !runsCode)) stopOn("SIGTERM", 143);
  if (saves && runsCode) new Worker(import.meta.resolve("./kill_if_stuck.ts"), { type: "module" });

  try {
    // The traffic is saved after the session has ended, so that it includes the cleaning up.
    using recording = new DisposableStack();
    await using _ = session;
    if (insecure) {
      stderr.line(`${paint("yellow", "warning:")} --insecure: TLS certificates are not verified`);
    }
    if (debug || saves) {
      const { record }: typeof import("./traffic_flags.ts") = await import(
        import.meta.resolve("./traffic_flags.ts")
      );
      recording.use(await record(session.log, session.settings));
    }
    Deno.exitCode = await run(session, values, line) ?? 0;
  } catch (error) {
    if (!stopped) Deno.exitCode = await fail(error, session.format);
  }
  // Cleaning up may have failed, and raised the status.
  return stopped && !session.isServing ? stopped : Deno.exitCode;
}
