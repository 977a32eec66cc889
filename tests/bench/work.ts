/** Does one piece of work through one client, and prints the time and CPU time of the work alone. */
import assert from "node:assert/strict";
import process from "node:process";

const [client, url, transport, work, size, options] = Deno.args;
const amount = Number(size);

interface Client {
  send(): Promise<unknown>;
  /** Reads every event, and gives the answer's text. */
  stream(text: string): Promise<string>;
  list?(): Promise<number>;
}

const { open } = await import(import.meta.resolve(`./${client}_client.ts`));
const agent: Client = await open(url, transport, amount, options);
await agent.send();

const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
if (work === "calls" || work === "crowd") {
  const lanes = work === "crowd" ? 50 : 1;
  await Promise.all(Array.from({ length: lanes }, async () => {
    for (let call = 0; call < amount / lanes; call++) await agent.send();
  }));
} else if (work === "list") assert.equal(await agent.list!(), amount);
else {
  const { length } = await agent.stream(`${work} ${amount}`);
  if (work !== "statuses") assert.equal(length, work === "chunks" ? amount * 5 : amount);
}
console.error(`took ${performance.now() - started}`);
const { user, system } = process.cpuUsage(cpuBefore);
console.error(`cpu ${(user + system) / 1000}`);
Deno.exit();
