import type { A2ARequestHandler } from "../deps/sdk_server.ts";

/** What each binding serves. */
export interface Service {
  requestHandler: A2ARequestHandler;
  requireAuth: boolean;
  /** Whether a call needs credentials. */
  isGuarded(forExtendedCard: boolean): boolean;
}

/** The largest request that any binding reads. */
export const MAX_REQUEST_BYTES: number = 32 * 1024 * 1024;

/** The version that an `A2A-Version` value asks for: patches do not count (A2A §3.6). */
export function negotiatedVersion(requested: string | undefined): string {
  return requested?.replace(/^(\d+\.\d+)\.\d+$/, "$1") || "0.3";
}
