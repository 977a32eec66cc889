acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: rest
    name: The HTTP+JSON binding
    tags: [bindings]
    tests:
      - id: rest-bad-json
        name: A body that is not JSON gets a 4xx status
        spec_ref: A2A §3.3.2, §11.6
        v03: { spec_ref: §3.2.3 }
        requirements: [input-validated]
        transport: &rest [rest]
        sends: CancelTask for an unknown task, with JSON that is cut short
        wants: HTTP 400, or 404 for the task
        fix: Catch the JSON parser's failure, and answer 400.
        steps:
          - credentials: own
            version: "1.0"
            raw: &cut-short
              method: POST
              path: "{{tenant}}/tasks/{{$uuid}}:cancel"
              headers: { Content-Type: application/json, A2A-Version: "{{specVersion}}" }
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
