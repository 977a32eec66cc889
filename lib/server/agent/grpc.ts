import type { Socket } from "node:net";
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
import type { User } from "../../deps/sdk_server.ts";
import { keepFirstScheme, MAX_REQUEST_BYTES, negotiatedVersion, type Service } from "./service.ts";

const EXTENDED_CARD_METHODS = ["getExtendedAgentCard", "getAgentCard"];

type Call = ServerUnaryCall<unknown, unknown>;
type Method = (call: Call, respond?: sendUnaryData<unknown>) => void;

function header({ metadata }: Pick<Call, "metadata">, name: string): string | undefined {
  return metadata.get(name)[0]?.toString();
}

/** Puts version negotiation and the check of credentials in front of each method. */
function guard(methods: object, { refusalOf }: Service): UntypedServiceImplementation {
  const wrap = (name: string, method: Method): Method => (call, respond) => {
    call.metadata.set("a2a-version", negotiatedVersion(header(call, "a2a-version")));
    call.metadata.set("host", call.getHost());
    keepFirstScheme(call.request);
    const refusal = refusalOf(header(call, "authorization"), EXTENDED_CARD_METHODS.includes(name));
    if (!refusal) return method(call, respond);

    const metadata = new Metadata();
    metadata.set("www-authenticate", refusal.challenge);
    const error = { code: status[refusal.status], details: refusal.message, metadata };
    if (respond) respond(error);
    else call.emit("error", error);
  };
  return Object.fromEntries(Object.entries(methods).map(([name, run]) => [name, wrap(name, run)]));
}

/** Serves gRPC in both versions on each socket that is passed to the returned function. */
export function grpcListener(service: Service): (socket: Socket) => void {
  const options = {
    requestHandler: service.requestHandler,
    userBuilder: (call: Pick<Call, "metadata">): Promise<User> =>
      Promise.resolve(service.userOf(header(call, "authorization"))),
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
  server.addService(A2AService, guard(grpcService(options), service));
  server.addService(LegacyA2AService, guard({ ...legacy, getTask }, service));
  const injector = server.createConnectionInjector(ServerCredentials.createInsecure());
  return (socket) => injector.injectConnection(socket);
}
