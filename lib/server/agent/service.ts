import type { A2ARequestHandler } from "../../deps/sdk_server.ts";
import { members } from "../../protocol/json.ts";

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

/** Cuts a 0.3 webhook's schemes to the first. The SDK would do the same, and log a warning. */
export function keepFirstScheme(params: unknown): void {
  const { configuration, config } = members(params);
  const { pushNotificationConfig, pushNotification } = members(configuration ?? config ?? params);
  const { schemes } = members(members(pushNotificationConfig ?? pushNotification).authentication);
  if (Array.isArray(schemes)) schemes.splice(1);
}
