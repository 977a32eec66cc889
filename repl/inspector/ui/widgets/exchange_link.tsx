/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { VNode } from "../../../../lib/deps/preact.ts";
import { showExchange } from "../state.ts";

/** An exchange's number, after any `words`, as a link that opens it in the traffic. */
export function ExchangeLink({ id, words = "" }: { id: number; words?: string }): VNode {
  const title = `Show exchange #${id} in the traffic`;
  return (
    <button type="button" class="link" title={title} onClick={() => showExchange(id)}>
      {`${words} #${id}`.trim()}
    </button>
  );
}
