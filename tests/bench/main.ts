/**
 * Runs each piece of work beside what it is compared with, turn about in fresh processes, and
 * prints the medians and their ratio. Arguments pick the rows whose names contain them.
 *
 * The rows beside a peer need it on the PATH: `pip install a2a-proof`, and
 * `go install github.com/a2aproject/a2a-go/v2/cmd/a2a@v2.5.0` for the official CLI.
 */
import { fileURLToPath } from "node:url";
import { table } from "../../lib/view/table.ts";
import { unpainted } from "../../lib/view/text.ts";
import { bundleProject } from "../../packaging/bundle.ts";
import { spawnAgent } from "../support/agents/spawn.ts";
import { cleanEnv, CLI, tempDir } from "../support/cli.ts";
import { openRoutes, type Route } from "./routes.ts";

const here = (name: string) => fileURLToPath(import.meta.resolve(`./${name}`));
await using agent = await spawnAgent(Deno.execPath(), ["run", "-A", here("agent.ts")]);
await using real = await spawnAgent(Deno.execPath(), [
  "run",
  "-A",
  here("../support/agents/js_sdk_agent.ts"),
]);
await using home = await tempDir();
await using others = await openRoutes(agent.url, home.path);

const cli = (...args: string[]) => [CLI, ...args, "-a", agent.url];
const work = (
  client: string,
  transport: string,
  kind: string,
  amount: number,
  url = agent.url,
) => [here("work.ts"), client, url, transport, kind, String(amount)];
const floor = [here("plain_fetch.ts"), agent.url];
const config = `${home.path}/settings.yaml`;
Deno.writeTextFileSync(config, "timeout: 20s\n");
const PROMPT = here("first_output.ts");
const MIB = 2 ** 20;

function scenarios(count: number) {
  const path = `${home.path}/${count}.yaml`;
  const test = (n: number) =>
    `  - name: Test ${n}\n    steps:\n      - send: When?\n        expect: { state: completed, text: { contains: nine } }\n`;
  Deno.writeTextFileSync(
    path,
    `tests:\n${Array.from({ length: count }, (_, n) => test(n)).join("")}`,
  );
  return cli("test", path);
}

type Row = [name: string, subject: string[], besideName: string, beside: string[], runs: number];
const versusSdk = (name: string, kind: string, amount: number) =>
  ["jsonrpc", "rest", "grpc"].map((
    via,
  ): Row => [
    `${name}, ${via}`,
    work("a2ash", via, kind, amount),
    "JS SDK",
    work("sdk", via, kind, amount),
    5,
  ]);
const versusTenth = (
  name: string,
  of: (amount: number) => string[],
  amount: number,
): Row => [name, of(amount), "a tenth", of(amount / 10), 5];

/** Programs that are run as they are, and not by Deno. */
const PEERS = ["a2a", "a2a-proof"];

/** The same tests for a2ash and for a2a-proof. Both stream, and may run 32 things at once. */
function versusProof(name: string, tests: number, trials: number, text: string): Row {
  const expect = "expect: { state: completed, text: { contains: nine } }";
  const write = (file: string, head: string, body: string) => {
    const path = `${home.path}/${tests}x${trials}.${file}.yaml`;
    const test = (_: unknown, n: number) => `  - { name: T${n}, trials: ${trials}, ${body} }\n`;
    Deno.writeTextFileSync(path, `${head}\n${Array.from({ length: tests }, test).join("")}`);
    return path;
  };
  const ours = write("a2ash", "tests:", `steps: [{ send: ${text}, stream: true, ${expect} }]`);
  const head = `version: 1\nagent: { url: "${agent.url}/http" }\nscenarios:`;
  const theirs = write("proof", head, `message: ${text}, ${expect}`);
  const jobs = ["--jobs", "32"];
  return [name, cli("test", ours, ...jobs), "a2a-proof", ["a2a-proof", "run", theirs, ...jobs], 3];
}
const versusGo = (name: string, args: string[], runs: number): Row => [
  `${name}, npm bundle, beside a peer`,
  [`${bundle}/cli.js`, "send", ...args, "-a", agent.url],
  "Go CLI",
  ["a2a", "send", agent.url, ...args],
  runs,
];
const library = (kind: string) => (amount: number) => work("a2ash", "jsonrpc", kind, amount);

/** The start-up rows, for the command at `path`. */
function startUp(from: string, path: string): Row[] {
  const oneShot = (name: string, ...args: string[]): Row => [
    `one-shot ${name}, ${from}`,
    [path, ...args, "-a", agent.url],
    "plain fetch",
    floor,
    21,
  ];
  return [
    oneShot("send", "send", "When?"),
    oneShot("send with a config file", "send", "When?", "--config", config),
    oneShot("card get", "card", "get"),
    oneShot("eval", "eval", 'send("When?")'),
    [
      `REPL's first prompt, ${from}`,
      [PROMPT, path, agent.url],
      "plain fetch",
      [PROMPT, ...floor],
      11,
    ],
  ];
}

/** The same work by a route, and straight to the agent. */
function versusPlain({ name, url, flags, options }: Route): Row[] {
  const send = [CLI, "send", "When?", "-a", url, ...flags];
  const inLibrary = (what: string, kind: string, amount: number): Row => {
    const routed = [...work("a2ash", "jsonrpc", kind, amount, url), JSON.stringify(options)];
    return [`${what}, by way of ${name}`, routed, "without", library(kind)(amount), 5];
  };
  return [
    [`one-shot send, by way of ${name}`, send, "without", cli("send", "When?"), 11],
    ...options ? [inLibrary("2,000 calls, 50 at once", "crowd", 2000)] : [],
    ...options ? [inLibrary("200,000 chunks", "chunks", 200_000)] : [],
  ];
}

const bundle = `${home.path}/bundle`;
bundleProject(here("../.."), `${home.path}/build`, bundle);

const ROWS: Row[] = [
  ...startUp("npm bundle", `${bundle}/cli.js`),
  ...startUp("source", CLI),
  ["one-shot send on gRPC", cli("send", "When?", "--transport", "grpc"), "plain fetch", floor, 5],
  ["one small test", scenarios(1), "plain fetch", floor, 5],
  ["loading the conformance suite", [CLI, "conformance", "--list"], "plain fetch", floor, 5],
  versusGo("one-shot send", ["When?"], 21),
  versusGo("50,000 chunks", ["chunks 50000", "--stream"], 3),
  versusProof("one small test, beside a peer", 1, 1, "When"),
  versusProof("20 trials of 1 s, beside a peer", 1, 20, "wait"),
  versusProof("500 tests, beside a peer", 500, 1, "When"),
  ...versusSdk("200,000 chunks", "chunks", 200_000),
  ["200,000 chunks, send --stream", cli("send", "--stream", "chunks 200000"), "JS SDK script", [
    ...work("sdk", "jsonrpc", "chunks", 200_000),
    "whole",
  ], 5],
  ["200,000 chunks, eval", cli("eval", '(await stream("chunks 200000")).text'), "JS SDK script", [
    ...work("sdk", "jsonrpc", "chunks", 200_000),
    "whole",
  ], 5],
  [
    "200,000 status events",
    work("a2ash", "jsonrpc", "statuses", 200_000),
    "JS SDK",
    work("sdk", "jsonrpc", "statuses", 200_000),
    5,
  ],
  ...versusSdk("2,000 calls in sequence", "calls", 2000),
  ...versusSdk("2,000 calls, 50 at once", "crowd", 2000),
  ...[["in sequence", "calls"], ["50 at once", "crowd"]].map(([how, kind]): Row => [
    `500 calls to an SDK agent, ${how}`,
    work("a2ash", "jsonrpc", kind, 500, real.url),
    "JS SDK",
    work("sdk", "jsonrpc", kind, 500, real.url),
    5,
  ]),
  ...others.routes.flatMap(versusPlain),
  versusTenth("one 50 MiB event", library("bytes"), 50 * MIB),
  versusTenth("10,000 scenario tests", scenarios, 10_000),
  versusTenth(
    "10,000 trials, 200 at once",
    (count) => [...scenarios(1), "--trials", `${count}`, "-j", "200"],
    10_000,
  ),
  versusTenth("listing 100,000 tasks", library("list"), 100_000),
  versusTenth("1,000,000 status events", library("statuses"), 1_000_000),
];

/** The time that the script says its work took, or else the whole process's; and its peak memory. */
async function measure(args: string[], probe = false) {
  const started = performance.now();
  const [program, ...rest] = PEERS.includes(args[0])
    ? args
    : [Deno.execPath(), "run", "-A", ...probe ? ["--preload", here("peak.ts")] : [], ...args];
  const { success, stderr } = await new Deno.Command(program, {
    args: rest,
    env: { ...cleanEnv(home.path), PATH: `${home.path}/bin:${Deno.env.get("PATH")}` },
    stdout: "null",
  }).output();
  const whole = performance.now() - started;
  const text = new TextDecoder().decode(stderr);
  if (!success) throw new Error(`${args.join(" ")} failed:\n${text}`);
  const figure = (name: string) => Number(new RegExp(`^${name} (.+)`, "m").exec(text)?.[1]);
  return { ms: args.at(-1) === "whole" ? whole : figure("took") || whole, peak: figure("peak") };
}

function isInstalled(program: string) {
  try {
    return new Deno.Command(program, { args: ["--version"] }).outputSync().success;
  } catch {
    return false;
  }
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
const lines = [];
for (const [name, subject, besideName, beside, runs] of ROWS) {
  if (Deno.args.length > 0 && !Deno.args.some((word) => name.includes(word))) continue;
  if (PEERS.includes(beside[0]) && !isInstalled(beside[0])) {
    lines.push([name, "–", besideName, `${beside[0]} is not on the PATH`, "–"]);
    continue;
  }
  console.error(`${name}…`);
  const probe = Deno.build.os === "linux";
  const peaks = [(await measure(subject, probe)).peak, (await measure(beside, probe)).peak];
  const times: number[][] = [[], []];
  for (let run = 0; run < runs * 2; run++) {
    times[run % 2].push((await measure(run % 2 ? beside : subject)).ms);
  }
  const [ours, theirs] = times.map(median);
  const cell = (ms: number, peak: number) =>
    `${ms.toFixed(0)} ms${peak ? `, ${(peak / 1e6).toFixed(0)} MB` : ""}`;
  lines.push([
    name,
    cell(ours, peaks[0]),
    besideName,
    cell(theirs, peaks[1]),
    `${(ours / theirs).toFixed(2)}x`,
  ]);
}
const head = ["Work", "a2ash", "Beside", "Its figures", "Time ratio"];
if (lines.length > 0) console.log(unpainted(table(lines, { head })));

// These need Chromium, and print tables of their own.
for (const name of ["inspector", "traffic_pane"]) {
  if (Deno.args.length > 0 && !Deno.args.includes(name)) continue;
  await new Deno.Command(Deno.execPath(), { args: ["run", "-A", here(`${name}.ts`)] }).spawn()
    .status;
}
