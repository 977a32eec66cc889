/** All printing goes through here, so that credentials are masked and pipes get no colour. */
import { Secrets } from "../protocol/secrets.ts";
import { formatDuration } from "../protocol/units.ts";
import { clip, oneLine, paint, plain, unpainted } from "../view/text.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const encoder = new TextEncoder();

/**
 * Something at the foot of the terminal, such as a prompt, that is hidden while output is printed.
 */
export interface Overlay {
  hide(): void;
  show(): void;
}

const overlays = new Set<Overlay>();
/** Whether the answer has left the terminal's cursor in the middle of a line. */
let midLine = false;

/** Standard output or standard error. */
class Channel {
  /** Whether a person is looking at it. */
  readonly isTerminal: boolean;
  /**
   * Called when its reader has gone, as with `| head`. By default the output is dropped and the
   * command goes on, so that it still writes its files and exits with its own status.
   */
  onGone: () => void = () => {};
  /** What is masked: the secrets of the session that the command runs in. */
  secrets: Secrets = new Secrets();
  readonly #file: Pick<typeof Deno.stdout, "writeSync">;

  constructor(file: typeof Deno.stdout) {
    this.#file = file;
    this.isTerminal = file.isTerminal();
  }

  /** Whether it shows colour. */
  get colour(): boolean {
    return this.isTerminal && !Deno.noColor;
  }

  /** Its width in columns. */
  get width(): number {
    return this.isTerminal ? Deno.consoleSize().columns || 80 : Infinity;
  }

  /** Prints a view on lines of its own. Any agent's text in it must have been made `plain`. */
  line(view = ""): void {
    const fresh = this.isTerminal && midLine ? "\n" : "";
    this.#aboveOverlays(
      `${fresh}${this.secrets.maskMessage(this.colour ? view : unpainted(view))}\n`,
    );
  }

  /**
   * Prints an agent's own text: unchanged to a pipe, and with control characters escaped on a
   * terminal.
   */
  text(text: string): void {
    if (text !== "") this.#aboveOverlays(this.isTerminal ? plain(text) : text);
  }

  /** Writes text with its credentials masked, and no other change. */
  write(text: string): void {
    this.reveal(this.secrets.mask(text));
  }

  /** Writes text without masking credentials. */
  reveal(text: string): void {
    const bytes = encoder.encode(text);
    try {
      for (let sent = 0; sent < bytes.length;) sent += this.#file.writeSync(bytes.subarray(sent));
    } catch (error) {
      if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
      this.onGone();
    }
  }

  #aboveOverlays(text: string): void {
    if (!this.isTerminal) return this.write(text);
    for (const overlay of overlays) overlay.hide();
    this.write(text);
    midLine = !text.endsWith("\n");
    redrawOverlays();
  }
}

/** For the answer, and nothing else. */
export const stdout: Channel = new Channel(Deno.stdout);
/** For state, ids, progress, warnings and errors. */
export const stderr: Channel = new Channel(Deno.stderr);

/** Lets a closed pipe end the process with status 0. For output that may never end by itself. */
export function exitOnClosedPipe(): void {
  stdout.onGone = () => Deno.exit();
}

/** Keeps an overlay below all output until it is disposed of. */
export function keepBelow(overlay: Overlay): Disposable {
  overlays.add(overlay);
  return { [Symbol.dispose]: () => void overlays.delete(overlay) };
}

/**
 * Draws the overlays again. Deno clears the cursor's line whenever it loads a module, so call this
 * after background work that may have loaded one.
 */
export function redrawOverlays(): void {
  if (!midLine) { for (const overlay of overlays) overlay.show(); }
}

/** Shows a spinner, a label and the time elapsed while a wait lasts, on a terminal only. */
export function spinner(label: () => string): Disposable {
  if (!stderr.isTerminal) return { [Symbol.dispose]() {} };
  const started = performance.now();
  let [frame, shown] = [0, false];
  const overlay = {
    hide(): void {
      if (shown) stderr.write("\r\x1b[K");
      shown = false;
    },
    // The next tick draws the spinner again. Drawing it after every write would flicker.
    show(): void {},
  };
  const timer = setInterval(() => {
    if (midLine || ++frame < 2) return;
    const elapsed = formatDuration(Math.round((performance.now() - started) / 100) * 100);
    const text = clip(
      `${SPINNER[frame % 10]} ${elapsed} ${oneLine(stderr.secrets.maskMessage(label()))}`,
      stderr.width - 1,
    );
    stderr.write(`\r${stderr.colour ? paint("dim", text) : text}\x1b[K`);
    shown = true;
  }, 100);
  overlays.add(overlay);
  return {
    [Symbol.dispose](): void {
      clearInterval(timer);
      overlay.hide();
      overlays.delete(overlay);
    },
  };
}
