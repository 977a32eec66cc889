/** The gRPC side of the proxy that makes a good agent break the specification. */
import type { Buffer } from "node:buffer";
import { once } from "node:events";
import http2 from "node:http2";
import type { AddressInfo } from "node:net";
import { Transform } from "node:stream";
import type { OperationName } from "../../../lib/protocol/operations.ts";
import { FrameSplitter, toFrame } from "../../../lib/wire/grpc/frames.ts";
import { rpcAt } from "../../../lib/wire/grpc/messages.ts";
import type { Codec } from "../../../lib/wire/grpc/protobuf.ts";

type Json = ReturnType<typeof JSON.parse>;

/** What to tamper with on gRPC. Each hook may change its argument in place. */
export interface GrpcTampering {
  /** The only operations that the hooks on calls apply to. */
  on?: OperationName | OperationName[];
  /** Metadata in both directions, trailers included. */
  metadata?(metadata: http2.IncomingHttpHeaders): unknown;
  /** A request, as ProtoJSON. */
  grpcRequest?(request: Json): unknown;
  /** A response or each event, as ProtoJSON. */
  grpcResponse?(response: Json): unknown;
}

/** Passes on a body's messages, each as `change` leaves it. */
function changing(codec: Codec, change?: (message: Json) => unknown) {
  const splitter = new FrameSplitter(codec, Infinity);
  return new Transform({
    transform(chunk: Buffer, _, done) {
      if (!change) return done(null, chunk);
      for (const { json } of [...splitter.feed(chunk)].flat()) {
        change(json);
        this.push(toFrame(JSON.stringify(json), codec));
      }
      done();
    },
  });
}

/** Serves the gRPC agent at `target` under another address. */
export async function startGrpcProxy(target: string, fault: GrpcTampering) {
  const upstream = http2.connect(`http://${target}`).on("error", () => {});
  const sessions: http2.Http2Session[] = [upstream];
  const server = http2.createServer().on("session", (session) => sessions.push(session));
  server.on("stream", (stream: http2.ServerHttp2Stream, metadata: http2.IncomingHttpHeaders) => {
    const { operation, requests, responses } = rpcAt(metadata[":path"]!);
    const hooks = !fault.on || [fault.on].flat().includes(operation) ? fault : {};
    function tampered(given: http2.IncomingHttpHeaders) {
      const copy = { ...given };
      hooks.metadata?.(copy);
      return copy;
    }
    const call = upstream.request(tampered(metadata));
    let trailers = {};
    stream.pipe(changing(requests, hooks.grpcRequest)).pipe(call);
    call.on("trailers", (given) => trailers = tampered(given));
    call.on("response", (head) => {
      const failed = "grpc-status" in head;
      stream.respond(tampered(head), failed ? { endStream: true } : { waitForTrailers: true });
      if (failed) return;
      stream.on("wantTrailers", () => stream.sendTrailers(trailers));
      call.pipe(changing(responses, hooks.grpcResponse)).pipe(stream);
    });
    for (const side of [stream, call]) side.on("error", () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      sessions.forEach((session) => session.destroy());
      server.close();
    },
  };
}
