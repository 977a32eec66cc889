import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { AgentCard, generateAgentCardSignature } from "npm:@a2a-js/sdk@1.3.0";
import {
  browse,
  CLIENT_SECRET,
  guardedAgent,
  identityProvider,
} from "../../auth/identity_provider.ts";
import { cardFor, serve } from "../../support/agents/mock.ts";
import { showcaseAgent } from "../../support/agents/showcase.ts";
import { tempDir } from "../../support/cli.ts";
import {
  addAgent,
  closedAddress,
  openInspector,
  openTab,
  press,
  say,
  sees,
  write,
} from "./harness.ts";

Deno.test("agents are added in the page", async (t) => {
  await using agent = showcaseAgent();
  await using home = await tempDir();
  Deno.mkdirSync(`${home.path}/.a2aagents`);
  const saved = { ...cardFor(agent.url), name: "Saved Desk" };
  Deno.writeTextFileSync(`${home.path}/.a2aagents/desk.json`, JSON.stringify(saved));
  await using opened = await openInspector([], {
    home: home.path,
    env: { PIER: "from-a-variable" },
  });
  const { page } = opened;
  const pane = page.getByRole("main");
  const lastHeaders = () => agent.requests.at(-1)!.headers;

  await t.step("by the keyboard alone", async () => {
    const { keyboard } = page;
    await page.locator("[aria-label=Address]:focus").waitFor();
    await keyboard.type(`${agent.url}\n`);
    await page.locator("[aria-label=Message]:focus").waitFor();
    await keyboard.type("Ahoy\n");
    await sees(pane, "Noted.");
    for (let presses = 0; !await page.locator("[role=tab]:focus").count(); presses++) {
      assert.ok(presses < 20);
      await keyboard.press("Shift+Tab");
    }
    await keyboard.press("ArrowRight");
    await sees(pane, "Says when boats go.");
    await keyboard.press("Home");
    await sees(pane, "Noted.");
    assert.equal(await page.locator("[role=tab]:focus").innerText(), "Chat");
  });

  await t.step("from the saved ones", async () => {
    await press(page, "Add agent");
    await pane.getByRole("button", { name: "Saved Desk" }).click();
    await page.getByPlaceholder("Message Saved Desk").waitFor();
    await sees(await say(page, "Ahoy"), "Noted.");
    assert.equal(await page.locator(".turn").count(), 1);
  });

  await t.step("with no card", async () => {
    await press(page, "Add agent");
    await pane.getByText("Options").click();
    await pane.getByLabel("It has no card").check();
    await pane.getByLabel("Binding").selectOption("JSON-RPC");
    await pane.getByLabel("Address", { exact: true }).fill(`${agent.url}/rpc`);
    await press(pane, "Connect");
    await sees(await say(page, "Ahoy"), "Noted.");
    assert.equal(agent.requests.at(-1)!.url.pathname, "/rpc");
    assert.equal(await page.getByRole("tab", { name: "Card" }).count(), 0);
  });

  await t.step("with credentials of each kind, which never come back", async () => {
    const section = page.getByRole("region", { name: "Credentials" });
    async function add(kind: string, fields: Record<string, string>, listed: string) {
      await press(section, kind);
      if (fields.Variable) await section.getByLabel("environment variable").check();
      for (const [label, value] of Object.entries(fields)) {
        await section.getByLabel(label, { exact: true }).fill(value);
      }
      await press(section, "Add");
      await sees(section, listed);
    }
    await openTab(page, "Connection");
    await add("Basic", { User: "ann", Password: "hunter2-basic" }, "Basic login");
    await add("API key", { Variable: "NO_SUCH" }, "NO_SUCH is not set");
    await add("API key", { Variable: "PIER" }, "$PIER");
    await add("Header", { "Header name": "X-Crew", Value: "hunter2-crew" }, "Header X-Crew");
    await openTab(page, "Chat");
    await sees(await say(page, "headers"), '"x-crew":"[masked]"');
    assert.equal(lastHeaders().get("authorization"), `Basic ${btoa("ann:hunter2-basic")}`);
    assert.equal(lastHeaders().get("x-api-key"), "from-a-variable");
    assert.equal(lastHeaders().get("x-crew"), "hunter2-crew");
    const kept = await page.content() + await page.evaluate("JSON.stringify(sessionStorage)");
    assert.doesNotMatch(kept, /hunter2|from-a-variable|YW5uOm/);
  });

  await t.step("and one that fails shows the step, then connects at another address", async () => {
    await addAgent(page, closedAddress());
    const steps = page.getByRole("list", { name: "Steps of connecting" });
    await steps.getByRole("img", { name: "failed" }).waitFor();
    assert.match(await steps.innerText(), /tcp[^]*refused/);
    await pane.getByLabel("Address", { exact: true }).fill(agent.url);
    await press(pane, "Reconnect");
    await page.getByPlaceholder("Message Ferry Desk").waitFor();
    await openTab(page, "Connection");
    await press(pane, "Diagnose");
    await sees(steps, "the agent answers without credentials");
    await press(pane, "Remove");
    await page.locator(".agent-row").nth(3).waitFor({ state: "detached" });
  });

  await t.step("and a card's faults show at their lines", async () => {
    await using faulty = showcaseAgent((url) => ({ ...cardFor(url), version: 1 }));
    await addAgent(page, faulty.url);
    await openTab(page, "Card 1 error");
    await press(pane, "Show in the JSON");
    assert.match(await pane.locator(".line.flagged").innerText(), /"version": 1/);
    await press(pane, "Edit a copy");
    await sees(pane, "Line 4");
    await write(page, "Agent card", '{\n  "name": "Desk",\n}');
    await sees(pane, "The card is not JSON");
    await write(page, "Agent card", JSON.stringify(cardFor(faulty.url)));
    await sees(pane, /^Valid$/);
  });

  await t.step("and a card's signature is verified, until the card is changed", async () => {
    const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    const keys = [{ ...publicKey.export({ format: "jwk" }), kid: "key-1" }];
    let card: object;
    await using signer = serve(({ url }) =>
      Response.json(url.pathname === "/keys" ? { keys } : card)
    );
    const header = { alg: "ES256", typ: "JOSE", kid: "key-1", jku: `${signer.url}/keys` };
    const sign = generateAgentCardSignature(privateKey, header);
    const { signatures } = await sign(AgentCard.fromJSON(cardFor(signer.url)));
    card = { ...cardFor(signer.url), signatures };
    await addAgent(page, signer.url);
    await openTab(page, "Card");
    await press(pane, "Summary");
    await sees(pane, /^Verified with the key key-1/);
    card = { ...card, name: "Another Desk" };
    await press(pane, "Read the card again");
    await sees(pane, "Not verified");
  });

  await t.step("and a card that is not JSON shows where", async () => {
    await using broken = serve(() => new Response('{\n  "name": "Desk"\n  "skills": []\n}'));
    await addAgent(page, broken.url);
    await openTab(page, "Card");
    await sees(pane, "comma expected");
    await sees(pane, "Line 3");
  });
});

Deno.test("an OAuth login begins in the page", async (t) => {
  using idp = await identityProvider();
  const openIdConnectUrl = `${idp.url}/.well-known/openid-configuration`;
  await using agent = guardedAgent(
    idp,
    () => ({ openIdConnectSecurityScheme: { openIdConnectUrl } }),
  );
  await using opened = await openInspector([agent.url]);
  const { page } = opened;
  await press(await say(page, "Who am I?"), "Set credentials");

  await t.step("with a client secret, and is renewed when it is refused", async () => {
    await page.getByLabel("Client id").fill("robot");
    await page.getByLabel("Client secret").fill("not the secret");
    await press(page, "Log in");
    await sees(page.getByRole("alert"), "invalid_client");
    await page.getByLabel("Client secret").fill(CLIENT_SECRET);
    await press(page, "Log in");
    await sees(page, /as robot/);
    await openTab(page, "Chat");
    await press(page, "Reuse the text");
    await page.keyboard.press("Enter");
    await sees(page, "robot: ferry");
    agent.revokeAll();
    await sees(await say(page, "Who am I?"), "robot: ferry");
  });

  for (const flow of ["Device code", "Authorization code"]) {
    await t.step(`with the flow ${flow}`, async () => {
      await openTab(page, "Connection");
      await press(page, "Remove Bearer token");
      await page.getByLabel("Client id").fill("person");
      await page.getByText("Identity provider and scopes").click();
      await page.getByLabel("Flow").selectOption(flow);
      await press(page, "Log in");
      await browse((await page.getByRole("link", { name: "login page" }).getAttribute("href"))!);
      await sees(page, /as person/);
      await openTab(page, "Chat");
      await sees(await say(page, "Who am I?"), /^person: /);
    });
  }
  for (const token of agent.tokens) assert.ok(!(await page.content()).includes(token));
});
