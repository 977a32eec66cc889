import type { Chat } from "./dot_commands/chat.ts";
import { type Commands, runCommand } from "./dot_commands/parse.ts";
import { DOT_COMMANDS } from "./dot_commands/table.ts";
import { InputBuffer } from "./language/inputs.ts";
import type { Interrupts } from "./language/interrupts.ts";
import type { Shell } from "./shell.ts";
import type { Workspace } from "./workspace/workspace.ts";

/** How `a2ash chat` begins. */
export interface ChatOptions {
  contextId?: string;
}

/** Hands each input to code, a command or the chat, whether it was typed or piped. */
export class Dispatcher {
  readonly shell: Shell;
  readonly workspace: Workspace;
  /** Whether a person is typing. */
  readonly interactive: boolean;
  readonly buffer: InputBuffer;
  /** The chat, while lines are messages. */
  chat?: Chat;
  /** Whether the user has asked to leave. */
  exited = false;
  readonly #interrupts?: Interrupts;
  #chatOnly = false;

  /** A person is typing if there are `interrupts`. */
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

  /** The commands of the present mode. */
  get commands(): Commands {
    return this.chat?.commands ?? DOT_COMMANDS;
  }

  /** Runs one whole input, and gives its value. */
  async run(input: string): Promise<unknown> {
    const { chat, shell } = this;
    shell.source = undefined;
    if (chat && this.interactive) input = input.replace(/^\.(exit|help)$/, "/$1");
    // In chat, a line such as `/etc/hosts is missing` is a message.
    if ((chat ? /^\/[a-z]+(\s|$)/i : /^\s*\.[a-z]/i).test(input)) {
      return void await runCommand(input, this.commands, this);
    }
    if (chat) return await chat.say(input.replace(/^\/\//, "/"));
    const firstLine = this.interactive ? undefined : this.buffer.firstLine;
    return await shell.run({ text: input, firstLine });
  }

  /** Makes lines messages. With `options`, there is no REPL to go back to. */
  async enterChat(options?: ChatOptions): Promise<void> {
    const { Chat }: typeof import("./dot_commands/chat.ts") = await import(
      import.meta.resolve("./dot_commands/chat.ts")
    );
    this.#chatOnly = options !== undefined;
    this.chat = new Chat(this.workspace);
    if (options?.contextId) await this.chat.resume(options.contextId);
  }

  /** Goes from the chat back to the REPL, or else ends. */
  leave(): void {
    this.exited = !this.chat || this.#chatOnly;
    this.chat = undefined;
  }
}
