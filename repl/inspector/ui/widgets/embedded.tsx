/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useLayoutEffect, useRef, type VNode } from "../../../../lib/deps/preact.ts";
import type { Finding } from "../../../../lib/protocol/exchange.ts";
import { codeBlock } from "../../../../lib/view/browser/code_block.ts";

/** One of the plain DOM components that the offline pages share. It is made anew with its inputs. */
export function Embedded({ make, inputs }: { make(): HTMLElement; inputs: unknown[] }): VNode {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => host.current!.replaceChildren(make()), inputs);
  return <div ref={host} />;
}

/** JSON laid out and coloured, with a copy button and any findings at their lines. */
export function JsonBlock({ text, findings }: { text: string; findings?: Finding[] }): VNode {
  return (
    <Embedded make={() => codeBlock(text, { findings, name: "JSON" })} inputs={[text, findings]} />
  );
}
