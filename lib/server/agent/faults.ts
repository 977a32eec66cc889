/** Failures that a skill can ask for, to test how a caller copes with them. */
import { type ServerResponse, STATUS_CODES } from "node:http";
import {
  A2AError,
  ContentTypeNotSupportedError,
  ExtendedAgentCardNotConfiguredError,
  ExtensionSupportRequiredError,
  InvalidAgentResponseError,
  PushNotificationNotSupportedError,
  RequestMalformedError,
  type ServerCallContext,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
  type User,
  VersionNotSupportedError,
} from "../../deps/sdk_server.ts";
import type { ErrorName, Fault, HttpFault } from "./skill.ts";

/** The SDK has no class for this error, and on gRPC would give any other the status UNKNOWN. */
class InternalError extends A2AError {
  readonly transport = "grpc";
  readonly status = 13;
}

const ERROR_CLASSES: Record<ErrorName, new (message?: string) => Error> = {
  TaskNotFoundError,
  TaskNotCancelableError,
  PushNotificationNotSupportedError,
  UnsupportedOperationError,
  ContentTypeNotSupportedError,
  InvalidAgentResponseError,
  ExtendedAgentCardNotConfiguredError,
  ExtensionSupportRequiredError,
  VersionNotSupportedError,
  InvalidParamsError: RequestMalformedError,
  InternalError,
};

/** What each binding can do to a call behind the SDK's back. */
export interface CallControl {
  /** Answers as a gateway in front of the agent would. */
  refuse(fault: HttpFault): void;
  /** Closes the connection, once what has been written is sent. */
  cut(): void;
}

/** The SDK lets every binding build the user of a call, so the user carries the call's control. */
export type Caller = User & {
  control: CallControl;
  /** The `historyLength` of a send in the proto of 0.3, which the SDK drops. There, 0 is no limit. */
  legacyHistoryLength?: number;
};

/** The control of a call over HTTP. */
export function httpControl(response: ServerResponse): CallControl {
  return {
    refuse({ status, headers = {}, body = `${STATUS_CODES[status] ?? status}\n` }) {
      response.setHeader("Content-Type", "text/plain; charset=utf-8");
      response.writeHead(status, headers).end(body);
    },
    cut: () => void response.socket?.end(),
  };
}

/** Makes a call fail. It throws an A2A error, or else never settles, so that the SDK adds nothing. */
export function inflict(fault: Fault, context: ServerCallContext): Promise<never> {
  const { control } = context.user as Caller;
  if (fault.kind === "error") throw new ERROR_CLASSES[fault.name](fault.message ?? fault.name);
  if (fault.kind === "http") control.refuse(fault);
  if (fault.kind === "cut") control.cut();
  return new Promise(() => {});
}
