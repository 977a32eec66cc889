/** Runs a step while others run. For steps that spend their time waiting. */
export function sideBySide(t: Deno.TestContext, name: string, fn: () => Promise<void>) {
  // A sanitizer cannot tell one step's resources from another's.
  return t.step({ name, fn, sanitizeOps: false, sanitizeResources: false, sanitizeExit: false });
}
