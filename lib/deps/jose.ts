export { flattenedVerify } from "npm:jose@6.3.1/jws/flattened/verify";
