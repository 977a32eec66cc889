import { stderr } from "../../lib/terminal/channels.ts";
import { count } from "../../lib/view/text.ts";
import { ScenarioError } from "../loader/mistake.ts";
import { maskPosition } from "../masking.ts";
import { mistakeView } from "../reports/terminal.ts";

/** How many mistakes are printed. With more, the first would scroll out of sight. */
const MAX_MISTAKES = 50;

/**
 * Awaits the work. If it throws a `ScenarioError`, prints each mistake with its source line.
 *
 * @throws {A2ashError} With the count of those mistakes, and the first of them.
 */
export async function showingMistakes<T>(work: Promise<T>, action = "run the tests"): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof ScenarioError)) throw error;
    for (const mistake of error.mistakes.slice(0, MAX_MISTAKES)) {
      const position = maskPosition(mistake.position, stderr.secrets);
      stderr.line(`${mistakeView({ ...mistake, position })}\n`);
    }
    const [first] = error.message.split("\n");
    const { length } = error.mistakes;
    const more = length > 1 ? `${count(length, "mistake")}, the first at` : "a mistake at";
    error.message = `Cannot ${action}: ${more} ${first}`;
    throw error;
  }
}
