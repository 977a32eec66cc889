"""A Google ADK agent that hands conversions to a sub-agent, and asks before it books a seat.

--new-executor uses ADK's second executor, which sends artifacts in place of status messages.
--tokens streams the model's text in pieces.
"""

import sys

import script
from google.adk.a2a.converters.request_converter import convert_a2a_request_to_agent_run_request
from google.adk.a2a.executor.a2a_agent_executor import A2aAgentExecutor
from google.adk.a2a.executor.config import A2aAgentExecutorConfig
from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.agents import Agent
from google.adk.agents.run_config import StreamingMode
from google.adk.models import BaseLlm, LlmResponse
from google.adk.tools import FunctionTool
from google.genai import types

USAGE = types.GenerateContentResponseUsageMetadata(
    prompt_token_count=60, candidates_token_count=10, total_token_count=70
)


class ScriptedModel(BaseLlm):
    async def generate_content_async(self, llm_request, stream=False):
        parts = self.next_parts(llm_request)
        for part in parts if stream else []:
            for token in script.tokens(part.text or ""):
                piece = types.Part(text=token, thought=part.thought)
                yield LlmResponse(content=types.ModelContent([piece]), partial=True)
        yield LlmResponse(content=types.ModelContent(parts), usage_metadata=USAGE)

    def next_parts(self, request):
        if response := request.contents[-1].parts[0].function_response:
            thought = types.Part(text=script.THOUGHT, thought=True)
            return [thought, types.Part(text=script.answer_for(response.response))]
        # ADK retells other agents' turns as user messages that begin "For context".
        said = [it.parts[0].text or "" for it in request.contents if it.role == "user"]
        call = script.call_for([it for it in said if not it.startswith("For context")][-1])
        if not call:
            return [types.Part(text=script.answer_for())]
        _, name, args = call
        if name not in request.tools_dict:
            other = "fx_worker" if name == "convert" else "ferry_desk"
            name, args = "transfer_to_agent", {"agent_name": other}
        thought = types.Part(text=f"I need {name}.", thought=True)
        return [thought, types.Part.from_function_call(name=name, args=args)]


def convert_request(*args):
    request = convert_a2a_request_to_agent_run_request(*args)
    if "--tokens" in sys.argv:
        request.run_config.streaming_mode = StreamingMode.SSE
    return request


def executor(runner):
    config = A2aAgentExecutorConfig(request_converter=convert_request)
    return A2aAgentExecutor(
        runner=runner, config=config, force_new_version="--new-executor" in sys.argv
    )


model = ScriptedModel(model="scripted")
worker = Agent(name="fx_worker", description="Converts money.", model=model, tools=[script.convert])
desk = Agent(
    name="ferry_desk",
    description="Books ferry seats.",
    model=model,
    tools=[FunctionTool(script.book_seat, require_confirmation=True)],
    sub_agents=[worker],
)
script.serve(
    lambda port: to_a2a(desk, host="127.0.0.1", port=port, agent_executor_factory=executor)
)
