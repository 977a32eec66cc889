import { distance } from "../deps/levenshtein.ts";

/** The choice that a word is most likely a slip for, if any is close. */
export function suggest(word: string, choices: Iterable<string>): string | undefined {
  const bare = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
  const letters = (text: string): string => [...text].sort().join("");
  const typed = bare(word);
  const allowed = typed.length < 6 ? 1 : 2;
  let [best, least] = [undefined as string | undefined, Math.min(typed.length, allowed + 1)];
  for (const choice of choices) {
    const edits = distance(typed, bare(choice));
    // Two swapped letters are one slip.
    const slips = edits === 2 && letters(typed) === letters(bare(choice)) ? 1 : edits;
    if (slips < least) [best, least] = [choice, slips];
  }
  return best;
}
