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
export const STOCK_SDKS: Readonly<Record<string, StockSdk>> = {
  "JavaScript SDK 1.3.0": {
    version: "1.0",
    faults: {
      "send-no-parts": "all",
      "stream-no-parts": "all",
      "send-no-role": "all",
      "send-media-type": "all",
      "get-history-negative": ["jsonrpc", "grpc"],
      "list-after-inclusive": "all",
      "push-bad-url": "all",
      "version-patch": "all",
      "jsonrpc-invalid-request": "all",
      "jsonrpc-stream-error-id": "all",
    },
  },
  "Python SDK 1.4.1": {
    version: "1.0",
    faults: {
      "card-cache-control": "all",
      "send-media-type": "all",
      "list-bad-state": "all",
      "push-bad-url": "all",
      "push-media-type": "all",
      "version-minor": "all",
      "version-metadata": "all",
      "rule/stream-first-event": "all",
    },
  },
  "Go SDK 2.7.0": {
    version: "1.0",
    faults: {
      "card-cache-control": "all",
      "card-etag": "all",
      "extended-card-undeclared": "all",
      "send-history-length": "all",
      "stream-history-length": "all",
      "send-media-type": "all",
      "get-history-negative": "all",
      "version-patch": "all",
      "rule/history-length": "all",
      "rule/stream-first-event": "all",
    },
  },
  "JavaScript SDK 0.3.14": {
    version: "0.3",
    faults: {
      "send-history-length": "all",
      "send-no-role": "all",
      "send-malformed": "all",
      "send-media-type": "all",
      "stream-unknown-task": ["rest"],
      "get-history-zero": "all",
      "subscribe-unknown": ["rest"],
      "push-bad-url": "all",
      "push-credentials": "all",
      "push-inline-credentials": "all",
      "push-canceled": "all",
      "jsonrpc-stream-error-id": "all",
      "rule/history-length": "all",
    },
  },
  "Python SDK 0.3.26": {
    version: "0.3",
    faults: {
      "send-no-id": ["rest", "grpc"],
      "send-media-type": "all",
      "stream-unknown-task": ["rest"],
      "get-history-zero": "all",
      "history-answer-ids": "all",
      "cancel-sticks": "all",
      "cancel-lasts": "all",
      "subscribe-unknown": ["rest"],
      "push-get-unknown": "all",
      "push-list": ["rest"],
      "push-update": ["rest"],
      "push-unknown-task": ["rest"],
      "push-methods-implemented": ["rest", "grpc"],
      "push-bad-url": "all",
      "push-delete-result": "all",
      "push-undeclared-code": "all",
      "push-credentials": "all",
      "push-inline-credentials": "all",
      "push-canceled": "all",
      "jsonrpc-parse-error": "all",
      "rule/jsonrpc-outcome": "all",
    },
  },
};

/** `The stock Python SDK 1.4.1 also fails this test.`, if any does. It may fail in another way. */
export function stockNote(id: string, { version, binding }: Endpoint): string | undefined {
  const names = Object.entries(STOCK_SDKS).filter(([, sdk]) => {
    const where = sdk.version === version ? sdk.faults[id] : undefined;
    return where === "all" || where?.includes(binding);
  }).map(([name]) => name);
  if (names.length === 0) return undefined;
  const list = new Intl.ListFormat("en-GB").format(names);
  return `The stock ${list} also ${names.length === 1 ? "fails" : "fail"} this test.`;
}
