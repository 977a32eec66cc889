/** The floor: get the card, send one message and print the answer, with no library and no checks. */
const card = await (await fetch(`${Deno.args[0]}/.well-known/agent-card.json`)).json();
const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text: "When?" }] };
const response = await fetch(card.supportedInterfaces[0].url, {
  method: "POST",
  headers: { "content-type": "application/json", "a2a-version": "1.0" },
  body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendMessage", params: { message } }),
});
console.log((await response.json()).result.task.artifacts[0].parts[0].text);
