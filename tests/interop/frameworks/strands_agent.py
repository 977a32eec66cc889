"""A Strands agent that interrupts before it books a seat.

--artifacts streams tokens as artifact chunks, in place of status messages.
"""

import json
import sys

import script
from strands import Agent, ToolContext, tool
from strands.models import Model
from strands.multiagent.a2a import A2AServer


class ScriptedModel(Model):
    def update_config(self, **config):
        pass

    def get_config(self):
        return {}

    def structured_output(self, *args, **kwargs):
        raise NotImplementedError

    async def stream(self, messages, *args, **kwargs):
        last = messages[-1]["content"][0]
        call = script.call_for(last.get("text", ""))
        yield {"messageStart": {"role": "assistant"}}
        if call:
            call_id, name, args = call
            yield {"contentBlockStart": {"start": {"toolUse": {"name": name, "toolUseId": call_id}}}}
            yield {"contentBlockDelta": {"delta": {"toolUse": {"input": json.dumps(args)}}}}
        else:
            for token in script.tokens(script.answer_for(last.get("toolResult"))):
                yield {"contentBlockDelta": {"delta": {"text": token}}}
        yield {"contentBlockStop": {}}
        yield {"messageStop": {"stopReason": "tool_use" if call else "end_turn"}}


@tool(context=True)
def book_seat(seat: str, tool_context: ToolContext) -> dict:
    """Books a seat on the ferry."""
    approved = tool_context.interrupt("book_seat", reason={"seat": seat})
    return script.book_seat(seat) if approved else {"refused": seat}


def make_agent(_context_id):
    return Agent(
        name="Ferry Desk",
        description="Books ferry seats.",
        model=ScriptedModel(),
        tools=[tool(script.convert), book_seat],
        callback_handler=None,
    )


script.serve(
    lambda port: A2AServer(
        agent_factory=make_agent,
        port=port,
        enable_a2a_compliant_streaming="--artifacts" in sys.argv,
    ).to_starlette_app()
)
