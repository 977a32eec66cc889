"""An ordinary agent on stock fasta2a: it asks a question, then completes.

fasta2a starts a new task for every message, so the conversation's state is kept by context.
"""

import socket
from contextlib import asynccontextmanager
from uuid import uuid4

import uvicorn
from fasta2a import FastA2A, Skill, Worker
from fasta2a.broker import InMemoryBroker
from fasta2a.schema import Artifact, Message, Part
from fasta2a.storage import InMemoryStorage


class PierWorker(Worker):
    async def run_task(self, params):
        task_id, context_id = params["id"], params["context_id"]
        if not await self.storage.load_context(context_id):
            await self.storage.update_context(context_id, "asked")
            question = Message(
                role="agent", parts=[Part(text="Which pier?")], message_id=str(uuid4())
            )
            await self.storage.update_task(task_id, "input-required", new_messages=[question])
            await self.publish_status(task_id, context_id, "input-required", question)
            return
        text = "".join(part.get("text", "") for part in params["message"]["parts"])
        artifacts = self.build_artifacts(f"You said: {text}")
        await self.publish_artifact(task_id, context_id, artifacts[0])
        await self.storage.update_task(task_id, "completed", new_artifacts=artifacts)

    async def cancel_task(self, params):
        await self.storage.update_task(params["id"], "canceled")

    def build_message_history(self, history):
        return history

    def build_artifacts(self, result):
        return [Artifact(artifact_id=str(uuid4()), parts=[Part(text=result)])]


storage, broker = InMemoryStorage(), InMemoryBroker()


@asynccontextmanager
async def lifespan(app):
    async with app.task_manager, PierWorker(storage=storage, broker=broker).run():
        yield


listener = socket.create_server(("127.0.0.1", 0))
url = f"http://127.0.0.1:{listener.getsockname()[1]}"
skill = Skill(
    id="repeat",
    name="Repeat",
    description="Repeats.",
    tags=["chat"],
    input_modes=["text/plain"],
    output_modes=["text/plain"],
)
app = FastA2A(
    storage=storage, broker=broker, lifespan=lifespan, name="FastA2A Agent", url=url, skills=[skill]
)
print(url, flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
