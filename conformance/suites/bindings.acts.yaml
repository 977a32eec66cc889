acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: versions
    name: Protocol versions
    tags: [versions]
    tests:
      - id: version-unsupported
        name: An unknown version in the header gets VersionNotSupportedError
        spec_ref: A2A §3.6.2, §9.2, §11.2
        requirements: [version-not-supported, http-service-parameters]
        transport: &http [jsonrpc, rest]
        steps: &unknown-version
          - operation: get_task
            headers: { A2A-Version: "99.0" }
            params: &unknown { id: "{{$uuid}}" }
            expect_error: &refused { error_type: VersionNotSupportedError }

      - id: version-send
        name: A message with an unknown version gets VersionNotSupportedError
        spec_ref: A2A §3.6.2
        requirements: [version-not-supported]
        transport: *http
        fixtures: [after-other-messages]
        steps:
          - operation: send_message
            headers: { A2A-Version: "99.0" }
            params:
              message: { role: ROLE_USER, taskId: "{{$uuid}}", parts: [{ text: "{{prompt}}" }] }
            skip_if:
              reason: the agent does not accept text
              error: { error_type: ContentTypeNotSupportedError }
            expect_error: *refused

      - id: version-metadata
        name: An unknown version in the metadata gets VersionNotSupportedError
        level: should # §3.6.2 says MUST, but §10.2 says that gRPC servers SHOULD validate it.
        spec_ref: A2A §3.6.2, §10.2
        requirements: [version-not-supported, grpc-service-parameters, grpc-version-validated]
        transport: [grpc]
        steps: *unknown-version

      - id: version-minor
        name: An unknown minor version gets VersionNotSupportedError
        spec_ref: A2A §3.6.2
        requirements: [version-not-supported]
        transport: *http
        steps:
          - {
              operation: get_task,
              headers: { A2A-Version: "1.99" },
              params: *unknown,
              expect_error: *refused,
            }

      - id: version-patch
        name: A patch number in the version is ignored
        spec_ref: A2A §3.6
        requirements: [version-patch-ignored]
        steps:
          - operation: get_task
            headers: { A2A-Version: 1.0.1 }
            params: *unknown
            expect_error: { error_type: { not: VersionNotSupportedError } }

      - id: version-missing
        name: A request with no version, or with 0.3, is not served as 1.0
        spec_ref: A2A §3.6.2
        requirements: [version-empty]
        transport: *http
        steps:
          - assertion:
              source: "{{card}}"
              none:
                path: supportedInterfaces[*]
                match: { url: "{{interfaceUrl}}", protocolVersion: { starts_with: "0.3" } }
              or_skip: the interface's URL also serves 0.3
          - &unversioned
            operation: list_tasks
            headers: { A2A-Version: null }
            params: { contextId: "{{$uuid}}" }
            expect: { any_of: [{ error: {} }, { body: { totalSize: { absent: true } } }] }
          - { <<: *unversioned, headers: { A2A-Version: "0.3" } }

      - id: version-legacy
        name: Where 0.3 is declared, a request with that version or none is served as 0.3
        spec_ref: A2A §3.6.2
        requirements: [version-semantics, version-empty]
        transport: [jsonrpc]
        steps:
          - assertion:
              source: "{{card}}"
              any:
                path: supportedInterfaces[*]
                match:
                  url: "{{interfaceUrl}}"
                  protocolBinding: JSONRPC
                  protocolVersion: { starts_with: "0.3" }
              or_skip: the interface's URL does not serve 0.3
          - credentials: own
            raw: &legacy
              method: POST
              path: /
              headers: { Content-Type: application/json }
              body: { jsonrpc: "2.0", id: 1, method: tasks/get, params: *unknown }
            expect: &not-found { body: { error: { code: -32001 } } }
          - credentials: own
            raw: { <<: *legacy, headers: { Content-Type: application/json, A2A-Version: "0.3" } }
            expect: *not-found

  - id: jsonrpc
    name: The JSON-RPC binding
    tags: [bindings]
    tests:
      - id: jsonrpc-ids
        name: A request's id comes back as it was, be it text or zero
        spec_ref: A2A §9.3
        requirements: [jsonrpc-format, utf-8]
        transport: &jsonrpc [jsonrpc]
        steps:
          - credentials: own
            raw: &post
              method: POST
              path: /
              headers: { Content-Type: application/json, A2A-Version: "1.0" }
              body: &get {
                jsonrpc: "2.0",
                id: "7 é✓𝄞",
                method: GetTask,
                params: { id: "{{$uuid}}", tenant: "{{tenant}}" },
              }
            expect: { body: { jsonrpc: "2.0", id: "7 é✓𝄞" } }
          - credentials: own
            raw: { <<: *post, body: { <<: *get, id: "7" } }
            expect: { body: { id: "7" } }
          - credentials: own
            raw: { <<: *post, body: { <<: *get, id: 0 } }
            expect: { body: { id: 0 } }

      - id: jsonrpc-parse-error
        name: A body that is not JSON gets -32700 and a null id
        spec_ref: A2A §9.5
        requirements: [jsonrpc-format, errors-appropriate]
        transport: *jsonrpc
        steps:
          - credentials: own
            raw:
              method: POST
              path: /
              headers: { Content-Type: application/json, A2A-Version: "1.0" }
              body_raw: '{"jsonrpc": '
            expect: { body: { error: { code: -32700 }, id: null } }

      - id: jsonrpc-not-a-request
        name: A request with no method, or of another JSON-RPC version, is refused as invalid
        spec_ref: A2A §9.3
        requirements: [jsonrpc-format]
        transport: *jsonrpc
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
        requirements: [errors-appropriate]
        transport: *jsonrpc
        steps:
          - {
              credentials: own,
              raw: *no-method,
              expect: &invalid { body: { error: { code: -32600 } } },
            }
          - { credentials: own, raw: *old-version, expect: *invalid }

      - id: jsonrpc-unknown-method
        name: An unknown method gets -32601
        spec_ref: A2A §9.5
        requirements: [jsonrpc-format, errors-appropriate]
        transport: *jsonrpc
        steps:
          - credentials: own
            raw: { <<: *post, body: { <<: *get, method: NoSuchMethod } }
            expect: { body: { error: { code: -32601 } } }

      - id: jsonrpc-invalid-params
        name: Params that are not an object get -32602 or -32600
        spec_ref: A2A §9.5
        requirements: [input-validated]
        transport: *jsonrpc
        steps:
          - credentials: own
            raw: { <<: *post, body: { <<: *get, params: nonsense } }
            expect: { body: { error: { code: { one_of: [-32602, -32600] } } } }

      - id: jsonrpc-missing-param
        name: GetTask with no id gets -32602, or finds no task
        spec_ref: A2A §3.3.2, §9.5
        requirements: [input-validated]
        transport: *jsonrpc
        steps:
          - operation: get_task
            params: { historyLength: 1 }
            expect_error: { error_type: { one_of: [InvalidParamsError, TaskNotFoundError] } }

      - id: jsonrpc-error-info
        name: An A2A error is refined by an ErrorInfo
        level: should
        spec_ref: A2A §9.5
        requirements: [error-details-well-known]
        transport: *jsonrpc
        steps: &error-info
          - id: get
            operation: get_task
            params: *unknown
            expect_error: { details: { count_gte: 1 } }
          - assertion:
              source: "{{get.error.details}}"
              any:
                path: "[*]"
                match:
                  "@type": type.googleapis.com/google.rpc.ErrorInfo
                  reason: TASK_NOT_FOUND
                  domain: a2a-protocol.org

  - id: rest
    name: The HTTP+JSON and gRPC bindings
    tags: [bindings]
    tests:
      - id: rest-error-info
        name: An A2A error on HTTP+JSON is named by an ErrorInfo
        spec_ref: A2A §11.6
        requirements: [rest-error-info]
        transport: &rest [rest]
        steps: *error-info

      - id: grpc-error-info
        name: An A2A error on gRPC is named by an ErrorInfo
        spec_ref: A2A §10.6
        requirements: [grpc-error-info]
        transport: [grpc]
        steps: *error-info

      - id: rest-bad-json
        name: A body that is not JSON gets a 4xx status
        spec_ref: A2A §3.3.2, §11.6
        requirements: [input-validated]
        transport: *rest
        steps:
          - credentials: own
            raw:
              method: POST
              path: "{{tenant}}/tasks/{{$uuid}}:cancel"
              headers: { Content-Type: application/a2a+json, A2A-Version: "1.0" }
              body_raw: '{"metadata": '
            expect: { status: { one_of: [400, 404, 422] } }

      - id: rest-media-type
        name: Responses are application/a2a+json
        level: should
        spec_ref: A2A §11.1
        requirements: [rest-media-type]
        transport: *rest
        fixtures: [reply]
        steps:
          - assertion:
              source: "{{reply.headers}}"
              match: { content-type: { starts_with: application/a2a+json } }

  - id: agreement
    name: Agreement between bindings
    tags: [bindings]
    tests:
      - id: bindings-task
        name: Another binding gives the same task
        spec_ref: A2A §5.1
        requirements: [bindings-equivalent]
        fixtures: [ended-task]
        steps:
          - id: other
            operation: get_task
            transport: other
            params: { id: "{{ended-task.task.id}}" }
            expect:
              body:
                contextId: "{{ended-task.task.contextId}}"
                status: { state: "{{ended-task.task.status.state}}" }
          - assertion:
              source: "{{other.response.artifacts[*].artifactId}}"
              match: { equals: "{{ended-task.task.artifacts[*].artifactId}}" }
          - assertion:
              source: "The text {{other.response.artifacts[*].parts[*].text}}"
              match: "The text {{ended-task.task.artifacts[*].parts[*].text}}"

      - id: bindings-operations
        name: Another binding lists tasks too
        spec_ref: A2A §5.1
        requirements: [bindings-same-operations]
        fixtures: [listing-works]
        steps:
          - { operation: list_tasks, transport: other, params: { contextId: "{{$uuid}}" } }

      - id: bindings-errors
        name: Another binding gives the same error
        spec_ref: A2A §5.1
        requirements: [bindings-same-errors]
        steps:
          - id: here
            operation: cancel_task
            params: *unknown
            skip_if:
              reason: this binding gave no A2A error
              error: { error_type: { absent: true } }
            expect_error: {}
          - operation: cancel_task
            transport: other
            params: *unknown
            expect_error: { error_type: "{{here.error.error_type}}" }
