import { diagnose } from "../client/diagnosis/diagnose.ts";
import type { DiagnosisStep } from "../client/diagnosis/step.ts";
import { formatDuration } from "../protocol/units.ts";
import { oneLine, paint, plain, type Style } from "../view/text.ts";
import type { Command } from "../args/command.ts";
import { exitCodeOf } from "../terminal/exit.ts";
import { printData } from "../terminal/print_data.ts";
import { type CommandSession, sessionCommand } from "./runtime/session.ts";
import { AGENT } from "../args/shared_flags.ts";
import { stdout } from "../terminal/channels.ts";

const MARKS: Record<DiagnosisStep["status"], [word: string, style: Style]> = {
  ok: ["ok", "green"],
  warning: ["warn", "yellow"],
  failed: ["FAIL", "red"],
  skipped: ["skip", "dim"],
};

/** `connect`. */
export const command: Command = sessionCommand({
  params: { agent: AGENT },
  examples: ["connect demo", "connect agent.example.com --bearer TOKEN -o json"],
  run: (session, { agent }) => report(session, agent),
});

async function report(session: CommandSession, name?: string): Promise<number> {
  const { target, options } = await session.resolve(name);
  const steps: DiagnosisStep[] = [];
  await diagnose(target, options, (step) => {
    steps.push(step);
    if (session.format === "text") stdout.line(session.secrets.maskMessage(stepView(step)));
  });
  const error = steps.find((step) => step.error)?.error;
  if (session.format !== "text") {
    const data = { ok: !error, steps: steps.map(stepData), error: errorData(error) };
    await printData(session.secrets.maskData(data), session.format);
  }
  return error ? exitCodeOf(error) : 0;
}

function errorData(error: DiagnosisStep["error"]): object | undefined {
  if (!error) return undefined;
  const { code, message, hint = null, a2aCode = null } = error;
  return { code, message, hint, a2aCode };
}

function stepData({ duration, error, ...step }: DiagnosisStep): object {
  return { ...step, durationMs: Math.round(duration * 10) / 10, error: errorData(error) };
}

function stepView({ step, status, detail, duration, error }: DiagnosisStep): string {
  const [word, style] = MARKS[status];
  const time = status === "skipped" ? "" : formatDuration(duration);
  const head = `${paint(style, word.padEnd(4))}  ${step.padEnd(9)} ${
    paint("dim", time.padStart(7))
  }`;
  const lines = [
    oneLine(detail),
    ...plain(error?.message ?? "").split("\n"),
    error?.hint && `${paint("cyan", "hint:")} ${oneLine(error.hint)}`,
  ];
  return `${head}  ${lines.filter(Boolean).join(`\n${" ".repeat(25)}`)}`;
}
