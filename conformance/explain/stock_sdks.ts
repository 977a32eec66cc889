/** The faults that an agent gets from its SDK, so that its author knows where to look. */

import type { Endpoint } from "../../lib/protocol/endpoint.ts";
import type { Binding, Version } from "../../lib/protocol/types.ts";

/** One release of an SDK. `deno task interop` checks each list against an echo agent built on it. */
export interface StockSdk {
  version: Version;
  /** The ids of the entries that it fails, each with its bindings unless it fails on all. */
  faults: Readonly<Record<string, readonly Binding[] | "all">>;
}

/** The SDKs, by their names in a sentence. */
export const STOCK_SDKS: Readonly<Record<string, StockSdk>> = {};

/** `The stock Python SDK 1.4.1 does this.`, if any is known to. */
export function stockNote(id: string, { version, binding }: Endpoint): string | undefined {
  const names = Object.entries(STOCK_SDKS).filter(([, sdk]) => {
    const where = sdk.version === version ? sdk.faults[id] : undefined;
    return where === "all" || where?.includes(binding);
  }).map(([name]) => name);
  if (names.length === 0) return undefined;
  const list = new Intl.ListFormat("en-GB").format(names);
  return `The stock ${list} ${names.length === 1 ? "does" : "do"} this.`;
}
