/** Runs the real `a2ash inspect` in another process, and calls its API as a page would. */
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { createParser } from "../../lib/deps/eventsource_parser.ts";
import { type RunOptions, spawnCli, tempDir } from "./cli.ts";

const PATIENCE = 60_000;

/** Starts the command on a free port. Disposing of it checks that it printed no error. */
export async function runInspector(args: string[] = [], options: RunOptions = {}) {
  const home = await tempDir();
  const port = args.includes("--port") || options.env?.PORT ? [] : ["--port", "0"];
  const child = spawnCli(["inspect", "--no-open", ...port, ...args], {
    home: home.path,
    ...options,
  });
  const stderr = child.stderr.text();
  const lines = createInterface(Readable.from(child.stdout));
  const { value: url } = await lines[Symbol.asyncIterator]().next();
  if (!url) assert.fail(await stderr);
  let stopped: Promise<Deno.CommandStatus> | undefined;
  const stop = () => stopped ??= (child.kill(), child.status);
  return {
    url: url as string,
    origin: new URL(url).origin,
    pid: child.pid,
    stop,
    stderr,
    async [Symbol.asyncDispose]() {
      await Promise.all([stop(), child.stdin.close()]);
      await home[Symbol.asyncDispose]();
      assert.doesNotMatch(await stderr, /error|Deno\.serve/i);
    },
  };
}

/** A client that has opened the printed link, and follows the feed. */
export async function signIn(url: string, headers: Record<string, string> = {}) {
  const { origin, search } = new URL(url);
  // A hosted inspector has no token, and sets its cookie on the first call to its API.
  const page = await fetch(search ? url : `${origin}/api/agents/saved`, { headers });
  await page.body?.cancel();
  const cookie = page.headers.get("set-cookie")!.split(";")[0];
  const request = (path: string, init: RequestInit = {}) =>
    fetch(`${origin}/${path}`, { ...init, headers: { cookie, ...init.headers } });

  /** All the text that the server has sent. */
  const received: string[] = [];
  // deno-lint-ignore no-explicit-any
  const topics: Record<string, Map<string, any>> = {};
  let changed = Promise.withResolvers<void>();
  const parser = createParser({
    onEvent({ data }) {
      received.push(data);
      for (const [topic, key, value] of JSON.parse(data)) {
        const values = topics[topic] ??= new Map();
        value === undefined ? values.delete(key) : values.set(key, value);
      }
      changed.resolve();
      changed = Promise.withResolvers();
    },
  });
  const hangUp = new AbortController();
  const feed = (await request("api/feed")).body!
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }), { signal: hangUp.signal })
    .catch(() => {});

  return {
    cookie,
    request,
    received,
    values: (topic: string) => [...topics[topic]?.values() ?? []],
    /** Calls a route, as in `POST agents`. */
    async call(route: string, json?: unknown) {
      const [method, path] = route.split(" ");
      const headers = { "content-type": "application/json" };
      const response = await request(`api/${path}`, {
        method,
        headers,
        body: JSON.stringify(json),
      });
      received.push(await response.text());
      return { status: response.status, body: JSON.parse(received.at(-1)!) };
    },
    /** The latest value of a topic, once it passes a test. */
    // deno-lint-ignore no-explicit-any
    async until(topic: string, test: (value: any) => unknown) {
      let isLate = false;
      const timer = setTimeout(() => (isLate = true, changed.resolve()), PATIENCE);
      using _ = { [Symbol.dispose]: () => clearTimeout(timer) };
      while (true) {
        const latest = [...topics[topic]?.values() ?? []].at(-1);
        if (latest !== undefined && test(latest)) return latest;
        assert.ok(!isLate, `Still waiting on ${JSON.stringify(latest)}`);
        await changed.promise;
      }
    },
    async [Symbol.asyncDispose]() {
      hangUp.abort();
      await feed;
    },
  };
}
