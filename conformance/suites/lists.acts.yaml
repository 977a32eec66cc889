acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: list
    name: Listing tasks
    tags: [tasks, list]
    tests:
      - id: list-empty
        name: The list of an unknown context is an empty final page
        spec_ref: A2A §3.1.4
        requirements: [list-token-present, list-last-page, required-fields]
        steps:
          - operation: list_tasks
            params: { contextId: "{{$uuid}}" }
            skip_if:
              - { reason: the caller may not list tasks, status: { one_of: [401, 403] } }
              - { reason: the caller may not list tasks, error: { message: "{{DENIED}}" } }
            expect: { body: { tasks: { count: 0 }, nextPageToken: "", totalSize: 0 } }

      - id: list-context
        name: The list of a context holds its tasks, each once, and no others
        spec_ref: A2A §3.1.4, §11.5
        requirements: [query-parameters]
        fixtures: [three-tasks, listing-works, separate-task]
        steps:
          - id: list
            operation: list_tasks
            params: { contextId: "{{three-tasks.contextId}}" }
            expect: {
              body: { tasks: { unique: id, items: { contextId: "{{three-tasks.contextId}}" } } },
            }
          - assertion:
              source: "{{list.response}}"
              match: {
                any_of: [{ tasks: { count_gte: 3 } }, { nextPageToken: { not: { matches: . } } }],
              }
              or_skip: the agent's pages hold fewer than three tasks
          - assertion:
              source: "{{three-tasks.tasks[*].id}}"
              match: { items: { one_of: "{{list.response.tasks[*].id}}" } }

      - id: list-unfiltered
        name: A list with no filter has our tasks in it, at most 50 to a page
        spec_ref: A2A §3.1.4
        requirements: [list-cursor]
        fixtures: [three-tasks, listing-works]
        steps:
          - operation: list_tasks
            params: { historyLength: 0 }
            expect: { body: { tasks: { count_gte: 1, count_lte: 50 }, totalSize: { gte: 3 } } }

      - id: list-states
        name: Listed tasks have the states that GetTask gives
        spec_ref: A2A §3.1.4
        fixtures: [three-listed]
        steps:
          - operation: get_task
            params: { id: "{{three-listed.tasks[2].id}}" }
            expect: { body: { status: { state: "{{three-listed.tasks[2].status.state}}" } } }

      - id: list-order
        name: The task whose status changed last comes first
        spec_ref: A2A §3.1.4
        requirements: [list-order]
        fixtures: [three-listed]
        steps:
          - assertion: &stamped
              source: "{{three-listed.tasks[*].status.timestamp}}"
              match: { count: 3 }
              or_skip: the agent's tasks have no timestamps
          - assertion:
              source: "{{three-listed.tasks}}"
              match: { descending: status.timestamp }
              message: "the latest is not first: {{three-listed.tasks[*].status.timestamp}}"

      - id: list-counts
        name: A list gives its page size and the total before paging
        spec_ref: A2A §3.1.4
        requirements: [list-cursor]
        fixtures: [three-listed]
        steps:
          - operation: list_tasks
            params: { contextId: "{{three-listed.contextId}}", pageSize: 2 }
            expect: { body: { totalSize: 3, pageSize: { gte: 1, lte: 2 } } }

      - id: list-paging
        name: Following nextPageToken gives every task once, in order
        spec_ref: A2A §3.1.4
        requirements: [list-cursor, list-token-present]
        fixtures: [three-listed]
        steps:
          - id: first
            operation: list_tasks
            params: &page { contextId: "{{three-listed.contextId}}", pageSize: 1 }
            expect: &more { body: { tasks: { count: 1 }, nextPageToken: { matches: . } } }
          - id: second
            operation: list_tasks
            params: { <<: *page, pageToken: "{{first.response.nextPageToken}}" }
            expect: *more
          - id: third
            operation: list_tasks
            params: { <<: *page, pageToken: "{{second.response.nextPageToken}}" }
            expect: { body: { tasks: { count: 1 } } }
          - assertion:
              source: ["{{first.response}}", "{{second.response}}", "{{third.response}}"]
              path: "[*].tasks[0].id"
              match: "{{three-listed.tasks[*].id}}"

      - id: list-last-page
        name: The final page has an empty nextPageToken
        spec_ref: A2A §3.1.4
        requirements: [list-last-page, list-token-present]
        fixtures: [three-listed]
        steps:
          - operation: list_tasks
            params: { contextId: "{{three-listed.contextId}}" }
            expect: { body: { nextPageToken: "" } }
          - id: first
            operation: list_tasks
            params: &pair { contextId: "{{three-listed.contextId}}", pageSize: 2 }
            skip_if:
              reason: the first page was not two tasks and a token
              body: { not: { tasks: { count: 2 }, nextPageToken: { matches: . } } }
          - operation: list_tasks
            params: { <<: *pair, pageToken: "{{first.response.nextPageToken}}" }
            expect: { body: { nextPageToken: "" } }

      - id: list-status
        name: A list filtered by state holds the tasks in that state
        spec_ref: A2A §3.1.4, §11.5
        requirements: [query-parameters]
        fixtures: [three-listed]
        steps:
          - id: same
            operation: list_tasks
            params: {
              contextId: "{{three-listed.contextId}}",
              status: "{{three-listed.tasks[2].status.state}}",
            }
            expect: {
              body: {
                tasks: { items: { status: { state: "{{three-listed.tasks[2].status.state}}" } } },
              },
            }
          - assertion:
              source: "{{same.response.tasks[*].id}}"
              match: { contains: "{{three-listed.tasks[2].id}}" }
          - operation: list_tasks
            params: { contextId: "{{three-listed.contextId}}", status: TASK_STATE_WORKING }
            expect: { body: { tasks: { count: 0 } } }

      - id: list-after
        name: A list filtered by time holds the tasks that changed since
        spec_ref: A2A §3.1.4, §5.6.1
        requirements: [timestamps-parsed, query-parameters]
        fixtures: [three-listed]
        steps:
          - assertion: *stamped
          - operation: list_tasks
            params: {
              contextId: "{{three-listed.contextId}}",
              statusTimestampAfter: "2100-01-01T00:00:00Z",
            }
            expect: { body: { tasks: { count: 0 } } }
          - operation: list_tasks
            params: {
              contextId: "{{three-listed.contextId}}",
              statusTimestampAfter: "2001-01-01T00:00:00.000Z",
            }
            expect: { body: { tasks: { count: 3 } } }
          - &since
            operation: list_tasks
            params:
              contextId: "{{three-listed.contextId}}"
              statusTimestampAfter: "{{three-listed.tasks[1].status.timestamp}}"
            expect:
              body:
                tasks: {
                  items: {
                    status: { timestamp: { gte: "{{three-listed.tasks[1].status.timestamp}}" } },
                  },
                }
          - assertion:
              source: "{{three-listed.tasks[0].status.timestamp}}"
              match: { gt: "{{three-listed.tasks[1].status.timestamp}}" }
              or_skip: the tasks changed at the same time
              race: true
          - <<: *since
            expect: { body: { tasks: { count_gte: 1 } } }

      - id: list-after-inclusive
        name: A list filtered by time includes a task that changed at that very time
        level: should
        spec_ref: A2A §3.1.4
        fixtures: [three-listed]
        steps:
          - assertion: *stamped
          - <<: *since
            expect: { body: { tasks: { count_gte: 2 } } }

      - id: list-no-artifacts
        name: Artifacts are left out of a list unless they are asked for
        spec_ref: A2A §3.1.4
        requirements: [list-artifacts-omitted]
        fixtures: [ended-task, listing-works]
        steps:
          - operation: list_tasks
            params: { contextId: "{{ended-task.task.contextId}}" }
            expect: &bare { body: { tasks: { items: { artifacts: { absent: true } } } } }
          - operation: list_tasks
            params: { contextId: "{{ended-task.task.contextId}}", includeArtifacts: false }
            expect: *bare

      - id: list-artifacts
        name: With includeArtifacts a listed task has its artifacts
        spec_ref: A2A §3.1.4, §11.5
        requirements: [query-parameters]
        fixtures: [ended-task, listing-works]
        steps:
          - assertion:
              source: "{{ended-task.task}}"
              match: { artifacts: { count_gte: 1 } }
              or_skip: the task has no artifacts
          - id: list
            operation: list_tasks
            params: { contextId: "{{ended-task.task.contextId}}", includeArtifacts: true }
          - assertion:
              source: "{{list.response}}"
              any:
                path: tasks[*]
                match: { id: "{{ended-task.task.id}}", artifacts: "{{ended-task.task.artifacts}}" }

      - id: list-history-length
        name: A list returns no more history than was asked for
        spec_ref: A2A §3.2.4
        requirements: [history-length]
        fixtures: [ended-task, listing-works]
        steps:
          - operation: list_tasks
            params: { contextId: "{{ended-task.task.contextId}}", historyLength: 0 }
            expect: { body: { tasks: { items: { history: { not: { count_gte: 1 } } } } } }
          - operation: list_tasks
            params: { contextId: "{{ended-task.task.contextId}}", historyLength: 1 }
            expect: { body: { tasks: { items: { history: { not: { count_gte: 2 } } } } } }

      - id: list-negative-size
        name: A negative pageSize is refused
        spec_ref: A2A §3.1.4, §3.3.2
        requirements: [input-validated]
        fixtures: [listing-works]
        steps:
          - operation: list_tasks
            params: { contextId: "{{$uuid}}", pageSize: -1 }
            expect_error: &invalid { code: "{{INVALID}}" }

      - id: list-large-size
        name: A pageSize over 100 is refused or lowered
        spec_ref: A2A §3.1.4, §3.3.2
        requirements: [input-validated]
        fixtures: [listing-works]
        steps:
          - operation: list_tasks
            params: { contextId: "{{$uuid}}", pageSize: 150 }
            expect: { any_of: [{ error: *invalid }, { body: { pageSize: { lte: 100 } } }] }

      - id: list-size-range
        name: A pageSize of 0 or 101 is refused
        level: should
        spec_ref: A2A §3.1.4, §3.3.2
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
        fixtures: [listing-works]
        steps:
          - operation: list_tasks
            params: { contextId: "{{$uuid}}", status: TASK_STATE_DOZING }
            expect_error: *invalid
