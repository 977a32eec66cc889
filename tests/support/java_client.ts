import { once } from "node:events";
import { request } from "node:http";

/** Posts JSON with the headers of Java's HTTP client, and gives the status of the answer. */
export async function postAsJava(url: string, json: unknown) {
  const headers = { Connection: "Upgrade, HTTP2-Settings", Upgrade: "h2c", "HTTP2-Settings": "" };
  const sent = request(url, { method: "POST", headers, agent: false }).end(JSON.stringify(json));
  const [response] = await once(sent, "response");
  response.destroy();
  return response.statusCode;
}
