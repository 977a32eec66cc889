import { type Binding, connect } from "../../mod.ts";

/** `options` are more options for `connect`, as JSON. */
export async function open(url: string, transport: Binding, amount: number, options = "{}") {
  const agent = await connect(url, { transport, ...JSON.parse(options) });
  return {
    send: () => agent.send("When?"),
    async stream(text: string) {
      const stream = agent.stream(text);
      for await (const _ of stream);
      return (await stream).text;
    },
    list: async () => (await agent.listTasks({ contextId: String(amount) })).length,
  };
}
