import { redrawOverlays, stdout } from "../../lib/terminal/channels.ts";
import { openInBrowser } from "../../lib/terminal/open_browser.ts";
import { script } from "../inspector/server/scripts.ts";
import { startInspector } from "../inspector/server/start.ts";
import { BadArguments, type CommandContext } from "./parse.ts";

/** The link of the inspector that this REPL has started. */
let url: string | undefined;

/** `.inspect`: shows the REPL's own session in a browser. */
export async function inspect(
  [flag]: string[],
  { workspace: { session, options }, interactive }: CommandContext,
): Promise<void> {
  if (flag !== undefined && flag !== "--no-open") throw new BadArguments();
  await script("app");
  const { webhookUrl } = options;
  url ??= (await startInspector(session, { webhookUrl, onAnswered: redrawOverlays })).url;
  stdout.line(url);
  if (interactive && !flag) openInBrowser(url);
}
