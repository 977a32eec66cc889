"""An ordinary agent on the stock Python SDK 0.3, with none of the SDK's faults corrected."""

import argparse
import asyncio
import socket

import grpc
import httpx
import uvicorn
from a2a.grpc import a2a_pb2_grpc
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2ARESTFastAPIApplication, A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.tasks import (
    BasePushNotificationSender,
    InMemoryPushNotificationConfigStore,
    InMemoryTaskStore,
    TaskUpdater,
)
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill, Part, TextPart
from a2a.utils import new_agent_text_message, new_task

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--style", choices=["message", "task", "question"], default="task")
parser.add_argument("--delay", type=int, default=0, help="milliseconds before each reply")
args = parser.parse_args()


class Executor(AgentExecutor):
    async def execute(self, context, event_queue):
        answer = f"You said: {context.get_user_input()}"
        if args.style == "message":
            await asyncio.sleep(args.delay / 1000)
            await event_queue.enqueue_event(new_agent_text_message(answer, context.context_id))
            return

        is_new = context.current_task is None
        if is_new:
            await event_queue.enqueue_event(new_task(context.message))
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        await updater.start_work()
        await asyncio.sleep(args.delay / 1000)
        if args.style == "question" and is_new:
            question = updater.new_agent_message([Part(TextPart(text="Which pier?"))])
            await updater.requires_input(question, final=True)
            return
        await updater.add_artifact([Part(TextPart(text=answer))])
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
        capabilities=AgentCapabilities(streaming=True, push_notifications=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[AgentSkill(id="repeat", name="Repeat", description="Repeats.", tags=["chat"])],
    )
    push_configs = InMemoryPushNotificationConfigStore()
    handler = DefaultRequestHandler(
        Executor(),
        InMemoryTaskStore(),
        push_config_store=push_configs,
        push_sender=BasePushNotificationSender(httpx.AsyncClient(), push_configs),
    )
    app = A2AStarletteApplication(card, handler).build()
    app.mount("/rest", A2ARESTFastAPIApplication(card, handler).build())
    a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(card, handler), grpc_server)
    await grpc_server.start()
    print(url, flush=True)
    await uvicorn.Server(uvicorn.Config(app, log_level="warning")).serve([listener])


asyncio.run(main())
