# The google.rpc.ErrorInfo that names an A2A error on each binding.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: error-info
    name: The names of errors
    tags: [bindings]
    tests:
      - id: jsonrpc-error-info
        name: An A2A error on JSON-RPC is named by an ErrorInfo
        level: should
        spec_ref: A2A §9.5
        requirements: [error-details-well-known]
        transport: [jsonrpc]
        sends: GetTask with an id that the agent never gave
        wants: >-
          a google.rpc.ErrorInfo in error.data, with the reason TASK_NOT_FOUND and the domain
          a2a-protocol.org
        fix: Put a list with that ErrorInfo in error.data.
        fixtures: [unknown-task]
        steps: &error-info
          - id: get
            operation: get_task
            params: { id: "{{unknown-task.id}}" }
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
        transport: [rest]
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
