import type { Chat } from "./dot_commands/chat.ts";
import { type CommandContext, type Commands, runCommand } from "./dot_commands/parse.ts";
import { DOT_COMMANDS } from "./dot_commands/table.ts";
import { InputBuffer } from "./language/inputs.ts";
import type { Interrupts } from "./language/interrupts.ts";
import type { Shell } from "./shell.ts";
import type { Workspace } from "./workspace/workspace.ts";

/** How `a2ash chat` begins. */
export interface ChatOptions {
  contextId?: string;
}

/** Runs each input, typed or piped, as code, as a command or as a chat message. */
export class Dispatcher implements CommandContext {
  readonly shell: Shell;
  readonly workspace: Workspace;
  /** Whether a person is typing. */
  readonly interactive: boolean;
  readonly buffer: InputBuffer;
  /** The chat, while in chat mode. */
  chat?: Chat;
  /** Whether the user has asked to leave. */
  exited = false;
  readonly #interrupts?: Interrupts;
  #chatOnly = false;

  /** `interrupts` is given only when a person is typing at a terminal. */
  constructor(shell: Shell, interrupts?: Interrupts) {
    this.shell = shell;
    this.workspace = shell.workspace;
    this.interactive = interrupts !== undefined;
    this.#interrupts = interrupts;
    const isWhole = (line: string): boolean =>
      !!this.chat || Object.hasOwn(DOT_COMMANDS, line.split(/\s/, 1)[0]);
    this.buffer = new InputBuffer(isWhole, { eager: !this.interactive });
  }

  /** Aborts when the input that is running is stopped. */
  get signal(): AbortSignal {
    return this.#interrupts?.signal ?? this.workspace.session.signal;
  }

  /** Whether lines are sent as messages, and not run as code. */
  get inChat(): boolean {
    return this.chat !== undefined;
  }

  /** The slash commands in chat mode, and otherwise the dot-commands. */
  get commands(): Commands {
    return this.chat?.commands ?? DOT_COMMANDS;
  }

  /** Runs one whole input, and returns its value. */
  async run(input: string): Promise<unknown> {
    const { chat, shell } = this;
    shell.source = undefined;
    if (chat && this.interactive) input = input.replace(/^\.(exit|help)$/, "/$1");
    // In chat, a line such as `/etc/hosts is missing` is a message.
    if ((chat ? /^\/[a-z]+(\s|$)/i : /^\s*\.[a-z]/i).test(input)) {
      // `/approve` and `/deny` give a result, whose state may set the exit status.
      const value = await runCommand(input, this.commands, this);
      return chat ? value : undefined;
    }
    if (chat) return await chat.say(input.replace(/^\/\//, "/"));
    const firstLine = this.interactive ? undefined : this.buffer.firstLine;
    return await shell.run({ text: input, firstLine });
  }

  /**
   * Switches to chat mode. `a2ash chat` passes `options`, and then leaving the chat ends the
   * program.
   */
  async enterChat(options?: ChatOptions): Promise<void> {
    const { Chat }: typeof import("./dot_commands/chat.ts") = await import(
      import.meta.resolve("./dot_commands/chat.ts")
    );
    this.#chatOnly = options !== undefined;
    this.chat = new Chat(this.workspace);
    if (options?.contextId) await this.chat.resume(options.contextId);
  }

  /** Returns from the chat to the REPL. If there is no REPL to return to, the program ends. */
  leave(): void {
    this.exited = !this.chat || this.#chatOnly;
    this.chat = undefined;
  }
}
