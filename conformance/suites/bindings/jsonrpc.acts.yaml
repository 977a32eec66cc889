acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: jsonrpc
    name: The JSON-RPC binding
    tags: [bindings]
    tests:
      - id: jsonrpc-ids
        name: A response has its request's id, even if that is text or 0
        spec_ref: A2A §9.3
        v03: { spec_ref: §6.11.2 }
        requirements: [jsonrpc-format, utf-8]
        covers: [jsonrpc-stream-ids, jsonrpc-stream-error-id, rule/jsonrpc-id]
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

      - id: jsonrpc-stream-ids
        name: A stream's events have their request's id, even if that is text or 0
        spec_ref: A2A §9.3, §9.4.6
        requirements: [jsonrpc-format]
        tags: [streams]
        covers: [rule/jsonrpc-id]
        transport: *jsonrpc
        sends: SubscribeToTask with the request ids 0 and "7"
        wants: the same id in the first event, of the same type
        fix: Copy the request's id into every event unchanged. 0 is an id too.
        preconditions: { capabilities: { streaming: true } }
        fixtures: [spare-task]
        steps:
          - &subscribe
            credentials: own
            raw: &stream
              <<: *post
              headers: { <<: *json, Accept: text/event-stream }
              body: &call
                jsonrpc: "2.0"
                id: 0
                method: SubscribeToTask
                params: { id: "{{spare-task.id}}", tenant: "{{tenant}}" }
            skip_if:
              reason: the task ended before it could be subscribed to
              race: true
              error: {}
            expect: { body: { id: 0 } }
            expect_stream: { until: { type: object } }
          - <<: *subscribe
            raw: { <<: *stream, body: { <<: *call, id: "7" } }
            expect: { body: { id: "7" } }

      - id: jsonrpc-stream-error-id
        name: The refusal of a stream has its request's id, even if that is 0
        spec_ref: A2A §9.3, §9.5
        v03: { spec_ref: §6.11.2 }
        requirements: [jsonrpc-format]
        tags: [streams]
        transport: *jsonrpc
        sends: SubscribeToTask for an unknown task, with the request id 0
        wants: an error with the id 0
        fix: Copy the request's id into the error unchanged. In JavaScript, write ?? and not ||.
        preconditions: { capabilities: { streaming: true } }
        fixtures: [method-names, unknown-task]
        steps:
          - id: refusal
            credentials: own
            raw:
              <<: *stream
              body:
                <<: *call
                method: "{{method-names.subscribe}}"
                params: { id: "{{unknown-task.id}}", tenant: "{{tenant}}" }
            expect: { any_of: [{}, { error: {} }] }
            expect_stream: { until: { type: object } }
          - assertion:
              source: "{{refusal}}"
              match: { response: { jsonrpc: "2.0", error: { type: object } } }
              or_skip: the subscription got no JSON-RPC error
              hint: "{{NEEDS_OTHER_FIX}}"
          - assertion:
              source: "{{refusal.response}}"
              match: { id: 0 }
              message: an error whose id was not 0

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
        fix: Use -32600 for a bad envelope, and -32602 only for bad params.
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
