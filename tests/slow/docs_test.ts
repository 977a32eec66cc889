/** Runs the examples in the manual. */
import assert from "node:assert/strict";
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { connect, runScenarios, startDemoAgent } from "../../mod.ts";
import { cleanEnv, CLI, tempDir } from "../support/cli.ts";

const ROOT = dirname(CLI);
const PAGES = globSync(["*.md", "docs/**/*.md", "conformance/**/*.md"], { cwd: ROOT });
/** Lines that need another host, a browser or another shell, or that run until they are stopped. */
const NOT_RUN =
  /example\.com|a2ash (inspect|listen|tap|mock|demo-server|auth login)|fpath|fish|npx |deno |npm |git clone|docker /;
/** The files that examples name. */
const FILES = {
  "a.pdf": "%PDF",
  "b.bin": "bytes",
  "smoke.ts": 'assert.equal((await send("hello")).state, "message");',
  "session.txt": 'send("hello")\n',
};

const read = (page: string) => Deno.readTextFileSync(join(ROOT, page));
const blocks = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map((
    [, text],
  ) => text);

async function succeeds(command: string, options: Deno.CommandOptions) {
  const { success, stdout, stderr } = await new Deno.Command(command, { stdin: "null", ...options })
    .output();
  assert.ok(
    success,
    [options.args, ...[stdout, stderr].map((it) => new TextDecoder().decode(it))].join("\n"),
  );
}

for (const page of PAGES) {
  const lines = blocks(page, "sh").flatMap((text) => text.replaceAll("\\\n", "").split("\n"))
    .filter((line) => line.includes("a2ash ") && !NOT_RUN.test(line));
  if (lines.length === 0) continue;
  Deno.test(`the commands in ${page} run`, async () => {
    await using demo = await startDemoAgent();
    await using agent = await connect(demo.url);
    await using home = await tempDir();
    for (const [name, text] of Object.entries(FILES)) {
      Deno.writeTextFileSync(join(home.path, name), text);
    }
    // A YAML example whose first line is a file's name is that file.
    for (const text of blocks(page, "yaml")) {
      const [, name] = /^# ([\w.]+\.yaml)\n/.exec(text) ?? [];
      if (name) Deno.writeTextFileSync(join(home.path, name), text);
    }
    const functions =
      `a2ash() { "${Deno.execPath()}" run -qA "${CLI}" "$@"; }; git() { echo "a diff"; };`;
    for (const line of lines) {
      const { taskId, contextId } = await agent.send("book a ferry");
      const filled = line.replaceAll("localhost:9999", demo.url).replace("TASK_ID", taskId!)
        .replace("CONTEXT_ID", contextId!);
      const env = {
        ...cleanEnv(home.path),
        URL: demo.url,
        AGENT_URL: demo.url,
        GITHUB_STEP_SUMMARY: "summary.md",
        TOKEN: "itk-valid-token",
      };
      await succeeds("bash", {
        args: ["-c", `${functions} ${filled}`],
        cwd: home.path,
        env,
        clearEnv: true,
      });
    }
  });
}

Deno.test("the scenarios on the first pages pass", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  await using dir = await tempDir();
  for (const page of ["README.md", "SKILL.md"]) {
    Deno.writeTextFileSync(join(dir.path, `${page}.yaml`), blocks(page, "yaml")[0]);
  }
  const { verdict, counts } = await runScenarios(agent, dir.path);
  assert.deepEqual([verdict, counts.passed], ["passed", 2]);
});

Deno.test("the TypeScript in the manual, the JSDoc and the example test runs", async () => {
  const documented = globSync("{mod.ts,lib/**/*.ts,conformance/**/*.ts}", { cwd: ROOT }).filter((
    path,
  ) => read(path).includes("@example"));
  const files = [
    "docs/library.md",
    "docs/mock.md",
    "docs/tap.md",
    "docs/examples/ferry_test.ts",
    ...documented,
  ];
  await succeeds(Deno.execPath(), {
    args: ["test", "-A", "--no-check", "--doc", ...files],
    cwd: ROOT,
  });
});

/** The anchors that GitHub gives a page's headings. */
const anchors = (page: string) =>
  read(page).match(/(?<=^#+ ).*/gm)!.map((title) =>
    title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
  );

Deno.test("every link in the manual leads to a file or a heading, and the README lists every page", () => {
  for (const page of PAGES) {
    for (const [link, path, anchor] of read(page).matchAll(/]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(join(ROOT, target)), `${link} in ${page}`);
      if (anchor) assert.ok(anchors(target).includes(anchor), `${link} in ${page}`);
    }
    if (page.startsWith("docs")) assert.ok(read("README.md").includes(`(${page})`), page);
  }
});
