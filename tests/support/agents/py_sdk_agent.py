"""An ordinary agent on the stock Python SDK 1.x, with none of the SDK's faults corrected."""

import argparse
import asyncio
import socket

import grpc
import httpx
import uvicorn
from a2a.helpers import new_task_from_user_message, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import (
    BasePushNotificationSender,
    InMemoryPushNotificationConfigStore,
    InMemoryTaskStore,
    TaskUpdater,
)
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill, a2a_pb2_grpc
from starlette.applications import Starlette

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--style", choices=["message", "task", "question"], default="task")
parser.add_argument("--delay", type=int, default=0, help="milliseconds before each reply")
args = parser.parse_args()


class Executor(AgentExecutor):
    async def execute(self, context, event_queue):
        answer = f"You said: {context.get_user_input()}"
        if args.style == "message":
            await asyncio.sleep(args.delay / 1000)
            await event_queue.enqueue_event(new_text_message(answer, context_id=context.context_id))
            return

        is_new = context.current_task is None
        if is_new:
            await event_queue.enqueue_event(new_task_from_user_message(context.message))
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        await updater.start_work()
        await asyncio.sleep(args.delay / 1000)
        if args.style == "question" and is_new:
            await updater.requires_input(updater.new_agent_message([new_text_part("Which pier?")]))
            return
        await updater.add_artifact([new_text_part(answer)], last_chunk=True)
        await updater.complete()

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


async def main():
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    grpc_server = grpc.aio.server()
    grpc_port = grpc_server.add_insecure_port("127.0.0.1:0")
    urls = {
        "JSONRPC": f"{url}/a2a/jsonrpc",
        "HTTP+JSON": f"{url}/a2a/rest",
        "GRPC": f"127.0.0.1:{grpc_port}",
    }
    card = AgentCard(
        name="Python SDK Agent",
        description="Repeats what you say.",
        version="1.0.0",
        supported_interfaces=[
            AgentInterface(url=address, protocol_binding=binding, protocol_version="1.0")
            for binding, address in urls.items()
        ],
        capabilities=AgentCapabilities(streaming=True, push_notifications=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[
            AgentSkill(
                id="repeat", name="Repeat", description="Repeats.", tags=["chat"], examples=["Hi"]
            )
        ],
    )
    push_configs = InMemoryPushNotificationConfigStore()
    handler = DefaultRequestHandler(
        agent_executor=Executor(),
        task_store=InMemoryTaskStore(),
        agent_card=card,
        push_config_store=push_configs,
        push_sender=BasePushNotificationSender(httpx.AsyncClient(), push_configs),
    )
    app = Starlette(
        routes=[
            *create_agent_card_routes(card),
            *create_jsonrpc_routes(handler, "/a2a/jsonrpc"),
            *create_rest_routes(handler, path_prefix="/a2a/rest"),
        ]
    )
    a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(handler), grpc_server)
    await grpc_server.start()
    print(url, flush=True)
    await uvicorn.Server(uvicorn.Config(app, log_level="warning")).serve([listener])


asyncio.run(main())
