import type { Network } from "../net/network.ts";
import { traitsOf } from "../protocol/endpoint.ts";
import type { Binding } from "../protocol/types.ts";
import { createHttpTransport } from "./http/transport.ts";
import type { Transport } from "./transport.ts";

/** The transport for a standard binding, or for plain HTTP. gRPC's code is heavy, and loads late. */
export async function loadTransport(
  binding: Binding | undefined,
  network: Network,
): Promise<Transport> {
  if (traitsOf(binding).http) return createHttpTransport(network);
  const { GrpcTransport }: typeof import("./grpc/transport.ts") = await import(
    import.meta.resolve("./grpc/transport.ts")
  );
  return new GrpcTransport(network);
}
