import { plain } from "../../lib/view/text.ts";

/** Members that make the console and the REPL show a text, in place of the whole traffic log. */
export function printedAs(text: string): object {
  return { [Symbol.for("nodejs.util.inspect.custom")]: () => plain(text) };
}
