// An optional peer of the SDK, which is installed only if it is named.
import "npm:@bufbuild/protobuf@2.17.0/wire";

export { Metadata, Server, ServerCredentials, status } from "npm:@grpc/grpc-js@1.14.7";
export type {
  sendUnaryData,
  ServerUnaryCall,
  UntypedServiceImplementation,
} from "npm:@grpc/grpc-js@1.14.7";
export { A2AService, grpcService } from "npm:@a2a-js/sdk@1.3.0/server/grpc";
export { LegacyA2AService, legacyGrpcService } from "npm:@a2a-js/sdk@1.3.0/compat/v0_3/server/grpc";
