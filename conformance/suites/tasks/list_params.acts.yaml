# Parameters that a list must refuse.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: list
    name: Listing tasks
    tags: [tasks, list]
    tests:
      - id: list-negative-size
        name: A negative pageSize is refused
        spec_ref: A2A §3.1.4, §3.3.2
        requirements: [input-validated]
        covers: [list-size-range, list-large-size]
        sends: "ListTasks with pageSize: -1"
        wants: InvalidParamsError
        fix: Refuse a pageSize outside 1 to 100.
        fixtures: [listing-works]
        steps:
          - operation: list_tasks
            params: { pageSize: -1, historyLength: 0 }
            expect_error: &invalid { code: "{{INVALID}}" }

      - id: list-large-size
        name: A pageSize over 100 is refused or lowered
        spec_ref: A2A §3.1.4, §3.3.2
        requirements: [input-validated]
        covers: [list-size-range]
        sends: "ListTasks with pageSize: 150"
        wants: InvalidParamsError, or a pageSize of at most 100 in the answer
        fix: Refuse a pageSize outside 1 to 100.
        fixtures: [listing-works]
        steps:
          - operation: list_tasks
            params: { contextId: "{{$uuid}}", pageSize: 150 }
            expect: { any_of: [{ error: *invalid }, { body: { pageSize: { lte: 100 } } }] }

      - id: list-size-range
        name: A pageSize of 0 or 101 is refused
        level: should
        spec_ref: A2A §3.1.4, §3.3.2
        sends: "ListTasks with pageSize: 101, and with pageSize: 0"
        wants: InvalidParamsError
        fix: Refuse a pageSize outside 1 to 100.
        fixtures: [listing-works]
        steps:
          - operation: list_tasks
            params: { contextId: "{{$uuid}}", pageSize: 101 }
            expect_error: *invalid
          - operation: list_tasks
            params: { contextId: "{{$uuid}}", pageSize: 0 }
            expect_error: *invalid

      - id: list-bad-token
        name: A page token that the agent never gave is refused
        spec_ref: A2A §3.1.4, §3.3.2
        requirements: [input-validated, list-cursor]
        sends: ListTasks with the pageToken "not a token!"
        wants: InvalidParamsError
        fix: Refuse a page token that cannot be read, instead of starting again or crashing.
        fixtures: [listing-works]
        steps:
          - operation: list_tasks
            params: { contextId: "{{$uuid}}", pageToken: "not a token!" }
            expect_error: *invalid

      - id: list-bad-time
        name: A time that is not ISO 8601 is refused
        spec_ref: A2A §3.3.2, §5.6.1
        requirements: [input-validated, timestamps-parsed]
        transport: [jsonrpc, rest]
        sends: ListTasks with the statusTimestampAfter "yesterday"
        wants: InvalidParamsError
        fix: Refuse a timestamp that cannot be parsed, instead of ignoring the filter.
        fixtures: [listing-works]
        steps:
          - operation: list_tasks
            params: { contextId: "{{$uuid}}", statusTimestampAfter: yesterday }
            expect_error: *invalid

      - id: list-bad-state
        name: A state that A2A does not define is refused
        level: should
        spec_ref: A2A §3.3.2, §5.5
        transport: [jsonrpc, rest]
        sends: ListTasks with the status TASK_STATE_DOZING
        wants: InvalidParamsError
        fix: Refuse a state that cannot be parsed, instead of ignoring the filter.
        fixtures: [listing-works]
        steps:
          - operation: list_tasks
            params: { contextId: "{{$uuid}}", status: TASK_STATE_DOZING }
            expect_error: *invalid
