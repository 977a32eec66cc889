export { Validator } from "npm:@cfworker/json-schema@5.0.0";
export type { Schema } from "npm:@cfworker/json-schema@5.0.0";
