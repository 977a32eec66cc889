/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useLayoutEffect, useRef, type VNode } from "../../../../lib/deps/preact.ts";
import type { Finding } from "../../../../lib/protocol/exchange.ts";
import { codeBlock } from "../../../../lib/view/browser/code_block.ts";
import { request } from "../api.ts";

/** One of the plain DOM components that the offline pages share. It is made anew with its inputs. */
export function Embedded({ make, inputs }: { make(): HTMLElement; inputs: unknown[] }): VNode {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => host.current!.replaceChildren(make()), inputs);
  return <div ref={host} />;
}

interface JsonProps {
  text: string;
  findings?: Finding[];
  /** Where all of a shortened text is. */
  href?: string;
}

/** JSON laid out and coloured, with a copy button and any findings at their lines. */
export function JsonBlock({ text, findings, href }: JsonProps): VNode {
  const cut = href ? { whole: async () => await (await request(href)).text() } : undefined;
  const make = (): HTMLElement => codeBlock(text, { findings, cut, name: "JSON" });
  return <Embedded make={make} inputs={[text, findings, href]} />;
}
