"""A SLIM node and an agent on stock slima2a, in A2A 1.0 and 0.3. It serves gRPC too.

Its first line is JSON, with the address of the node and the card.
"""

import argparse
import asyncio
import json
import os
import socket
from datetime import timedelta

os.environ["OTEL_SDK_DISABLED"] = "true"
os.environ["OTEL_INSTRUMENTATION_A2A_SDK_ENABLED"] = "false"

import grpc
import slim_bindings as slim
from a2a.helpers import new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler, GrpcHandler
from a2a.server.tasks import InMemoryPushNotificationConfigStore, InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill, a2a_pb2_grpc
from google.protobuf.json_format import MessageToDict
from slima2a import SlimIdentity, connect_and_subscribe, initialize_slim_service
from slima2a.compat.v3_0.handler import SRPCCompatHandler
from slima2a.handler import SRPCHandler
from slima2a.types.v0 import a2a_pb2_slimrpc as rpc_v0
from slima2a.types.v1 import a2a_pb2_slimrpc as rpc_v1

NAME = "harbour/desk/ferry"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--secret")
parser.add_argument("--key", help="an Ed25519 private key's file, for a JWT identity")
parser.add_argument("--trust", help="a JWKS file")
args = parser.parse_args()


class Executor(AgentExecutor):
    async def execute(self, context, event_queue):
        said = context.get_user_input()
        if context.current_task is None:
            await event_queue.enqueue_event(new_task_from_user_message(context.message))
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)
        await updater.start_work()
        if said == "book":
            await updater.requires_input(updater.new_agent_message([new_text_part("Which pier?")]))
            return
        if said == "slow":
            await asyncio.sleep(8)
        answers = {
            "extensions": lambda: ",".join(sorted(context.requested_extensions)),
            "huge": lambda: "x" * 5_000_000,
        }
        answer = answers.get(said, lambda: f"You said: {said}")()
        await updater.add_artifact([new_text_part(answer)], last_chunk=True)
        await updater.complete()

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


def jwt_identity():
    def key(form, path):
        data = slim.JwtKeyData.FILE(path=path)
        return slim.JwtKeyConfig(algorithm=slim.JwtAlgorithm.ED_DSA, format=form, key=data)

    shared = {"audience": ["harbour"], "duration": timedelta(hours=1)}
    signing = slim.JwtKeyType.ENCODING(key=key(slim.JwtKeyFormat.PEM, args.key))
    verifying = slim.JwtKeyType.DECODING(key=key(slim.JwtKeyFormat.JWKS, args.trust))
    provider = slim.ClientJwtAuth(key=signing, issuer="harbour", subject=NAME, **shared)
    verifier = slim.JwtAuth(key=verifying, issuer=None, subject=None, **shared)
    return SlimIdentity(
        slim.IdentityProviderConfig.JWT(config=provider),
        slim.IdentityVerifierConfig.JWT(config=verifier),
    )


async def main():
    service = await initialize_slim_service(log_level="off")
    with socket.create_server(("127.0.0.1", 0)) as free:
        node = f"127.0.0.1:{free.getsockname()[1]}"
    node_service = slim.Service("node")
    await node_service.run_server_async(slim.new_insecure_server_config(node))
    name = slim.Name(*NAME.split("/"))
    identity = jwt_identity() if args.key else None
    app, connection = await connect_and_subscribe(
        service, name, f"http://{node}", args.secret, identity=identity
    )

    grpc_server = grpc.aio.server()
    grpc_address = f"127.0.0.1:{grpc_server.add_insecure_port('127.0.0.1:0')}"
    interfaces = [("slimrpc", NAME, "1.0"), ("slimrpc", NAME, "0.3"), ("GRPC", grpc_address, "1.0")]
    card = AgentCard(
        name="Ferry Desk on SLIM",
        description="Repeats what you say.",
        version="1.0.0",
        supported_interfaces=[
            AgentInterface(protocol_binding=binding, url=url, protocol_version=version)
            for binding, url, version in interfaces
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
    handler = DefaultRequestHandler(
        agent_executor=Executor(),
        task_store=InMemoryTaskStore(),
        agent_card=card,
        push_config_store=InMemoryPushNotificationConfigStore(),
    )
    a2a_pb2_grpc.add_A2AServiceServicer_to_server(GrpcHandler(handler), grpc_server)
    await grpc_server.start()
    server = slim.Server.new_with_connection(app, name, connection)
    rpc_v1.add_A2AServiceServicer_to_server(SRPCHandler(card, handler), server)
    rpc_v0.add_A2AServiceServicer_to_server(SRPCCompatHandler(card, handler), server)
    print(json.dumps({"node": node, "card": MessageToDict(card)}), flush=True)
    await server.serve_async()


asyncio.run(main())
