import assert from "node:assert/strict";
import { Session } from "../../lib/client/session/session.ts";
import { Files } from "../../repl/inspector/server/files.ts";
import { maskForPage, PartViewer } from "../../repl/inspector/server/part_views.ts";

Deno.test("a text of many short lines is cut at 1,000, and kept whole", async () => {
  await using session = new Session();
  const files = new Files(session);
  const viewer = new PartViewer(files, session.secrets);
  const text = "- a\n".repeat(5000);
  const [view] = viewer.parts([{ text }]);
  assert.ok(view.kind === "text" && view.whole);
  assert.equal(view.text, `${"- a\n".repeat(1000)}…`);
  assert.equal(await files.respond(view.whole.href.split("/").at(-1)!)!.text(), text);
  const growing = viewer.growingText(`${text}end`);
  assert.ok(growing.kind === "text" && growing.text.length < 5000 && growing.text.endsWith("end"));
});

Deno.test("a text that is still arriving holds back what may be the start of a credential", async () => {
  await using session = new Session();
  session.secrets.add("hunter2-of-the-harbour");
  const viewer = new PartViewer(new Files(session), session.secrets);
  assert.deepEqual(viewer.growingText("It is hunter2-of"), { kind: "text", text: "It is " });
});

Deno.test("a short password is masked in an error, and is left as a word of an answer", async () => {
  await using session = new Session();
  session.secrets.add("password", "hunter2-of-the-harbour");
  const viewer = new PartViewer(new Files(session), session.secrets);
  const text = "My password is not hunter2-of-the-harbour.";
  const answer = [...viewer.parts([{ text }]), viewer.growingText(text)];
  const shown = maskForPage(session.secrets, { answer, problem: text });
  assert.deepEqual(
    shown.answer.map((it) => it.text),
    Array(2).fill("My password is not [masked]."),
  );
  assert.equal(shown.problem, "My [masked] is not [masked].");
});
