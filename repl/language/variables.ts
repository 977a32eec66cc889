/** How a name was declared. */
export type Kind = "let" | "const" | "using" | "await using";

/**
 * The variables that last from one input to the next. They are properties of a scope object and not
 * of `globalThis`, so that the user's `const URL` does not replace the `URL` that a2ash itself
 * uses.
 */
export class Variables implements AsyncDisposable {
  /** The variables, which shadow the built-in names on its prototype. */
  readonly scope: Record<string, unknown>;
  readonly #resources = new AsyncDisposableStack();
  /**
   * The names that are declared but not yet assigned, each with its earlier definition for
   * `rollBack`.
   */
  readonly #pending = new Map<string, PropertyDescriptor | undefined>();

  constructor(builtins: object) {
    this.scope = Object.create(builtins);
  }

  /**
   * Declares names. Until its first assignment, a name that is declared again keeps its old value.
   */
  declare(kind: Kind, names: string[]): void {
    for (const name of names) {
      const before = Object.getOwnPropertyDescriptor(this.scope, name);
      this.#pending.set(name, before);
      this.#define(name, {
        get: () => {
          if (before) return before.get ? before.get() : before.value;
          throw new ReferenceError(`Cannot access '${name}' before initialization`);
        },
        set: (value) => {
          if (kind.endsWith("using")) this.#resources.use(value);
          this.#pending.delete(name);
          if (kind === "let") this.set(name, value);
          else this.bind(name, () => value);
        },
      });
    }
  }

  /** Declares names as `var` does. */
  hoist(names: string[]): void {
    for (const name of names) {
      this.set(name, Object.hasOwn(this.scope, name) ? this.scope[name] : undefined);
    }
  }

  /** Makes a variable that can be assigned to. */
  set(name: string, value: unknown): void {
    this.#define(name, { value, writable: true });
  }

  /** Makes a constant, whose value is read on each use. */
  bind(name: string, get: () => unknown): void {
    this.#define(name, {
      get,
      set() {
        throw new TypeError("Assignment to constant variable.");
      },
    });
  }

  /** Undoes the declarations that failed or were interrupted before they had a value. */
  rollBack(): void {
    for (const [name, before] of this.#pending) {
      if (before) this.#define(name, before);
      else delete this.scope[name];
    }
    this.#pending.clear();
  }

  /** Disposes of what was declared with `using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.#resources.disposeAsync();
  }

  #define(name: string, descriptor: PropertyDescriptor): void {
    Object.defineProperty(this.scope, name, {
      ...descriptor,
      configurable: true,
      enumerable: true,
    });
  }
}
