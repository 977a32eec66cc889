"""A Microsoft Agent Framework agent. Its A2A executor sends the model's text and nothing else."""

import script
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from agent_framework import (
    Agent,
    BaseChatClient,
    ChatResponseUpdate,
    Content,
    FunctionInvocationLayer,
)
from agent_framework_a2a import A2AExecutor
from starlette.applications import Starlette


class ScriptedClient(FunctionInvocationLayer, BaseChatClient):
    def _inner_get_response(self, *, messages, **kwargs):
        return self._build_response_stream(self.updates(messages[-1]))

    async def updates(self, last):
        if call := script.call_for(last.text):
            contents = [Content.from_function_call(call[0], call[1], arguments=call[2])]
        else:
            result = last.contents[0].result if last.role == "tool" else None
            contents = map(Content.from_text, script.tokens(script.answer_for(result)))
        for content in contents:
            yield ChatResponseUpdate(role="assistant", contents=[content])


def make_app(port):
    url = f"http://127.0.0.1:{port}/"
    card = AgentCard(
        name="Ferry Desk",
        description="Converts money.",
        version="1.0.0",
        supported_interfaces=[
            AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
        ],
        capabilities=AgentCapabilities(streaming=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[AgentSkill(id="fx", name="Convert", description="Converts.", tags=["money"])],
    )
    agent = Agent(client=ScriptedClient(), tools=[script.convert])
    handler = DefaultRequestHandler(A2AExecutor(agent, stream=True), InMemoryTaskStore(), card)
    return Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")])


script.serve(make_app)
