import { MASKS } from "../auth/secrets.ts";
import type { Agent } from "../client/agent.ts";
import { connect } from "../client/connect.ts";
import type { ConnectOptions } from "../client/options.ts";
import { createTrafficLog } from "../client/site.ts";
import { faultOf, type Finding } from "../protocol/exchange.ts";
import { findingView } from "../view/problem.ts";
import { paint, plain, shellWord } from "../view/text.ts";
import type { TrafficLog } from "../wire/traffic.ts";
import type { Command, CommandLine, Declaration, Status } from "./command.ts";
import { fail, onSignal } from "./exit.ts";
import type { OutputFormat } from "./output.ts";
import { keyOf, type Params, type Values } from "./params.ts";
import { type LoadedSettings, loadSettings, settingsFor } from "./settings.ts";
import type { SettingName, Settings } from "./shared_flags.ts";
import { type Resolved, resolveTarget } from "./target.ts";
import { stderr } from "./terminal.ts";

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
  "agentsDir",
  "config",
];

/** What one run of a command has: its settings, its traffic log, and what it must close. */
export class Session {
  readonly settings: Settings;
  readonly sources: LoadedSettings["sources"];
  readonly written: LoadedSettings["written"];
  /** The log that all of the session's agents share. */
  readonly log: TrafficLog = createTrafficLog();
  /** Closed, last first, when the command ends. */
  readonly cleanup: AsyncDisposableStack = new AsyncDisposableStack();
  /** Fires on Ctrl-C and on SIGTERM. */
  readonly signal: AbortSignal;
  /** Whether findings are printed as they are made. A command that reports them itself clears it. */
  warnings = true;
  /** The faults that have been shown. Clearing it lets them show again. */
  readonly warned: Set<string> = new Set();
  readonly #loaded: LoadedSettings;

  constructor(loaded: LoadedSettings, signal: AbortSignal) {
    this.#loaded = loaded;
    this.settings = settingsFor(loaded, loaded.settings.agentCard);
    this.sources = loaded.sources;
    this.written = loaded.written;
    this.signal = signal;
    this.log.on((notice) => notice.type === "finding" && this.warn([notice.finding]));
  }

  /** What `-o` asks for. */
  get format(): OutputFormat {
    return this.settings.output ?? "text";
  }

  /** Resolves an agent's name, by default that of `-a`, into what `connect` and `locate` take. */
  async resolve(name: string | undefined = this.settings.agentCard): Promise<Resolved> {
    const settings = settingsFor(this.#loaded, name);
    const { target, options } = await resolveTarget(name, settings, this.cleanup, this.sources);
    return { target, options: { ...options, log: this.log, signal: this.signal } };
  }

  /** Connects to an agent, by default that of `-a`, until the command ends. */
  async connect(name?: string, overrides?: ConnectOptions): Promise<Agent> {
    const { target, options } = await this.resolve(name);
    const agent = this.cleanup.use(await connect(target, { ...options, ...overrides }));
    this.signal.addEventListener("abort", () => agent.abort(this.signal.reason));
    this.signal.throwIfAborted();
    this.warn(agent.findings);
    if (this.warnings && agent.endpoint.version === "0.3") {
      stderr.line(paint("dim", "note: speaking A2A 0.3; answers are shown in their 1.0 form"));
    }
    return agent;
  }

  /** Prints each fault that has not been shown yet. */
  warn(findings: Finding[]): void {
    for (const finding of this.warnings ? findings : []) {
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
          return name === "insecure" ? [flag] : [flag, MASKS.url(text)];
        })
      );
    return plain(["a2ash", ...words, ...flags].map(shellWord).join(" "));
  }
}

/** A command whose work needs a session. */
export interface SessionCommand<P extends Params> extends Declaration<P> {
  run(session: Session, values: Values<P>, line: CommandLine): Promise<Status>;
}

/** Declares a command that runs in a session. */
export function sessionCommand<P extends Params>(command: SessionCommand<P>): Command {
  const run = (values: Values<P>, line: CommandLine): Promise<number> =>
    runSession(line, (session) => command.run(session, values, line));
  return { ...command, run };
}

/** Options for {@linkcode runSession}. */
export interface SessionOptions {
  /**
   * Whether the body runs the user's code. Signals then keep their default effect, since a handler
   * could not run during an endless loop.
   */
  runsCode?: boolean;
}

/**
 * Runs the body of a command and gives the exit status: the number that it returns, or the one for
 * the error that it throws, which is printed.
 */
export async function runSession(
  line: CommandLine,
  body: (session: Session) => Promise<Status>,
  { runsCode }: SessionOptions = {},
): Promise<number> {
  const interrupt = new AbortController();
  let stopped: number | undefined;
  function stop(status: number): void {
    if (stopped || runsCode) Deno.exit(status);
    stopped = status;
    interrupt.abort();
    setTimeout(() => Deno.exit(status), GRACE);
  }
  if (!runsCode) onSignal(stop);

  let session: Session | undefined;
  try {
    session = new Session(await loadSettings(line), interrupt.signal);
    await using cleanup = session.cleanup;
    const { debug, har, trace, insecure } = session.settings;
    if (insecure) {
      stderr.line(`${paint("yellow", "warning:")} --insecure: TLS certificates are not verified`);
    }
    // The traffic is saved on the way out, which the default effect would skip.
    if (runsCode && (har || trace)) onSignal(stop);
    if (debug || har || trace) {
      const { record }: typeof import("./recording.ts") = await import(
        import.meta.resolve("./recording.ts")
      );
      cleanup.use(await record(session.log, session.settings));
    }
    Deno.exitCode = await body(session) ?? 0;
  } catch (error) {
    if (!session) throw error;
    if (!stopped) Deno.exitCode = await fail(error, session.format);
  }
  // Cleaning up may have failed, and raised the status.
  return stopped ?? Deno.exitCode;
}
