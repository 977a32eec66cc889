acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: bindings
    name: Bindings and versions
    tags: [bindings]
    tests:
      - id: version-unsupported
        name: An unknown version gets VersionNotSupportedError
        spec_ref: A2A §3.6.2
        requirements: [version-not-supported]
        transport: [jsonrpc, rest]
        steps:
          - operation: get_task
            headers: { A2A-Version: "99.0" }
            params: { id: "{{$uuid}}" }
            expect_error: { error_type: VersionNotSupportedError }

      - id: version-patch
        name: A patch number in the version is ignored
        spec_ref: A2A §3.6
        requirements: [version-patch-ignored]
        steps:
          - operation: get_task
            headers: { A2A-Version: 1.0.1 }
            params: { id: "{{$uuid}}" }
            expect_error: { error_type: TaskNotFoundError }

      - id: jsonrpc-parse-error
        name: A body that is not JSON gets a parse error
        spec_ref: A2A §9.5
        requirements: [jsonrpc-format]
        transport: [jsonrpc]
        steps:
          - credentials: own
            raw:
              method: POST
              path: /
              headers: { Content-Type: application/json, A2A-Version: "1.0" }
              body_raw: '{"jsonrpc": '
            expect: { body: { error: { code: -32700 } } }

      - id: bindings-agree
        name: Another binding gives the same task
        spec_ref: A2A §5.1
        requirements: [bindings-equivalent]
        fixtures: [finished]
        steps:
          - operation: get_task
            transport: other
            params: { id: "{{finished.id}}" }
            expect:
              body:
                contextId: "{{finished.contextId}}"
                status: { state: "{{finished.task.status.state}}" }

  - id: security
    name: Authentication and isolation
    tags: [security]
    tests:
      - id: auth-required
        name: Missing and invalid credentials are rejected
        spec_ref: A2A §7.4
        requirements: [credentials-rejected]
        preconditions: { authentication: true }
        steps:
          - operation: get_task
            credentials: none
            params: { id: "{{$uuid}}" }
            expect: { status: { one_of: [401, 403] } }
          - operation: get_task
            credentials: invalid
            params: { id: "{{$uuid}}" }
            expect: { status: { one_of: [401, 403] } }

      - id: auth-isolation
        name: One caller cannot read another's task
        spec_ref: A2A §13.1
        requirements: [tasks-scoped]
        fixtures: [settled]
        steps:
          - operation: get_task
            credentials: other
            params: { id: "{{settled.id}}" }
            expect_error: { error_type: TaskNotFoundError }
