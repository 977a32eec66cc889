export { AgentCard } from "npm:@a2a-js/sdk@1.3.0";
export {
  type Client,
  ClientFactory,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from "npm:@a2a-js/sdk@1.3.0/client";
