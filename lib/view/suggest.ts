import { distance } from "../deps/levenshtein.ts";

/** The choice that a mistyped word was most likely meant to be, if any is close enough. */
export function suggest(word: string, choices: Iterable<string>): string | undefined {
  const bare = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
  const letters = (text: string): string => [...text].sort().join("");
  const typed = bare(word);
  const allowed = typed.length < 6 ? 1 : 2;
  let [best, least] = [undefined as string | undefined, Math.min(typed.length, allowed + 1)];
  for (const choice of choices) {
    const edits = distance(typed, bare(choice));
    // Two swapped letters count as one typo, though they are two edits.
    const typos = edits === 2 && letters(typed) === letters(bare(choice)) ? 1 : edits;
    if (typos < least) [best, least] = [choice, typos];
  }
  return best;
}
