/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { VNode } from "../../../../lib/deps/preact.ts";
import { describeEndpoint } from "../../../../lib/protocol/endpoint.ts";
import type { AgentView } from "../../topics.ts";
import { api, useAction } from "../api.ts";
import { ProblemNote } from "../widgets/problem_note.tsx";

/** Switches between the bindings and versions that the card offers. */
export function InterfacePicker({ agent }: { agent: AgentView }): VNode {
  const { id, endpoint, endpoints } = agent;
  const action = useAction();
  const choices = new Map([...endpoints, endpoint!].map((each) => [describeEndpoint(each), each]));

  function pick(label: string): void {
    const { binding: transport, version } = choices.get(label)!;
    action.run(() =>
      api.agents[":id"].interface.$put({ param: { id }, json: { transport, version } })
    );
  }

  return (
    <>
      <select
        class="field"
        aria-label="Interface"
        title={endpoint!.url}
        value={describeEndpoint(endpoint!)}
        onChange={({ currentTarget }) => pick(currentTarget.value)}
      >
        {[...choices.keys()].map((label) => <option key={label}>{label}</option>)}
      </select>
      <ProblemNote problem={action.problem.value} />
    </>
  );
}
