import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { A2ashError } from "../../lib/protocol/error.ts";
import { LargeInteger } from "../../lib/protocol/large_integer.ts";
import type { Interrupts } from "./interrupts.ts";
import { loadParser } from "./parser.ts";
import { type Kind, Variables } from "./variables.ts";

/** The text between the URL and the line number, in a stack frame of evaluated code. */
export const EVALUATED = ", <anonymous>:";

/** Code, and the file that it came from, if any. */
export interface Source {
  text: string;
  path?: string;
  /** The line of standard input on which the code begins, if it was piped in. */
  firstLine?: number;
}

/**
 * The value of the last expression. It is wrapped in an object because an async function would
 * otherwise await a promise or a stream before the caller could show it live.
 */
export type FinalValue = { value: unknown } | undefined;

/** How an {@linkcode Evaluator} runs code. */
export interface EvaluatorOptions {
  /** Keep top-level declarations for later inputs. */
  persist?: boolean;
  /** Lets Ctrl-C stop the code. */
  interrupts?: Interrupts;
  /** Called with each promise that the code does not await. Not used together with `interrupts`. */
  onFloating?(promise: Promise<unknown>): void;
}

/** The functions that rewritten code calls, under the name `$a2a` (see rewrite.ts). */
interface Runtime {
  meta: Partial<ImportMeta>;
  epoch: number;
  import(specifier: unknown, options?: ImportCallOptions): Promise<Record<string, unknown>>;
  link(specifier: string, options: ImportCallOptions, bindings: string[][]): Promise<void>;
  declare(kind: Kind, names: string[]): void;
  hoist(names: string[]): void;
  function(name: string, value: () => unknown): void;
  callee(value: unknown, name: string): unknown;
  integer(value: bigint): LargeInteger;
  float(value: unknown): void;
  check<T>(epoch?: number, value?: T): T | undefined;
}

/** Runs TypeScript with top-level await and imports, in a scope of its own. */
export class Evaluator {
  /** The user's variables, which shadow the built-in names. */
  readonly variables: Variables;
  readonly #options: EvaluatorOptions;

  constructor(builtins: object, options: EvaluatorOptions = {}) {
    this.variables = new Variables(builtins);
    this.#options = options;
  }

  /**
   * Runs some code. Stack traces name it by {@linkcode urlOf}.
   *
   * @throws {ParseError} If the code is not valid. Errors that the code throws pass through.
   */
  async evaluate(source: Source): Promise<FinalValue> {
    const { persist, interrupts } = this.#options;
    const signal = interrupts?.signal;
    const { parseTypeScript, rewrite } = await loadParser();
    signal?.throwIfAborted();
    const body = rewrite(parseTypeScript(source.text), { persist, interruptible: !!interrupts });
    // Only sloppy code may use `with`, and only an indirect `eval` can make sloppy code here.
    const compile = (0, eval)(
      `(function () { with (this) return async function ($a2a) { "use strict"; ${body}\n} })` +
        `\n//# sourceURL=${urlOf(source)}`,
    );
    const run = (): Promise<FinalValue> =>
      compile.call(this.variables.scope)(this.#runtime(source));
    try {
      return await (interrupts ? interrupts.race(run) : run());
    } finally {
      this.variables.rollBack();
    }
  }

  #runtime(source: Source): Runtime {
    const { variables } = this;
    const { interrupts, onFloating } = this.#options;
    const url = urlOf(source);
    const filename = source.path && fileURLToPath(url);
    const runtime: Runtime = {
      meta: {
        url,
        filename,
        dirname: filename && dirname(filename),
        main: true,
        resolve: (specifier) => resolveSpecifier(specifier, url),
      },
      get epoch(): number {
        return interrupts?.epoch ?? 0;
      },
      import: async (specifier, options) =>
        await import(resolveSpecifier(String(specifier), url), options),
      async link(specifier, options, bindings): Promise<void> {
        const module = runtime.check(runtime.epoch, await runtime.import(specifier, options))!;
        for (const [local, name] of bindings) {
          // A missing name is an error only once it is used, since it may be a type.
          variables.bind(local, () => name === "*" ? module : exported(module, name, specifier));
        }
      },
      declare: (kind, names) => variables.declare(kind, names),
      hoist: (names) => variables.hoist(names),
      function: (name, value) =>
        variables.set(name, Object.defineProperty(value, "name", { value: name })),
      callee(value, name): unknown {
        if (typeof value !== "function") throw new TypeError(`${name} is not a function`);
        return value;
      },
      integer: (value) => new LargeInteger(value),
      float: (value) => value instanceof Promise && onFloating?.(value),
      check(epoch, value) {
        interrupts?.check(epoch ?? interrupts.epoch);
        return value;
      },
    };
    return runtime;
  }
}

/**
 * The URL of a source. Typed input gets a URL in the working folder, so that its relative imports
 * resolve from there.
 */
export function urlOf({ path = "$a2ash" }: Source): string {
  // Without the explicit `Deno.cwd()`, `resolve` would load node:process, which is slow.
  return pathToFileURL(resolve(Deno.cwd(), path)).href;
}

function resolveSpecifier(specifier: string, base: string): string {
  if (/^(\.{0,2}\/|\w+:)/.test(specifier)) return new URL(specifier, base).href;
  try {
    return import.meta.resolve(specifier);
  } catch {
    throw new A2ashError("usage", `Cannot import "${specifier}"`, {
      hint: `write "npm:${specifier}" for a package, or "./${specifier}" for a file`,
    });
  }
}

function exported(module: Record<string, unknown>, name: string, specifier: string): unknown {
  if (name in module) return module[name];
  throw new SyntaxError(`The module "${specifier}" has no export named "${name}"`);
}
