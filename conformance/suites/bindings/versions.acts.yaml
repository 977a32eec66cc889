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
        covers: [version-send, version-stream, version-minor, version-missing, version-legacy]
        transport: &http [jsonrpc, rest]
        sends: "GetTask with A2A-Version: 99.0"
        wants: VersionNotSupportedError
        fix: &compare >-
          Compare Major.Minor of A2A-Version with the interface's version before dispatching.
        fixtures: [readable-id]
        steps: &unknown-version
          - operation: get_task
            headers: &future { A2A-Version: "99.0" }
            params: &any { id: "{{readable-id.id}}" }
            expect_error: &refused { error_type: VersionNotSupportedError }

      - id: version-send
        name: A message with an unknown version gets VersionNotSupportedError
        spec_ref: A2A §3.6.2
        requirements: [version-not-supported]
        transport: *http
        sends: "SendMessage with A2A-Version: 99.0"
        wants: VersionNotSupportedError
        fix: Check A2A-Version on every operation.
        fixtures: [unknown-task, after-other-messages]
        steps:
          - operation: send_message
            delay_ms: 5
            headers: *future
            params:
              message:
                role: ROLE_USER
                taskId: "{{unknown-task.forSend}}"
                parts: [{ text: "{{prompt}}" }]
            skip_if:
              reason: the agent does not accept text
              error: { error_type: ContentTypeNotSupportedError }
            expect_error: *refused

      - id: version-stream
        name: A subscription with an unknown version gets VersionNotSupportedError
        spec_ref: A2A §3.6.2
        requirements: [version-not-supported]
        transport: *http
        sends: "SubscribeToTask with A2A-Version: 99.0"
        wants: VersionNotSupportedError
        fix: Check A2A-Version on streaming operations too.
        preconditions: { capabilities: { streaming: true } }
        fixtures: [readable-id]
        steps:
          - { operation: subscribe_to_task, headers: *future, params: *any, expect_error: *refused }

      - id: version-metadata
        name: An unknown version in the metadata gets VersionNotSupportedError
        level: should # §3.6.2 says MUST, but §10.2 says that gRPC servers SHOULD validate it.
        spec_ref: A2A §3.6.2, §10.2
        requirements: [version-not-supported, grpc-service-parameters, grpc-version-validated]
        transport: [grpc]
        sends: "GetTask with the metadata a2a-version: 99.0"
        wants: VersionNotSupportedError
        fix: *compare
        fixtures: [readable-id]
        steps: *unknown-version

      - id: version-minor
        name: An unknown minor version gets VersionNotSupportedError
        spec_ref: A2A §3.6.2
        requirements: [version-not-supported]
        transport: *http
        sends: "GetTask with A2A-Version: 1.99"
        wants: VersionNotSupportedError
        fix: *compare
        fixtures: [readable-id]
        steps:
          - operation: get_task
            headers: { A2A-Version: "1.99" }
            params: *any
            expect_error: *refused

      - id: version-patch
        name: A patch number in the version is ignored
        level: should # §3.6 says that it MUST be ignored, but §14.2.1 that it MUST NOT be sent.
        spec_ref: A2A §3.6
        requirements: [version-patch-ignored]
        sends: "GetTask with A2A-Version: 1.0.1"
        wants: the same answer as for 1.0
        fix: Compare only Major.Minor of A2A-Version.
        fixtures: [readable-id]
        steps:
          - operation: get_task
            headers: { A2A-Version: 1.0.1 }
            params: *any
            expect: { any_of: [{}, { error: { error_type: { not: VersionNotSupportedError } } }] }

      - id: version-missing
        name: A request with no version, or with 0.3, is not served as 1.0
        spec_ref: A2A §3.6.2
        requirements: [version-empty]
        transport: *http
        sends: "ListTasks with no A2A-Version, and with A2A-Version: 0.3"
        wants: VersionNotSupportedError, since no version means 0.3 and this URL does not serve 0.3
        fix: Treat a missing A2A-Version as 0.3, and refuse it unless the interface serves 0.3.
        steps:
          - assertion:
              source: "{{cardAtThisUrl}}"
              none: { path: "[*]", match: { version: "0.3" } }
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
        sends: the 0.3 method tasks/get for an unknown task, with no A2A-Version and with 0.3
        wants: TaskNotFoundError, since the card declares 0.3 at this URL
        fix: Serve the methods of 0.3 when A2A-Version is 0.3 or missing, or take 0.3 off the card.
        fixtures: [unknown-task]
        steps:
          - assertion:
              source: "{{cardAtThisUrl}}"
              any: { path: "[*]", match: { binding: jsonrpc, version: "0.3" } }
              or_skip: the interface's URL does not serve 0.3
          - credentials: own
            raw: &legacy
              method: POST
              path: /
              headers: { Content-Type: application/json }
              body: {
                jsonrpc: "2.0",
                id: 1,
                method: tasks/get,
                params: { id: "{{unknown-task.id}}" },
              }
            expect: &not-found { body: { error: { code: -32001 } } }
          - credentials: own
            raw: { <<: *legacy, headers: { Content-Type: application/json, A2A-Version: "0.3" } }
            expect: *not-found
