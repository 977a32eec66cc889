"""An Agno agent, served by AgentOS, that asks before it books a seat."""

import json

import script
from agno.agent import Agent
from agno.db.in_memory import InMemoryDb
from agno.metrics import MessageMetrics
from agno.models.base import Model
from agno.models.response import ModelResponse
from agno.os import AgentOS
from agno.tools import tool


class ScriptedModel(Model):
    def invoke_stream(self, messages, **kwargs):
        last = messages[-1]
        if last.role != "tool" and (call := script.call_for(last.get_content_string())):
            function = {"name": call[1], "arguments": json.dumps(call[2])}
            yield ModelResponse(tool_calls=[{"id": call[0], "type": "function", "function": function}])
            return
        yield ModelResponse(reasoning_content=script.THOUGHT)
        for token in script.tokens(script.answer_for(last.content if last.role == "tool" else None)):
            yield ModelResponse(content=token)
        usage = MessageMetrics(input_tokens=60, output_tokens=10, total_tokens=70)
        yield ModelResponse(response_usage=usage)

    def invoke(self, messages, **kwargs):
        pieces = list(self.invoke_stream(messages))
        text = "".join(piece.content or "" for piece in pieces)
        return ModelResponse(role="assistant", content=text, tool_calls=pieces[0].tool_calls)

    async def ainvoke(self, messages, **kwargs):
        return self.invoke(messages)

    async def ainvoke_stream(self, messages, **kwargs):
        for piece in self.invoke_stream(messages):
            yield piece

    def _parse_provider_response(self, response, **kwargs):
        return response

    def _parse_provider_response_delta(self, response):
        return response


desk = Agent(
    id="desk",
    name="Ferry Desk",
    description="Books ferry seats.",
    model=ScriptedModel(id="scripted"),
    tools=[script.convert, tool(requires_confirmation=True)(script.book_seat)],
    db=InMemoryDb(),
    telemetry=False,
)
script.serve(
    lambda _port: AgentOS(agents=[desk], a2a_interface=True, telemetry=False).get_app(),
    path="/a2a/agents/desk",
)
