import type { Socket } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import {
  A2AService,
  grpcService,
  LegacyA2AService,
  legacyGrpcService,
  Metadata,
  type sendUnaryData,
  Server,
  ServerCredentials,
  type ServerUnaryCall,
  status,
  type UntypedServiceImplementation,
} from "../../deps/sdk_server_grpc.ts";
import { GRPC_STATUSES, type GrpcStatus } from "../../protocol/wire_errors.ts";
import { members } from "../../protocol/json.ts";
import { type CallControl, type Caller } from "./faults.ts";
import { unmarkingSerializer } from "./large_integers.ts";
import {
  keepFirstScheme,
  limitOnHistory,
  MAX_REQUEST_BYTES,
  negotiatedVersion,
  type Service,
} from "./service.ts";

const EXTENDED_CARD_METHODS = ["getExtendedAgentCard", "getAgentCard"];

type Call = ServerUnaryCall<unknown, unknown>;
type Method = (call: Call, respond?: sendUnaryData<unknown>) => void;

function header({ metadata }: Pick<Call, "metadata">, name: string): string | undefined {
  return metadata.get(name)[0]?.toString();
}

/** The statuses that gRPC clients make of HTTP's, where the first match in the table is not that. */
const GATEWAY_STATUSES: Record<number, GrpcStatus> = { 500: "INTERNAL", 502: "UNAVAILABLE" };

/** The headers that HTTP/2 forbids (RFC 9113 §8.2.2), and those that describe a body. */
const HTTP1_HEADER = /^((proxy-)?connection|keep-alive|te|transfer-encoding|upgrade|content-.*)$/i;

const controls = new WeakMap<object, CallControl>();

/** The control of a call. `socketOf` finds a connection by the caller's port. */
function controlOf(
  call: Call,
  fail: (code: GrpcStatus, details: string, headers: Record<string, string>) => void,
  socketOf: (port: number) => Socket | undefined,
): CallControl {
  return {
    refuse({ status: http, headers = {}, body = `HTTP ${http}` }) {
      const names = Object.keys(GRPC_STATUSES) as GrpcStatus[];
      const name = GATEWAY_STATUSES[http] ?? names.find((it) => GRPC_STATUSES[it] === http);
      const allowed = Object.entries(headers).filter(([key]) => !HTTP1_HEADER.test(key));
      fail(name ?? "UNKNOWN", body, Object.fromEntries(allowed));
    },
    async cut() {
      const socket = socketOf(Number(call.getPeer().split(":").at(-1)));
      do await nextTurn(); while (
        "writableLength" in call && call.writableLength && !call.cancelled
      );
      socket?.end();
    },
  };
}

/** Puts version negotiation and the check of credentials in front of each method. */
function guard(
  methods: object,
  { refusalOf }: Service,
  socketOf: (port: number) => Socket | undefined,
): UntypedServiceImplementation {
  const wrap = (name: string, method: Method): Method => (call, respond) => {
    call.metadata.set("a2a-version", negotiatedVersion(header(call, "a2a-version")));
    call.metadata.set("host", call.getHost());
    keepFirstScheme(call.request);
    const fail = (code: GrpcStatus, details: string, headers: Record<string, string>): void => {
      const error = { code: status[code], details, metadata: Metadata.fromHttp2Headers(headers) };
      if (respond) respond(error);
      else call.emit("error", error);
    };
    controls.set(call, controlOf(call, fail, socketOf));
    const refusal = refusalOf(header(call, "authorization"), EXTENDED_CARD_METHODS.includes(name));
    if (!refusal) return method(call, respond);
    fail(refusal.status, refusal.message, { "www-authenticate": refusal.challenge });
  };
  return Object.fromEntries(Object.entries(methods).map(([name, run]) => [name, wrap(name, run)]));
}

type Definition = Parameters<Server["addService"]>[0];

/** A service whose responses have numbers in place of marked integers. */
function unmarking(definition: Definition): Definition {
  return Object.fromEntries(
    Object.entries(definition).map(([name, method]) => [
      name,
      { ...method, responseSerialize: unmarkingSerializer(method.responseSerialize) },
    ]),
  );
}

/** Serves gRPC in both versions on each socket that is passed to the returned function. */
export function grpcListener(service: Service): (socket: Socket) => void {
  const options = {
    requestHandler: service.requestHandler,
    userBuilder: (call: Pick<Call, "metadata">): Promise<Caller> =>
      Promise.resolve({
        ...service.userOf(header(call, "authorization")),
        control: controls.get(call)!,
        legacyHistoryLength: limitOnHistory(members(call).request),
      }),
  };
  const legacy = legacyGrpcService(options);
  const getTask: typeof legacy.getTask = (call, respond) => {
    // The 0.3 proto writes "no limit" as 0, which the SDK would read as "no history".
    call.request.historyLength ||= 2 ** 31 - 1;
    legacy.getTask(call, respond);
  };

  const server = new Server({
    "grpc.max_receive_message_length": MAX_REQUEST_BYTES,
    "grpc.enable_channelz": 0,
  });
  const sockets = new Set<Socket>();
  const socketOf = (port: number): Socket | undefined =>
    sockets.values().find(({ remotePort }) => remotePort === port);
  server.addService(unmarking(A2AService), guard(grpcService(options), service, socketOf));
  server.addService(unmarking(LegacyA2AService), guard({ ...legacy, getTask }, service, socketOf));
  const injector = server.createConnectionInjector(ServerCredentials.createInsecure());
  return (socket) => {
    sockets.add(socket.once("close", () => sockets.delete(socket)));
    injector.injectConnection(socket);
  };
}
