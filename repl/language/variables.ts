/** How a name was declared. */
export type Kind = "let" | "const" | "using" | "await using";

/**
 * The variables that outlive an input. They are the properties of one object, which stands between
 * the user's code and the globals, so that a `const URL` leaves the real one alone.
 */
export class Variables implements AsyncDisposable {
  /** The variables, which shadow the built-in names on its prototype. */
  readonly scope: Record<string, unknown>;
  readonly #resources = new AsyncDisposableStack();
  /** What each declared name was before, until it is given its first value. */
  readonly #pending = new Map<string, PropertyDescriptor | undefined>();

  constructor(builtins: object) {
    this.scope = Object.create(builtins);
  }

  /** Readies names for their first assignment. Until then each keeps any value that it had. */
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

  /** Takes back the declarations that failed or were interrupted before they had a value. */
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
