import { diagnose } from "../../../../lib/client/diagnosis/diagnose.ts";
import type { Target } from "../../../../lib/client/discovery/locate.ts";
import type { ConnectOptions } from "../../../../lib/client/options.ts";
import type { DiagnosisStep } from "../../topics.ts";
import { inPageWords, problemOf } from "../problem.ts";

/** One run of the steps of `a2ash connect`. It starts at once, and reports each change. */
export class Diagnosis {
  readonly view: { running: boolean; steps: DiagnosisStep[] } = { running: true, steps: [] };

  constructor(target: Target | undefined, options: ConnectOptions, changed: () => void) {
    diagnose(target, options, ({ error, ...step }) => {
      const detail = inPageWords(step.detail);
      this.view.steps.push({ ...step, detail, problem: error && problemOf(error) });
      changed();
    })
      // Only bad settings are thrown, and connecting has reported those.
      .catch(() => {})
      .finally(() => {
        this.view.running = false;
        changed();
      });
  }
}
