/** The shell of every offline page: one file that loads nothing and runs only its own script. */
import { createHash } from "node:crypto";
import { stripTypeScriptTypes } from "node:module";
import { type Content, Markup, markup } from "../markup.ts";
import { SHARED_MODULES, SHARED_STYLES } from "./sources.ts";

/** What a page adds to the shell. */
export interface Page {
  title: string;
  /** Its style sheets. */
  styles: string[];
  /** The source text of its TypeScript modules, each after those that it imports. */
  modules: string[];
  /** What its script reads with `pageData()`. */
  data: unknown;
  /** What stands on the page until the script replaces it, and where scripts are blocked. */
  fallback: Content;
}

/** A whole HTML document. */
export function page({ title, data, fallback, ...own }: Page): string {
  const styles = inline([...SHARED_STYLES, ...own.styles]);
  const script = inline([...SHARED_MODULES, ...own.modules].map(asScript));
  const policy = [
    "default-src 'none'",
    `style-src ${hashOf(styles)}`,
    `script-src ${hashOf(script)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  // With no `<` in the JSON, nothing in it can end the element that holds it.
  const json = new Markup(JSON.stringify(data).replaceAll("<", "\\u003c"));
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
    <pre class="code">${fallback}</pre>
    <script id="data" type="application/json">${json}</script>
    <script type="module">${script}</script>
    </body>
    </html>
  `.source;
}

/** `2026-03-01 09:30:00 UTC`. */
export function timestamp(time: string | number): string {
  return new Date(time).toISOString().replace("T", " ").replace(/\..*/, " UTC");
}

/**
 * A module as a piece of the page's one script, which is made without a bundler so that writing a
 * page needs no `--allow-run`. Its exports become variables that later pieces see, so modules must
 * export only declarations, under names that no other exports, and import them without renaming.
 */
function asScript(source: string): string {
  const code = stripTypeScriptTypes(source).replace(/^import [^;]*;/gm, "");
  const exported = code.matchAll(/^export (?:async )?(?:function|class|const) (\w+)/gm);
  const names = Array.from(exported, ([, name]) => name).join(", ");
  const body = code.replace(/^export (\{\};)?/gm, "").replace(/\s+\n/g, "\n");
  return `const { ${names} } = (() => {\n${body}\nreturn { ${names} };\n})();`;
}

/** Joins sources with LF line ends, since a browser converts CRLF before it checks the hash. */
function inline(sources: string[]): Markup {
  return new Markup(sources.join("\n").replaceAll("\r\n", "\n"));
}

function hashOf({ source }: Markup): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}
