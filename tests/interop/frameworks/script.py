"""What the agents in this folder share: their tools, their model's script and their server.

The scripted model calls `convert` for a message that has the word "convert", `book_seat` (which
needs approval) for one that has "book", and otherwise says hello. Import this module before any
framework, since it turns off telemetry and the search for cloud credentials.
"""

import os
import re
import socket
import uuid

import uvicorn

os.environ.update(
    AGNO_TELEMETRY="false",
    AWS_EC2_METADATA_DISABLED="true",
    LANGGRAPH_CLI_NO_ANALYTICS="1",
    LANGGRAPH_NO_VERSION_CHECK="true",
    LANGSMITH_TRACING="false",
    NO_GCE_CHECK="true",
    OTEL_SDK_DISABLED="true",
)

THOUGHT = "The rate is 0.9, so maybe 41 is wrong."


def convert(amount: int, to: str) -> dict:
    """Converts US dollars to another currency."""
    return {"amount": amount * 9 // 10, "currency": to}


def book_seat(seat: str) -> dict:
    """Books a seat on the ferry."""
    return {"booked": seat}


def call_for(text: str):
    """The id, name and arguments of the tool call that a user's message leads to, if any."""
    call_id = f"call-{uuid.uuid4().hex[:8]}"
    if "convert" in text:
        return call_id, "convert", {"amount": 100, "to": "EUR"}
    if "book" in text:
        return call_id, "book_seat", {"seat": "14A"}
    return None


def answer_for(tool_result=None) -> str:
    """What the model says after a tool's result, or when it called no tool."""
    if tool_result is None:
        return "Hello from the ferry desk."
    if "currency" in str(tool_result):
        return "That is 90 EUR."
    return "Seat 14A is booked." if "booked" in str(tool_result) else "Nothing was booked."


def tokens(text: str) -> list[str]:
    """Text in the pieces in which a model would stream it."""
    return re.findall(r"\s*\S+", text)


def serve(make_app, path=""):
    """Serves `make_app(port)` on a free loopback port, and prints its URL."""
    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    app = make_app(port)
    print(f"http://127.0.0.1:{port}{path}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
