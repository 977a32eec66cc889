// The walk in docs/guides/second-hop.md, with two real Google ADK agents.
import assert from "node:assert/strict";
import { a2ash, tempDir } from "../support/cli.ts";
import { serving } from "../tap/serving.ts";
import { startAdkTeamMember } from "./frameworks.ts";

const PAGE = Deno.readTextFileSync(new URL("../../docs/guides/second-hop.md", import.meta.url));
const SCENARIO = /^```yaml\n(# budget.yaml[^]*?)^```/m.exec(PAGE)![1];

Deno.test("a wrong answer is found through a tap, and the planner is tested without the worker", async () => {
  await using folder = await tempDir();
  const home = folder.path;
  await using real = new AsyncDisposableStack();
  const worker = real.use(await startAdkTeamMember("worker"));
  const tap = real.use(await serving(["tap", worker.url, "--save", "worker.mock.yaml"], home));
  await using planner = await startAdkTeamMember("planner", tap.url);

  const { stdout } = await a2ash(["send", "-a", planner.url, "budget 100 USD"], { home });
  assert.equal(stdout, "Your budget: That is 900 EUR.\n");
  await real.disposeAsync();
  // The worker was asked the right thing, so the wrong answer is its own.
  assert.match(tap.stdout, /→ fx_worker {2}\w+ convert 100 USD {2}← completed · That is 900 EUR\./);
  assert.doesNotMatch(tap.stderr, /warning/);

  const scenario = SCENARIO.replace("9100", new URL(tap.url).port);
  async function test(text: string) {
    Deno.writeTextFileSync(`${home}/budget.yaml`, text);
    return await a2ash(["test", "budget.yaml", "-a", planner.url, "--bearer", "a-user-token"], {
      home,
    });
  }
  const asRecorded = await test(scenario);
  assert.equal(asRecorded.code, 1);
  assert.match(asRecorded.stdout, /Your budget: That is 900 EUR/);

  const path = `${home}/worker.mock.yaml`;
  Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace("900 EUR", "90 EUR"));
  const mended = await test(scenario);
  assert.equal(mended.code, 0, mended.stdout + mended.stderr);

  const unforeseen = await test(scenario.replace("budget 100 USD", "budget 200 USD"));
  assert.equal(unforeseen.code, 1);
  assert.match(unforeseen.stdout, /no reply that fits, for the message "convert 200 USD"/);
});
