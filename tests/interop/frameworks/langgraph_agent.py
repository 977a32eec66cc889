"""Runs `langgraph dev` on langgraph_graph.py, and prints the agent's URL once it answers.

The server keeps its state in the working folder, so start it in a temporary one.
"""

import json
import os
import socket
import sys
import threading
import time
from pathlib import Path

import httpx
import script  # noqa: F401 (turns off telemetry)
from langgraph_cli.cli import cli

with socket.create_server(("127.0.0.1", 0)) as probe:
    port = probe.getsockname()[1]
origin = f"http://127.0.0.1:{port}"

# The server logs to stdout, where the URL must be the first line.
stdout = os.fdopen(os.dup(1), "w")
os.dup2(sys.stderr.fileno(), 1)


def announce():
    while True:
        try:
            [assistant] = httpx.post(f"{origin}/assistants/search", json={}).json()
            print(f"{origin}/a2a/{assistant['assistant_id']}", file=stdout, flush=True)
            return
        except (httpx.HTTPError, ValueError):
            time.sleep(0.2)


graph = f"{Path(__file__).with_name('langgraph_graph.py')}:graph"
Path("langgraph.json").write_text(json.dumps({"dependencies": ["."], "graphs": {"desk": graph}}))
threading.Thread(target=announce, daemon=True).start()
cli(["dev", "--no-browser", "--no-reload", "--host", "127.0.0.1", "--port", str(port)])
