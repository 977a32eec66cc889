import { A2ashError } from "../../lib/protocol/error.ts";
import { suggest } from "../../lib/view/suggest.ts";
import type { SourcePosition } from "../results.ts";

/** Something wrong in a scenario file. */
export interface Mistake {
  message: string;
  position: SourcePosition;
  hint?: string;
}

/** Reports a mistake. Loading goes on, so that the user sees every mistake at once. */
export type Complain = (position: SourcePosition, message: string, hint?: string) => void;

/** Every mistake in a set of scenario files. The message lists them, each with its place. */
export class ScenarioError extends A2ashError {
  readonly mistakes: readonly Mistake[];

  constructor(mistakes: readonly Mistake[]) {
    const lines = mistakes.map(({ position: { file, line, column }, message, hint }) =>
      `${file}:${line}:${column}: ${message}${hint ? ` (${hint})` : ""}`
    );
    super("usage", lines.join("\n"));
    this.mistakes = mistakes;
  }
}

/**
 * A hint for an unknown word: `did you mean "x"?` if a choice is close to it, or else the choices.
 */
export function hintFor(word: string, choices: readonly string[]): string | undefined {
  const near = suggest(word, choices);
  if (near) return `did you mean "${near}"?`;
  return choices.length > 0 ? `use one of ${choices.join(", ")}` : undefined;
}
