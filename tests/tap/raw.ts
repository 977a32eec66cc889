/** Agents and callers that are plain sockets, for tests that care about every byte. */
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** Waits until a condition holds. */
export async function until(holds: () => unknown) {
  const giveUp = Date.now() + 60_000;
  while (!holds()) {
    if (Date.now() > giveUp) throw new Error(`This never held: ${holds}`);
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
}

/** A socket, with all that it has read as Latin-1. */
function tracked(socket: Socket) {
  const peer = { socket, text: "", isClosed: false, error: undefined as string | undefined };
  socket.on("data", (chunk) => peer.text += chunk.toString("latin1"))
    .on("error", (error: Error & { code?: string }) => peer.error = error.code)
    .on("close", () => peer.isClosed = true);
  return peer;
}

/** A server that has no card, and leaves every other request to the test. */
export async function rawAgent() {
  const peers: ReturnType<typeof tracked>[] = [];
  const sockets: Socket[] = [];
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.push(socket);
    const peer = tracked(socket);
    socket.once("data", () => {
      if (!/^GET \/(\.well-known\S*)? /.test(peer.text)) return void peers.push(peer);
      socket.end("HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    peers,
    /** The next connection, once it has sent a text. */
    async accept(ending: string) {
      await until(() => peers[0]?.text.includes(ending));
      return peers.shift()!;
    },
    async [Symbol.asyncDispose]() {
      sockets.forEach((socket) => socket.destroy());
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** Sends bytes to a URL's port. */
export function rawCall(url: string, text: string) {
  const peer = tracked(connect({ host: "127.0.0.1", port: Number(new URL(url).port) }));
  peer.socket.write(text, "latin1");
  return Object.assign(peer, { [Symbol.dispose]: () => void peer.socket.destroy() });
}
