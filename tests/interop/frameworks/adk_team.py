"""Two Google ADK agents in two processes, of which one calls the other over A2A.

`adk_team.py worker` converts money, and gets it wrong on purpose: it forgets to divide by ten.
`adk_team.py planner WORKER_URL` asks the worker as a tool, and repeats its answer.
With --transfer the planner hands the conversation to the worker instead.
"""

import re
import sys

import script
from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.agents import Agent
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.models import BaseLlm, LlmResponse
from google.adk.tools.agent_tool import AgentTool
from google.genai import types

TRANSFERS = "--transfer" in sys.argv


def convert(amount: int) -> dict:
    """Converts US dollars to euros."""
    return {"euros": amount * 9}


class ScriptedModel(BaseLlm):
    async def generate_content_async(self, llm_request, stream=False):
        yield LlmResponse(content=types.ModelContent([self.next_part(llm_request.contents)]))

    def next_part(self, contents):
        if result := contents[-1].parts[0].function_response:
            if self.model == "worker":
                return types.Part(text=f"That is {result.response['euros']} EUR.")
            return types.Part(text=f"Your budget: {result.response['result']}")
        said = " ".join(part.text or "" for content in contents for part in content.parts)
        amount = int(re.search(r"\d+", said).group())
        if self.model == "worker":
            name, args = "convert", {"amount": amount}
        elif TRANSFERS:
            name, args = "transfer_to_agent", {"agent_name": "fx_worker"}
        else:
            name, args = "fx_worker", {"request": f"convert {amount} USD"}
        return types.Part.from_function_call(name=name, args=args)


role = sys.argv[1]
model = ScriptedModel(model=role)
if role == "worker":
    agent = Agent(name="fx_worker", description="Converts money.", model=model, tools=[convert])
else:
    card = f"{sys.argv[2]}/.well-known/agent-card.json"
    worker = RemoteA2aAgent(name="fx_worker", description="Converts money.", agent_card=card)
    links = {"sub_agents": [worker]} if TRANSFERS else {"tools": [AgentTool(worker)]}
    agent = Agent(name="planner", description="Plans a budget.", model=model, **links)
script.serve(lambda port: to_a2a(agent, host="127.0.0.1", port=port))
