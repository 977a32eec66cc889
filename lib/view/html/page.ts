/** The shell of every page: one file that loads nothing and runs only its own script. */
import { createHash } from "node:crypto";
import { Markup, markup } from "../markup.ts";
import baseStyles from "./page.css" with { type: "text" };
import baseScript from "./page.browser.js" with { type: "text" };

/** What a page adds to the shell. */
export interface Page {
  title: string;
  styles: string;
  script: string;
  body: Markup;
}

/** A whole HTML document. */
export function page({ title, body, ...own }: Page): string {
  const styles = inline(baseStyles, own.styles);
  const script = inline(baseScript, own.script);
  const policy = [
    "default-src 'none'",
    `style-src ${hashOf(styles)}`,
    `script-src ${hashOf(script)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return markup`<!DOCTYPE html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${new Markup(policy.join("; "))}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <title>${title}</title>
    <style>${styles}</style>
    </head>
    <body>
    ${body}
    <script type="module">${script}</script>
    </body>
    </html>
  `.source;
}

/** `2026-03-01 09:30:00 UTC`. */
export function timestamp(time: string | number): string {
  return new Date(time).toISOString().replace("T", " ").replace(/\..*/, " UTC");
}

/** A browser hashes what it has parsed, in which every line ends in LF. */
function inline(...sources: string[]): Markup {
  return new Markup(sources.join("\n").replaceAll("\r\n", "\n"));
}

function hashOf({ source }: Markup): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}
