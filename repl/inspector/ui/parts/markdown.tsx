/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { markdownIt, type Token } from "../../../../lib/deps/markdown_it.ts";
import { type ComponentChildren, h, useMemo, type VNode } from "../../../../lib/deps/preact.ts";
import { ExternalLink } from "../widgets/controls.tsx";
import { RemoteFile } from "./files.tsx";

const parser = markdownIt({ html: false, linkify: true, breaks: true });

/** An agent's text as Markdown. It is built from tokens, so no HTML is ever parsed. */
export function Markdown({ agentId, text }: { agentId: string; text: string }): VNode {
  return useMemo(
    () => <div class="markdown">{build(parser.parse(text, {}), agentId)}</div>,
    [text],
  );
}

function build(tokens: Token[], agentId: string): ComponentChildren[] {
  const open: { token?: Token; children: ComponentChildren[] }[] = [{ children: [] }];
  for (const token of tokens) {
    if (token.hidden) continue;
    if (token.nesting === 1) {
      open.push({ token, children: [] });
      continue;
    }
    const closed = token.nesting === -1 ? open.pop()! : undefined;
    const node = closed ? container(closed.token!, closed.children) : leaf(token, agentId);
    open.at(-1)!.children.push(node);
  }
  return open[0].children;
}

function container(token: Token, children: ComponentChildren[]): VNode {
  const attribute = (name: string): string | undefined => token.attrGet(name)?.toString();
  if (token.tag === "a") return <ExternalLink href={attribute("href")}>{children}</ExternalLink>;
  // The agent's headings rank below the page's own.
  if (/^h\d$/.test(token.tag)) return <p class={`heading ${token.tag}`}>{children}</p>;
  const textAlign = attribute("style")?.split(":")[1];
  return h(token.tag, { start: attribute("start"), style: { textAlign } }, children) as VNode;
}

function leaf(token: Token, agentId: string): ComponentChildren {
  const { type, tag, content, children } = token;
  if (type === "inline") return build(children ?? [], agentId);
  if (type === "code_inline") return <code>{content}</code>;
  if (type === "fence" || type === "code_block") return <pre class="code">{content}</pre>;
  if (tag === "br" || tag === "hr") return h(tag, null);
  if (type !== "image") return content;
  const url = String(token.attrGet("src"));
  if (url.startsWith("data:")) return <img src={url} alt={content} />;
  return (
    <RemoteFile
      agentId={agentId}
      link={{ kind: "link", name: content, mediaType: "", url }}
    />
  );
}
