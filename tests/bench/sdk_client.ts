import "npm:@bufbuild/protobuf@2.17.0/wire";
import "npm:@grpc/grpc-js@1.14.7";
import { SendMessageRequest } from "npm:@a2a-js/sdk@1.3.0";
import {
  ClientFactory,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from "npm:@a2a-js/sdk@1.3.0/client";
import { GrpcTransportFactory } from "npm:@a2a-js/sdk@1.3.0/client/grpc";

const FACTORIES = {
  jsonrpc: JsonRpcTransportFactory,
  rest: RestTransportFactory,
  grpc: GrpcTransportFactory,
};

export async function open(url: string, transport: keyof typeof FACTORIES) {
  const client = await new ClientFactory({ transports: [new FACTORIES[transport]()] })
    .createFromUrl(url);
  const request = (text: string) =>
    SendMessageRequest.fromJSON({
      message: { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }] },
    });
  return {
    send: () => client.sendMessage(request("When?")),
    async stream(text: string) {
      let answer = "";
      for await (const { payload } of client.sendMessageStream(request(text))) {
        if (payload?.$case === "artifactUpdate") {
          answer += payload.value.artifact?.parts[0].content?.value;
        }
      }
      return answer;
    },
  };
}
