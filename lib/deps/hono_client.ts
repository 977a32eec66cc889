export { hc, type InferRequestType } from "npm:hono@5.0.8/client";
