/** a2ash on a real pseudo-terminal, from libc, with a terminal emulator at the other end. */
import { fileURLToPath } from "node:url";
import xterm from "npm:@xterm/headless@6.0.0";

const CLI = fileURLToPath(import.meta.resolve("../../cli.ts"));
const O_RDWR = 2;
const O_NOCTTY = Deno.build.os === "darwin" ? 0x20000 : 0x100;
/** How long to wait for output before a test fails with the screen. */
const PATIENCE = 60_000;

const { symbols: libc } = Deno.dlopen(Deno.build.os === "darwin" ? "libc.dylib" : "libc.so.6", {
  posix_openpt: { parameters: ["i32"], result: "i32" },
  grantpt: { parameters: ["i32"], result: "i32" },
  unlockpt: { parameters: ["i32"], result: "i32" },
  ptsname: { parameters: ["i32"], result: "pointer" },
  read: { parameters: ["i32", "buffer", "usize"], result: "isize", nonblocking: true },
  write: { parameters: ["i32", "buffer", "usize"], result: "isize" },
  close: { parameters: ["i32"], result: "i32" },
});

/** A temporary folder that serves a2ash as its working folder and its home. */
export class Home implements Disposable {
  readonly path = Deno.realPathSync(Deno.makeTempDirSync());

  /** Options for running a2ash here. */
  command(env: Record<string, string> = {}) {
    const settings = { XDG_CONFIG_HOME: this.path, XDG_STATE_HOME: this.path, NO_COLOR: "" };
    return { cwd: this.path, env: { ...settings, TERM: "xterm-256color", ...env } };
  }

  /** Runs a2ash with pipes in place of a terminal. */
  async run(args: string[], input = "", env: Record<string, string> = {}) {
    const child = new Deno.Command(Deno.execPath(), {
      ...this.command(env),
      args: ["run", "-A", CLI, ...args],
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    await new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const { code, stdout, stderr } = await child.output();
    const decoder = new TextDecoder();
    return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
  }

  read(name: string) {
    return Deno.readTextFileSync(`${this.path}/${name}`);
  }

  write(name: string, text: string) {
    Deno.writeTextFileSync(`${this.path}/${name}`, text);
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.path, { recursive: true });
  }
}

export class Terminal implements AsyncDisposable {
  /** Everything that a2ash wrote, with its escape sequences. */
  raw = "";
  readonly status: Promise<Deno.CommandStatus>;
  readonly #master = libc.posix_openpt(O_RDWR | O_NOCTTY);
  readonly #child: Deno.ChildProcess;
  readonly #emulator: InstanceType<typeof xterm.Terminal>;
  readonly #reading: Promise<void>;
  readonly #waiters = new Set<() => void>();

  constructor(
    home: Home,
    args: string[],
    { columns = 80, env = {}, command = [Deno.execPath(), "run", "-A", CLI] } = {},
  ) {
    libc.grantpt(this.#master);
    libc.unlockpt(this.#master);
    const device = Deno.UnsafePointerView.getCString(libc.ptsname(this.#master)!);
    const script = `exec <${device} >${device} 2>&1; stty cols ${columns} rows 40; exec "$@"`;
    this.#emulator = new xterm.Terminal({ cols: columns, rows: 40, allowProposedApi: true });
    this.#child = new Deno.Command("sh", {
      ...home.command(env),
      args: ["-c", script, "sh", ...command, ...args],
      detached: true,
    }).spawn();
    this.#child.ref();
    this.status = this.#child.status;
    this.#reading = this.#read();
  }

  /** The rows that a person would see, scrolled-away ones too, with no blanks at their ends. */
  get screen() {
    const { active } = this.#emulator.buffer;
    const row = (_: unknown, y: number) => active.getLine(y)!.translateToString().trimEnd();
    return Array.from({ length: active.length }, row).join("\n").trimEnd();
  }

  get cursorColumn() {
    return this.#emulator.buffer.active.cursorX;
  }

  type(keys: string) {
    const bytes = new TextEncoder().encode(keys);
    libc.write(this.#master, bytes, BigInt(bytes.length));
  }

  paste(text: string) {
    this.type(`\x1b[200~${text.replaceAll("\n", "\r")}\x1b[201~`);
  }

  /** Waits until the screen matches, and gives what matched. */
  async shows(pattern: RegExp, from = 0): Promise<RegExpMatchArray> {
    const { promise, resolve, reject } = Promise.withResolvers<RegExpMatchArray>();
    const timer = setTimeout(
      () => reject(new Error(`No ${pattern} in:\n${this.screen}`)),
      PATIENCE,
    );
    const check = () => {
      const match = this.screen.slice(from).match(pattern);
      if (match) resolve(match);
    };
    this.#waiters.add(check);
    check();
    return await promise.finally(() => (clearTimeout(timer), this.#waiters.delete(check)));
  }

  /** Types keys at an empty prompt, then Enter, and gives the rows up to the next prompt. */
  async enter(keys: string) {
    const prompt = await this.shows(/^\S*(?: \S+)?>$(?![^])/m);
    this.type(`${keys}\r`);
    const [, output] = await this.shows(/^.*\n((?:.*\n)*)\S*(?: \S+)?>$/, prompt.index);
    return output.trimEnd();
  }

  async #read() {
    const buffer = new Uint8Array(65536);
    const decoder = new TextDecoder();
    for (let size; (size = await libc.read(this.#master, buffer, 65536n)) > 0;) {
      const text = decoder.decode(buffer.subarray(0, Number(size)), { stream: true });
      this.raw += text;
      await new Promise<void>((resolve) => this.#emulator.write(text, resolve));
      this.#waiters.forEach((check) => check());
    }
  }

  async [Symbol.asyncDispose]() {
    try {
      this.#child.kill("SIGKILL");
    } catch {
      // It has ended already.
    }
    await Promise.all([this.status, this.#reading]);
    libc.close(this.#master);
    this.#emulator.dispose();
  }
}
