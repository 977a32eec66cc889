/** The scenario file that `init` writes, made from the skills on the agent's card. */

import { Document, isCollection, visit } from "../../lib/deps/yaml.ts";
import { parseJson } from "../../lib/protocol/json.ts";
import type { AgentCard, AgentSkill } from "../../lib/protocol/types.ts";
import { oneLine } from "../../lib/view/text.ts";
import { escapeReferences } from "../assertions/variables.ts";

const GUIDE = `# Each test sends a skill's example, and checks that the agent does not fail on it.
# Say more of what you expect, and add steps to continue the conversation:
#
#   - send: Book me on the nine o'clock
#     expect: { state: input-required, text: { icontains: pier } }
#   - send: North
#     expect: { state: completed, data: { seat: { type: string } }, within: 10s }
`;

/** What to send for a skill's example: the text, or its parsed JSON if the skill takes no text. */
function sendFor(example: string, { inputModes }: AgentSkill, card: AgentCard): unknown {
  const modes = inputModes?.length ? inputModes : card.defaultInputModes;
  const text = escapeReferences(example);
  const data = modes.some((mode) => /^(text|\*)/.test(mode)) ? undefined : parseJson(text);
  return data === undefined ? text : [{ data }];
}

function testFor(name: string, send: unknown, tags?: string[]): object {
  const state = { one_of: ["completed", "message", "input-required", "auth-required"] };
  return { name, tags, steps: [{ send, expect: { state } }] };
}

/** The text of the file, and how many tests it has. */
export function starterFor(card: AgentCard): { text: string; tests: number } {
  // The tck-* skills are scripts for ACTS tests, and some of them fail or never end.
  const tests = card.skills.filter(({ id }) => !id.startsWith("tck-")).flatMap((skill) => {
    const example = skill.examples?.find((text) => text.trim());
    const name = oneLine(skill.name || skill.id);
    return example ? [testFor(name, sendFor(example, skill, card), [skill.id])] : [];
  });
  if (tests.length === 0) tests.push(testFor("Answers a greeting", "Hello! What can you do?"));
  const document = new Document({ tests });
  visit(document, {
    Pair(_, { key, value }) {
      if (["tags", "state"].includes(String(key)) && isCollection(value)) value.flow = true;
    },
  });
  return { text: GUIDE + document.toString({ lineWidth: 100 }), tests: tests.length };
}
