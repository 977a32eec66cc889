"""An ordinary agent on the stock Python SDK 0.3: it asks a question, then completes."""

import asyncio
import socket

import grpc
import uvicorn
from a2a.grpc import a2a_pb2_grpc
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2ARESTFastAPIApplication, A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill, Part, TextPart
from a2a.utils import new_task


class Executor(AgentExecutor):
    async def execute(self, context, event_queue):
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        if context.current_task is None:
            await event_queue.enqueue_event(new_task(context.message))
            question = updater.new_agent_message([Part(TextPart(text="Which pier?"))])
            await updater.requires_input(question, final=True)
            return
        await updater.start_work()
        await updater.add_artifact([Part(TextPart(text=f"You said: {context.get_user_input()}"))])
        await updater.complete()

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


async def main():
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    grpc_server = grpc.aio.server()
    grpc_port = grpc_server.add_insecure_port("127.0.0.1:0")
    card = AgentCard(
        name="Python SDK 0.3 Agent",
        description="Repeats what you say.",
        version="1.0.0",
        url=f"{url}/",
        additional_interfaces=[
            AgentInterface(transport="JSONRPC", url=f"{url}/"),
            AgentInterface(transport="HTTP+JSON", url=f"{url}/rest"),
            AgentInterface(transport="GRPC", url=f"127.0.0.1:{grpc_port}"),
        ],
        capabilities=AgentCapabilities(streaming=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[AgentSkill(id="repeat", name="Repeat", description="Repeats.", tags=["chat"])],
    )
    handler = DefaultRequestHandler(Executor(), InMemoryTaskStore())
    app = A2AStarletteApplication(card, handler).build()
    app.mount("/rest", A2ARESTFastAPIApplication(card, handler).build())
    a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(card, handler), grpc_server)
    await grpc_server.start()
    print(url, flush=True)
    await uvicorn.Server(uvicorn.Config(app, log_level="warning")).serve([listener])


asyncio.run(main())
