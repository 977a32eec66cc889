"""The graph that langgraph_agent.py serves. It interrupts before it books a seat."""

import json

import script
from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import interrupt


class ScriptedModel(BaseChatModel):
    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, *args, **kwargs):
        return generate_from_stream(self._stream(messages))

    def _stream(self, messages, *args, **kwargs):
        last = messages[-1]
        if last.type != "tool" and (call := script.call_for(last.text)):
            chunk = {"id": call[0], "name": call[1], "args": json.dumps(call[2]), "index": 0}
            yield ChatGenerationChunk(message=AIMessageChunk("", tool_call_chunks=[chunk]))
            return
        for token in script.tokens(script.answer_for(last.text if last.type == "tool" else None)):
            yield ChatGenerationChunk(message=AIMessageChunk(token))


def book_seat(seat: str) -> dict:
    """Books a seat on the ferry."""
    approved = interrupt({"question": "Book this seat?", "seat": seat})
    return script.book_seat(seat) if approved else {"refused": seat}


graph = (
    StateGraph(MessagesState)
    .add_node("model", lambda state: {"messages": [ScriptedModel().invoke(state["messages"])]})
    .add_node("tools", ToolNode([script.convert, book_seat]))
    .add_edge(START, "model")
    .add_conditional_edges("model", tools_condition)
    .add_edge("tools", "model")
    .compile()
)
