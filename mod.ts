/**
 * A client and test runner for agents that speak A2A.
 *
 * @example
 * ```ts
 * import { connect, startDemoAgent } from "./mod.ts";
 *
 * await using demo = await startDemoAgent();
 * await using agent = await connect(demo.url);
 * console.log((await agent.send("Good morning")).text);
 * ```
 *
 * @module
 */
export type { CredentialOptions, TokenSource } from "./lib/auth/credentials.ts";
export { type CardReport, checkCard } from "./lib/checks/card.ts";
export type { Agent, TaskRef } from "./lib/client/agent.ts";
export { connect } from "./lib/client/connect.ts";
export type { EventStream } from "./lib/client/event_stream.ts";
export { file, type FileOptions } from "./lib/client/file_part.ts";
export type * from "./lib/client/options.ts";
export type { Listing } from "./lib/client/calls/paging.ts";
export { data, type Input } from "./lib/client/parts.ts";
export {
  type Delivery,
  listen,
  type ListenOptions,
  type Receiver,
} from "./lib/client/webhook_receiver.ts";
export type { Result, SendOptions } from "./lib/client/result.ts";
export type { ResultFile } from "./lib/client/result_file.ts";
export type * from "./lib/client/steps/step.ts";
export { LargeInteger } from "./lib/protocol/large_integer.ts";
export type { Target } from "./lib/client/discovery/locate.ts";
export type { DemoAgent, DemoOptions } from "./lib/server/demo/options.ts";
export { startDemoAgent } from "./lib/server/demo/start.ts";
export type { Endpoint } from "./lib/protocol/endpoint.ts";
export { A2ashError, type A2ashErrorOptions, type ErrorCode } from "./lib/protocol/error.ts";
export type {
  Exchange,
  Finding,
  WireError,
  WireEvent,
  WireRequest,
  WireResponse,
} from "./lib/protocol/exchange.ts";
export type { OperationName, OperationResults } from "./lib/protocol/operations.ts";
export type { State } from "./lib/protocol/states.ts";
export type * from "./lib/protocol/types.ts";
export type { Duration } from "./lib/protocol/units.ts";
export type { TlsOptions } from "./lib/net/tls_options.ts";
export * from "./conformance/mod.ts";
export type { AwsSigv4Options } from "./lib/auth/aws_sigv4.ts";
export type { SlimOptions } from "./lib/wire/slim/options.ts";
