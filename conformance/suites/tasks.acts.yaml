acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: tasks
    name: Reading, listing and cancelling tasks
    tags: [tasks]
    tests:
      - id: get-unknown
        name: GetTask of an unknown id gets TaskNotFoundError
        spec_ref: A2A §3.1.3
        requirements: [not-found]
        steps:
          - operation: get_task
            params: { id: "{{$uuid}}" }
            expect_error: { error_type: TaskNotFoundError }

      - id: get-history-length
        name: GetTask returns no more history than was asked for
        spec_ref: A2A §3.2.4
        requirements: [history-length]
        fixtures: [settled]
        steps:
          - operation: get_task
            params: { id: "{{settled.id}}", historyLength: 1 }
            expect: { body: { history: { any_of: [{ absent: true }, { count_lte: 1 }] } } }

      - id: list-order
        name: ListTasks gives a context's tasks, the latest first
        spec_ref: A2A §3.1.4
        requirements: [list-order, task-ids-unique]
        fixtures: [context]
        steps:
          - operation: list_tasks
            params: { contextId: "{{context.id}}" }
            skip_if:
              - reason: the agent's tasks have no timestamps
                body: { tasks: [{ status: { timestamp: { absent: true } } }] }
            expect:
              body: { tasks: { count: 3, unique: id, descending: status.timestamp } }

      - id: list-paging
        name: ListTasks pages with a cursor, and the last page has an empty one
        spec_ref: A2A §3.1.4
        requirements: [list-cursor, list-last-page]
        fixtures: [context]
        steps:
          - id: first
            operation: list_tasks
            params: { contextId: "{{context.id}}", pageSize: 2 }
            expect: { body: { tasks: { count: 2 }, nextPageToken: { matches: . } } }
          - operation: list_tasks
            params:
              contextId: "{{context.id}}"
              pageSize: 2
              pageToken: "{{first.response.nextPageToken}}"
            expect:
              body:
                nextPageToken: ""
                tasks:
                  count: 1
                  items: { id: { not: { one_of: "{{first.response.tasks[*].id}}" } } }

      - id: cancel-finished
        name: Cancelling a completed task gets TaskNotCancelableError
        spec_ref: A2A §3.1.5
        requirements: [errors-appropriate]
        fixtures: [finished]
        steps:
          - assertion:
              source: "{{finished.task.status.state}}"
              match: { not: TASK_STATE_CANCELED }
              or_skip: the only task that ended was cancelled
          - operation: cancel_task
            params: { id: "{{finished.id}}" }
            expect_error: { error_type: TaskNotCancelableError }

      - id: cancel-running
        name: Cancelling a running task returns that task
        spec_ref: A2A §3.1.5
        requirements: [cancel-returns-task]
        fresh_fixtures: [running]
        steps:
          - operation: cancel_task
            params: { id: "{{running.id}}" }
            skip_if:
              - reason: the task could no longer be cancelled
                race: true
                error: { error_type: TaskNotCancelableError }
            expect: { body: { id: "{{running.id}}" } }
