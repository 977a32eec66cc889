/**
 * A SLIM node, or an agent on one. It prints the node's address once it is ready. Run it with
 * `--no-lock`, or SLIM's library would be added to the lock file.
 *
 *   slim_peer.ts node ADDRESS [CERT KEY [CLIENT_CA]]
 *   slim_peer.ts agent NODE NAME SECRET GRPC_ORIGIN     passes each call on to a gRPC agent
 */
import { Buffer } from "node:buffer";
import { connect } from "node:http2";
import { slimPackage } from "../../../lib/deps/slim.ts";
import { GRPC_SERVICES, OPERATIONS } from "../../../lib/protocol/operations.ts";
import { readError } from "../../../lib/protocol/wire_errors.ts";
import { readStatus } from "../../../lib/wire/grpc/status.ts";

const slim = await import(slimPackage(Deno.build.target)!);
const tracing = { ...slim.newTracingConfig(), logLevel: "off" };
slim.initializeWithConfigs(slim.newRuntimeConfig(), tracing, [slim.newServiceConfig()]);
const service = slim.getGlobalService();

async function runNode(address: string, cert?: string, key?: string, clientCa?: string) {
  const config = cert
    ? slim.newSecureServerConfig(address, new slim.TlsSource.Pem({ cert, key }))
    : slim.newInsecureServerConfig(address);
  if (clientCa) config.tls.clientCa = new slim.CaSource.Pem({ data: clientCa });
  await service.runServerAsync(config);
  console.log(`${cert ? "https" : "http"}://${address}`);
}

/** The messages with which a gRPC agent answers. Its error is thrown as SLIM's SDKs write one. */
async function* relay(
  origin: string,
  path: string,
  body: ArrayBuffer,
  metadata: Map<string, string>,
) {
  const session = connect(origin);
  using _ = { [Symbol.dispose]: () => session.close() };
  const headers = { ...Object.fromEntries(metadata), "content-type": "application/grpc" };
  const stream = session.request({ ...headers, ":method": "POST", ":path": path, te: "trailers" });
  const trailers: Record<string, string> = {};
  for (const event of ["response", "trailers"]) {
    stream.on(event, (it) => Object.assign(trailers, it));
  }
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(body.byteLength, 1);
  stream.end(Buffer.concat([prefix, Buffer.from(body)]));
  let unread = Buffer.alloc(0);
  for await (const chunk of stream) {
    unread = Buffer.concat([unread, chunk]);
    for (let end; unread.length >= 5 && unread.length >= (end = 5 + unread.readUInt32BE(1));) {
      yield new Uint8Array(unread.subarray(5, end)).buffer;
      unread = unread.subarray(end);
    }
  }
  const failure = readStatus(trailers);
  if (!failure) return;
  const { name, message } = readError(failure.json, "grpc", 200);
  const code = Number(trailers["grpc-status"]);
  throw new slim.RpcError.Rpc({ code, message: name ? `${name}: ${message}` : message });
}

async function runAgent(node: string, agentName: string, secret: string, origin: string) {
  const config = node.startsWith("https:")
    ? slim.newSecureClientConfig(node)
    : slim.newInsecureClientConfig(node);
  config.tls.insecureSkipVerify = true;
  const connection = await service.connectAsync(config);
  const name = new slim.Name(...agentName.split("/"));
  const app = service.createAppWithSecret(name, secret);
  await app.subscribeAsync(name, connection);
  const server = slim.Server.newWithConnection(app, name, connection);
  for (const operation of Object.values(OPERATIONS)) {
    for (const version of ["1.0", "0.3"] as const) {
      const [rpcService, method] = [GRPC_SERVICES[version], operation[version]?.grpc];
      if (!method) continue;
      server[operation.streams ? "registerUnaryStream" : "registerUnaryUnary"](rpcService, method, {
        async handle(body, context, sink) {
          const messages = relay(origin, `/${rpcService}/${method}`, body, context.metadata());
          if (!operation.streams) return (await Array.fromAsync(messages))[0];
          try {
            for await (const message of messages) await sink.sendAsync(message);
            await sink.closeAsync();
          } catch (error) {
            await sink.sendErrorAsync(error).catch(() => {});
          }
        },
      });
    }
  }
  server.serveAsync();
  console.log(node);
}

const [mode, ...args] = Deno.args;
await (mode === "node" ? runNode(...args) : runAgent(...args));
// The library's threads do not keep the process alive.
setInterval(() => {}, 2 ** 30);
