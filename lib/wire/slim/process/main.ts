/**
 * The process in which SLIM's native library runs. It reads a `Setup` and then `Order`s from stdin,
 * and writes `Outcome`s to stdout. It may import no package but that library.
 */
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Order, Outcome } from "../messages.ts";
import { makeCall } from "./call.ts";
import { Link, type LinkError } from "./link.ts";

/** How long the last sessions have to close, so that agents need not wait for them to expire. */
const CLOSING_TIME = 200;

const calls = new Map<number, { drop: AbortController; done: Promise<void> }>();
let link: Promise<Link> | undefined;

function take({ id, call }: Order): void {
  if (!call) return calls.get(id)?.drop.abort();
  const drop = new AbortController();
  const tell = (outcome: Outcome): void =>
    void process.stdout.write(`${JSON.stringify([id, outcome])}\n`);
  const done = link!.then(
    (link) => makeCall(link, call, drop.signal, tell),
    ({ failure }: LinkError) => tell({ failure }),
  ).finally(() => calls.delete(id));
  calls.set(id, { drop, done });
}

for await (const line of createInterface({ input: process.stdin })) {
  if (link) take(JSON.parse(line));
  // A failure to open is told to each call.
  else (link = Link.open(JSON.parse(line))).catch(() => {});
}
for (const { drop } of calls.values()) drop.abort();
const closing = [
  ...calls.values().map(({ done }) => done),
  link?.then(({ idle }) => idle.closeAll()),
];
await Promise.race([Promise.allSettled(closing), sleep(CLOSING_TIME)]);
process.exit();
