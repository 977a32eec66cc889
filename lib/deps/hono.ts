export { type Context, Hono, type MiddlewareHandler } from "npm:hono@5.0.8";
export { getCookie, setCookie } from "npm:hono@5.0.8/cookie";
export { HTTPException } from "npm:hono@5.0.8/http-exception";
export { secureHeaders } from "npm:hono@5.0.8/secure-headers";
export { streamSSE } from "npm:hono@5.0.8/streaming";
export { validator } from "npm:hono@5.0.8/validator";
export { timingSafeEqual } from "npm:hono@5.0.8/utils/buffer";
