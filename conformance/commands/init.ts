import { dirname, join } from "node:path";
import type { Command } from "../../lib/args/command.ts";
import { byDefault, param, toggle } from "../../lib/args/params.ts";
import { sessionCommand } from "../../lib/commands/runtime/session.ts";
import { stderr, stdout } from "../../lib/terminal/channels.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { fileError } from "../../lib/store/read.ts";
import { writeAtomic, writeNew } from "../../lib/store/write.ts";
import { count, plain } from "../../lib/view/text.ts";
import schema from "../scenario.schema.json" with { type: "json" };
import { starterFor } from "./starter_scenario.ts";

/** A copy beside the scenarios works on every machine. The dot keeps `test` from reading it. */
const SCHEMA_FILE = ".a2ash.schema.json";

async function create(path: string, text: string, force?: boolean): Promise<void> {
  try {
    await Deno.mkdir(dirname(path), { recursive: true });
    if (force) return await writeAtomic(path, text);
    if (await writeNew(path, text)) return;
  } catch (error) {
    throw fileError("write", `"${path}"`, error);
  }
  throw new A2ashError("usage", `Cannot write "${path}": it exists`, {
    hint: "name another file, or replace it with --force",
  });
}

/** `init`. */
export const command: Command = sessionCommand({
  params: {
    path: byDefault("scenarios.yaml", param("[file]", 'the file to write, or "-" to print it')),
    force: toggle("--force", "replace the file if it exists"),
  },
  examples: ["init -a localhost:9999", "init flows/smoke.yaml -a demo"],
  async run(session, { path, force }): Promise<void> {
    const { card } = await session.connect();
    const { text, tests } = starterFor(card);
    if (path === "-") return stdout.text(text);
    const head = `# yaml-language-server: $schema=${SCHEMA_FILE}\n`;
    await create(path, head + session.secrets.forAnswers.mask(text), force);
    await create(join(dirname(path), SCHEMA_FILE), `${JSON.stringify(schema, null, 2)}\n`, true);
    stderr.line(
      `Wrote ${count(tests, "test")} to ${
        plain(path)
      }, and ${SCHEMA_FILE} for your editor. To run them:`,
    );
    stderr.line(`  ${session.commandLine("test", path)}`);
  },
});
