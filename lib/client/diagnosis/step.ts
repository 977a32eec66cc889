import type { A2ashError } from "../../protocol/error.ts";

/** One step of reaching an agent. */
export interface DiagnosisStep {
  step: "dns" | "tcp" | "proxy" | "tls" | "card" | "version" | "interface" | "auth";
  status: "ok" | "warning" | "failed" | "skipped";
  /** What was tried, or what was learnt. */
  detail: string;
  /** In milliseconds. */
  duration: number;
  error?: A2ashError;
}

/** What a step that did not fail has to say: its detail, and its status if that is not `ok`. */
export type StepReport = string | Pick<DiagnosisStep, "status" | "detail">;

/** Runs a step, reports it, and tells whether the next step can be tried. */
export type RunStep = (
  step: DiagnosisStep["step"],
  subject: string,
  work: () => Promise<StepReport>,
) => Promise<boolean>;
