import { A2ashError, messageOf } from "../protocol/error.ts";
import type { Finding } from "../protocol/exchange.ts";
import { oneLine, paint, plain } from "./text.ts";

/** A finding as a warning line, with its fix below. */
export function findingView({ message, spec, rule, fix, by }: Finding): string {
  const source = paint("dim", `(${spec}, ${rule})`);
  const culprit = by ? `${paint("bold", `${by}'s fault:`)} ` : "";
  return `${paint("yellow", "warning:")} ${culprit}${oneLine(message)} ${source}\n` +
    paint("dim", `    fix: ${oneLine(fix)}`);
}

/** Anything that was thrown, as an error line with its hint below and no stack trace. */
export function errorView(error: unknown): string {
  const hint = hintOf(error);
  const head = `${paint("red", "error:")} ${plain(messageOf(error))}`;
  return hint ? `${head}\n${paint("cyan", " hint:")} ${plain(hint)}` : head;
}

/** The next thing to try after an error. */
export function hintOf(error: unknown): string | undefined {
  return error instanceof A2ashError ? error.hint : undefined;
}
