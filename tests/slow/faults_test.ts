// FAULT=words runs only the faults with those words in their names. SHOW=1 prints what is said.
import { checkRows, QUICK_ROWS, ROWS } from "../conformance/faults/rows.ts";

Deno.test(
  "each fault that the main tests leave out is caught by what it names, and is told in words",
  { sanitizeOps: false, sanitizeResources: false },
  (t) => checkRows(t, ROWS.filter((row) => !QUICK_ROWS.includes(row))),
);
