acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: jsonrpc
    name: The JSON-RPC binding
    tags: [bindings]
    tests:
      - id: jsonrpc-ids
        name: A request's id comes back as it was, be it text or zero
        spec_ref: A2A §9.3
        v03: { spec_ref: §6.11.2 }
        requirements: [jsonrpc-format, utf-8]
        covers: [rule/jsonrpc-id]
        transport: &jsonrpc [jsonrpc]
        sends: GetTask with the request ids "7 é✓𝄞", "7" and 0
        wants: the same id in each response, of the same type
        fix: Copy the request's id into the response unchanged. 0 is an id too.
        fixtures: &names [method-names]
        steps:
          - credentials: own
            raw: &post
              method: POST
              path: /
              headers: &json { Content-Type: application/json, A2A-Version: "{{specVersion}}" }
              body: &get
                jsonrpc: "2.0"
                id: "7 é✓𝄞"
                method: "{{method-names.getTask}}"
                params: { id: "{{$uuid}}", tenant: "{{tenant}}" }
            expect: { body: { id: "7 é✓𝄞" } }
          - credentials: own
            raw: { <<: *post, body: { <<: *get, id: "7" } }
            expect: { body: { id: "7" } }
          - credentials: own
            raw: { <<: *post, body: { <<: *get, id: 0 } }
            expect: { body: { id: 0 } }

      - id: jsonrpc-parse-error
        name: A body that is not JSON gets -32700 and a null id
        spec_ref: A2A §9.5
        v03: { spec_ref: "§6.11.2, §8.1" }
        requirements: [jsonrpc-format, errors-appropriate]
        transport: *jsonrpc
        sends: a POST whose JSON is cut short
        wants: >-
          a JSON-RPC error with the code -32700 and "id": null
        fix: Catch the JSON parser's failure, and answer it in a JSON-RPC envelope.
        steps:
          - credentials: own
            raw: &cut-short { method: POST, path: /, headers: *json, body_raw: '{"jsonrpc": ' }
            expect: { body: { error: { code: -32700 } } }
          # The id is checked last, so that a wrong error is not reported as a missing id.
          - { credentials: own, raw: *cut-short, expect: { body: { id: null } } }

      - id: jsonrpc-not-a-request
        name: A request with no method, or of another JSON-RPC version, is refused as invalid
        spec_ref: A2A §9.3
        v03: { spec_ref: "§6.11.1, §8.1" }
        requirements: [jsonrpc-format]
        covers: [jsonrpc-invalid-request]
        transport: *jsonrpc
        sends: >-
          a request with no method, and one with "jsonrpc": "1.0"
        wants: InvalidRequestError
        fix: >-
          Check the envelope before dispatching: "jsonrpc" is "2.0" and "method" is text.
        fixtures: *names
        steps:
          - credentials: own
            raw: &no-method { <<: *post, body: { jsonrpc: "2.0", id: 1 } }
            expect: { body: { error: { code: { one_of: [-32600, -32601, -32602] } } } }
          - credentials: own
            raw: &old-version { <<: *post, body: { <<: *get, jsonrpc: "1.0" } }
            expect: { body: { error: { code: { one_of: [-32600, -32602] } } } }

      - id: jsonrpc-invalid-request
        name: JSON that is not a valid request gets -32600
        spec_ref: A2A §9.5
        v03: { spec_ref: "§8.1, §11.1.5" }
        requirements: [errors-appropriate]
        transport: *jsonrpc
        sends: >-
          a request with no method, and one with "jsonrpc": "1.0"
        wants: InvalidRequestError
        fix: Use -32600 for a bad envelope, and keep -32602 for bad params.
        fixtures: *names
        steps:
          - credentials: own
            raw: *no-method
            expect: &invalid { body: { error: { code: -32600 } } }
          - { credentials: own, raw: *old-version, expect: *invalid }

      - id: jsonrpc-unknown-method
        name: An unknown method gets -32601
        spec_ref: A2A §9.5
        v03: { spec_ref: "§8.1, §11.1.5" }
        requirements: [jsonrpc-format, errors-appropriate]
        transport: *jsonrpc
        sends: a request for the method NoSuchMethod
        wants: MethodNotFoundError
        fix: Answer -32601 for every method that the agent does not have.
        steps:
          - credentials: own
            raw: { <<: *post, body: { <<: *get, method: NoSuchMethod } }
            expect: { body: { error: { code: -32601 } } }

      - id: jsonrpc-invalid-params
        name: Params that are not an object get -32602 or -32600
        spec_ref: A2A §9.5
        v03: { spec_ref: "§8.1, §10.2" }
        requirements: [input-validated]
        transport: *jsonrpc
        sends: GetTask whose params are the text "nonsense"
        wants: InvalidParamsError or InvalidRequestError
        fix: Check that params is an object before reading it.
        fixtures: *names
        steps:
          - credentials: own
            raw: { <<: *post, body: { <<: *get, params: nonsense } }
            expect: { body: { error: { code: { one_of: [-32602, -32600] } } } }

      - id: jsonrpc-missing-param
        name: GetTask with no id gets -32602, or finds no task
        spec_ref: A2A §3.3.2, §9.5
        v03: { spec_ref: "§8.1, §10.2" }
        requirements: [input-validated]
        transport: *jsonrpc
        sends: GetTask with no id
        wants: InvalidParamsError or TaskNotFoundError
        fix: Check for required params before using them.
        steps:
          - operation: get_task
            params: { historyLength: 1 }
            expect_error: {
              stands_for: { any_of: [{ contains: InvalidParamsError }, "{{NOT_FOUND}}"] },
            }

      - id: jsonrpc-error-info
        name: An A2A error is refined by an ErrorInfo
        level: should
        spec_ref: A2A §9.5
        requirements: [error-details-well-known]
        transport: *jsonrpc
        sends: GetTask with an id that the agent never gave
        wants: >-
          a google.rpc.ErrorInfo in error.data, with the reason TASK_NOT_FOUND and the domain
          a2a-protocol.org
        fix: Put a list with that ErrorInfo in error.data.
        fixtures: [unknown-task]
        steps: &error-info
          - id: get
            operation: get_task
            params: &unknown { id: "{{unknown-task.id}}" }
            expect_error: {}
          - assertion:
              source: "{{get}}"
              any:
                path: error.details[*]
                match:
                  "@type": type.googleapis.com/google.rpc.ErrorInfo
                  reason: TASK_NOT_FOUND
                  domain: a2a-protocol.org
              message: an error whose details were {{get.error.details}}

  - id: rest
    name: The HTTP+JSON and gRPC bindings
    tags: [bindings]
    tests:
      - id: rest-error-info
        name: An A2A error on HTTP+JSON is named by an ErrorInfo
        spec_ref: A2A §11.6
        requirements: [rest-error-info]
        # With no ErrorInfo, no error has a name.
        covers: &named-errors
          - card-accurate
          - get-unknown
          - cancel-task
          - cancel-ended
          - send-ended-task
          - send-media-type
          - subscribe-ended
          - stream-undeclared
          - push-undeclared
          - extended-card-undeclared
          - extension-required
          - version-unsupported
          - version-metadata
          - rule/error-info
        transport: &rest [rest]
        sends: GetTask with an id that the agent never gave
        wants: >-
          a google.rpc.ErrorInfo in error.details, with the reason TASK_NOT_FOUND and the domain
          a2a-protocol.org
        fix: Add an ErrorInfo to every A2A error, since several errors share one HTTP status.
        fixtures: [unknown-task]
        steps: *error-info

      - id: grpc-error-info
        name: An A2A error on gRPC is named by an ErrorInfo
        spec_ref: A2A §10.6
        requirements: [grpc-error-info]
        covers: *named-errors
        transport: [grpc]
        sends: GetTask with an id that the agent never gave
        wants: >-
          a google.rpc.ErrorInfo in the status details, with the reason TASK_NOT_FOUND and the
          domain a2a-protocol.org
        fix: Send a google.rpc.Status with that ErrorInfo in the trailer grpc-status-details-bin.
        fixtures: [unknown-task]
        steps: *error-info

      - id: rest-bad-json
        name: A body that is not JSON gets a 4xx status
        spec_ref: A2A §3.3.2, §11.6
        v03: { spec_ref: §3.2.3 }
        requirements: [input-validated]
        transport: *rest
        sends: CancelTask for an unknown task, with JSON that is cut short
        wants: HTTP 400, or 404 for the task
        fix: Catch the JSON parser's failure, and answer 400.
        steps:
          - credentials: own
            version: "1.0"
            raw: &cut-short
              method: POST
              path: "{{tenant}}/tasks/{{$uuid}}:cancel"
              headers: *json
              body_raw: '{"metadata": '
            expect: &client-error { status: { gte: 400, lt: 500 } }
          - credentials: own
            version: "0.3"
            raw: { <<: *cut-short, path: "v1/tasks/{{$uuid}}:cancel" }
            expect: *client-error

      - id: rest-request-type
        name: Requests may be application/a2a+json
        level: should
        spec_ref: A2A §11.1
        requirements: [rest-media-type]
        transport: *rest
        sends: "CancelTask for an unknown task, with Content-Type: application/a2a+json"
        wants: any answer but HTTP 415
        fix: Parse application/a2a+json as JSON, as well as application/json.
        steps:
          - operation: cancel_task
            headers: { Content-Type: application/a2a+json }
            params: { id: "{{$uuid}}" }
            expect: { any_of: [{}, { error: {}, status: { not: 415 } }] }

      - id: rest-media-type
        name: Responses are application/a2a+json
        level: should
        spec_ref: A2A §11.1
        requirements: [rest-media-type]
        transport: *rest
        sends: GetTask, accepting application/a2a+json first
        wants: "Content-Type: application/a2a+json"
        fix: Set that Content-Type on responses.
        fixtures: [readable-id]
        steps:
          - operation: get_task
            params: { id: "{{readable-id.id}}" }
            expect:
              any_of: [{}, { error: {} }]
              headers: { Content-Type: { starts_with: application/a2a+json } }

  - id: agreement
    name: Agreement between bindings
    tags: [bindings]
    tests:
      - id: bindings-task
        name: Another binding gives the same task
        spec_ref: A2A §5.1
        v03: { spec_ref: §3.4.1 }
        requirements: [bindings-equivalent]
        sends: GetTask on the next binding, for a task that ended on this one
        wants: the same context, state and artifacts
        fix: Serve every binding from one request handler and one task store.
        fixtures: [ended-task]
        before_failing:
          - operation: get_task
            params: { id: "{{ended-task.task.id}}" }
            skip_if: {
              reason: the task was purged,
              race: true,
              error: { stands_for: "{{NOT_FOUND}}" },
            }
        steps:
          - assertion:
              source: "{{ended-task.task}}"
              match: { contextId: { matches: . } }
              or_skip: the agent's tasks have no context
          - { id: here, operation: get_task, params: { id: "{{ended-task.task.id}}" } }
          - id: other
            operation: get_task
            transport: other
            params: { id: "{{ended-task.task.id}}" }
            expect:
              body:
                contextId: "{{ended-task.task.contextId}}"
                status: { state: "{{ended-task.task.status.state}}" }
          - assertion:
              source: "{{other.outcome.artifacts[*].artifactId}}"
              match: { equals: "{{here.outcome.artifacts[*].artifactId}}" }
              message: >-
                the artifacts {{other.outcome.artifacts[*].artifactId}} there, and
                {{here.outcome.artifacts[*].artifactId}} here
          - assertion:
              source: "{{other.outcome.artifacts[*].parts[*].text}}"
              match: { equals: "{{here.outcome.artifacts[*].parts[*].text}}" }
              message: >-
                the text {{other.outcome.artifacts[*].parts[*].text}} there, and
                {{here.outcome.artifacts[*].parts[*].text}} here

      - id: bindings-operations
        name: Another binding lists tasks too
        spec_ref: A2A §5.1
        requirements: [bindings-same-operations]
        sends: ListTasks on the next binding, since it works on this one
        wants: a list
        fix: Offer the same operations on every binding.
        fixtures: [listing-works]
        steps:
          - operation: list_tasks
            transport: other
            params: { contextId: "{{listing-works.contextId}}", pageSize: 1, historyLength: 0 }

      - id: bindings-errors
        name: Another binding gives the same error
        spec_ref: A2A §5.1
        requirements: [bindings-same-errors]
        sends: CancelTask for an unknown task, on this binding and on the next
        wants: the same A2A error from both
        fix: Raise errors in one request handler, and only translate them in each binding.
        fixtures: [unknown-task]
        steps:
          - id: here
            operation: cancel_task
            params: *unknown
            skip_if:
              reason: this binding gave no A2A error
              hint: "{{NEEDS_OTHER_FIX}}"
              error: { error_type: { absent: true } }
            expect_error: {}
          - id: there
            operation: cancel_task
            transport: other
            params: *unknown
            expect_error: {}
          - assertion:
              source: "{{there}}"
              match: { error: { error_type: "{{here.error.error_type}}" } }
              message: >-
                {{here.error.error_type}} here, and {{there.error.error_type}} with the code
                {{there.error.code}} there
