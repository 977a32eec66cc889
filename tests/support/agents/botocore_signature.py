"""Prints botocore's signature for a request that is given as JSON. It makes no connection."""

import json
import sys

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

given = json.loads(sys.argv[1])
request = AWSRequest(given["method"], given["url"], given["headers"], given["body"].encode())
request.context["timestamp"] = given["headers"]["x-amz-date"]
signer = SigV4Auth(Credentials("AKIDEXAMPLE", "secret"), "bedrock-agentcore", "eu-west-1")
print(signer.signature(signer.string_to_sign(request, signer.canonical_request(request)), request))
