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
        covers: [list-last-page, list-context, list-full-page, bindings-operations]
        sends: ListTasks with a contextId that has no tasks
        wants: "no tasks, totalSize: 0 and an empty nextPageToken"
        fix: >-
          Implement ListTasks with its contextId filter, and write every field even when it is
          empty.
        steps:
          - operation: list_tasks
            params: { contextId: "{{$uuid}}" }
            skip_if:
              - reason: the caller may not list tasks
                hint: &credentials Give credentials that may list tasks, with --bearer or --api-key.
                status: { one_of: [401, 403] }
              - reason: the caller may not list tasks
                hint: *credentials
                error: { message: "{{DENIED}}" }
              - reason: the agent refuses a context id that it did not make
                error: { code: "{{INVALID}}", error_type: { not: UnsupportedOperationError } }
            expect: { body: { tasks: { count: 0 }, nextPageToken: "", totalSize: 0 } }

      - id: list-context
        name: The list of a context holds its tasks, each once, and no others
        spec_ref: A2A §3.1.4, §11.5
        requirements: [query-parameters]
        sends: ListTasks with the contextId of three tasks, following every page
        wants: those three tasks, each once, and no task of another context
        fix: Filter by contextId, and list every task that the caller may see.
        fixtures: [three-tasks, list-caught-up, separate-task]
        steps:
          - id: list
            operation: list_tasks
            params: &context { contextId: "{{three-tasks.contextId}}" }
            all_pages: true
            expect: { body: { tasks: { unique: id, items: *context } } }
          - {
              id: any,
              operation: list_tasks,
              params: { historyLength: 0 },
              expect: { any_of: [{}, { error: {} }] },
            }
          - assertion:
              source: ["{{list.response.tasks}}", "{{any.response.tasks[*].contextId}}"]
              match: {
                any_of: [[{ count_gte: 1 }], [{}, { contains: "{{three-tasks.contextId}}" }]],
              }
              or_skip: the agent hides our tasks from its list
          - assertion:
              source: "{{three-tasks.tasks[*].id}}"
              about: "{{list}}"
              match: { items: { one_of: "{{list.response.tasks[*].id}}" } }
              message: >-
                the tasks {{list.response.tasks[*].id}}, though the context has
                {{three-tasks.tasks[*].id}}

      # What a caller may see is the agent's choice (A2A §13.1), so this only warns.
      - id: list-visible
        name: A caller's own tasks can be listed
        level: should
        spec_ref: A2A §3.1.4, §13.1
        sends: ListTasks with the contextId of a task that we made
        wants: that task in the list
        fix: List the caller's own tasks, unless the agent means to hide them.
        fixtures: [settled, listing-works]
        steps:
          - id: list
            operation: list_tasks
            params: { contextId: "{{settled.contextId}}", historyLength: 0 }
          - assertion:
              source: "{{list.response}}"
              match: { tasks: { count_gte: 1 } }
              message: an empty list

      # This and the next need no context, so they also run on an agent that refuses one.
      - id: list-unfiltered
        name: A list with no filter has at most 50 tasks, each once
        spec_ref: A2A §3.1.4
        requirements: [list-cursor]
        sends: ListTasks with no filter and no pageSize
        wants: at most 50 tasks, each once
        fix: Use a page size of 50 or less by default.
        fixtures: [settled, listing-works]
        steps:
          - operation: list_tasks
            params: { historyLength: 0 }
            skip_if: &needs-filter { reason: the agent refuses a list with no filter, error: {} }
            expect: { body: { tasks: { count_lte: 50, unique: id } } }

      - id: list-unscoped-filters
        name: Filters and pageSize work without a context
        spec_ref: A2A §3.1.4
        requirements: [list-cursor, query-parameters]
        sends: "ListTasks with only pageSize: 1, only a status, or only a statusTimestampAfter"
        wants: one task at most, only tasks in that state, and no task from the future
        fix: Apply pageSize and each filter whether or not there is a contextId.
        fixtures: [settled, listing-works]
        steps:
          - operation: list_tasks
            description: "ListTasks with pageSize: 1 and no filter"
            params: { pageSize: 1, historyLength: 0 }
            skip_if: *needs-filter
            expect: { body: { tasks: { count_lte: 1 } } }
          - operation: list_tasks
            description: ListTasks with only the status TASK_STATE_REJECTED
            params: { status: TASK_STATE_REJECTED, historyLength: 0 }
            expect: { body: { tasks: { items: { status: { state: TASK_STATE_REJECTED } } } } }
          - operation: list_tasks
            description: ListTasks with only a statusTimestampAfter in the year 2100
            params: { statusTimestampAfter: &future "2100-01-01T00:00:00Z", historyLength: 0 }
            expect: { body: { tasks: { items: { status: { timestamp: { absent: true } } } } } }

      - <<: &on-three-tasks
          fixtures: [three-tasks, three-listed]
          # A cancellation may take effect late, and a task that waits may expire or go on (§7.6.1).
          before_failing:
            - &read-again
              id: first-now
              operation: get_task
              params: { id: "{{three-tasks.tasks[0].id}}" }
              skip_if: {
                reason: the task was purged,
                race: true,
                error: { stands_for: "{{NOT_FOUND}}" },
              }
            - { <<: *read-again, id: second-now, params: { id: "{{three-tasks.tasks[1].id}}" } }
            - { <<: *read-again, id: third-now, params: { id: "{{three-tasks.tasks[2].id}}" } }
            - assertion:
                source: [
                  "{{first-now.response}}",
                  "{{second-now.response}}",
                  "{{third-now.response}}",
                ]
                path: "[*].status.state"
                match: { equals: "{{three-tasks.tasks[*].status.state}}" }
                or_skip: a task changed while the tasks were being listed
                race: true
        id: list-states
        name: Listed tasks have the states that GetTask gives
        spec_ref: A2A §3.1.4
        covers: [list-status]
        sends: ListTasks for a context, after GetTask for each of its tasks
        wants: the same state from both
        fix: List tasks from the store that GetTask reads.
        steps:
          - assertion:
              source: "{{three-listed.tasks}}"
              match:
                items:
                  any_of:
                    - id: "{{three-tasks.tasks[0].id}}"
                      status: { state: "{{three-tasks.tasks[0].status.state}}" }
                    - id: "{{three-tasks.tasks[1].id}}"
                    - id: "{{three-tasks.tasks[2].id}}"
                      status: { state: "{{three-tasks.tasks[2].status.state}}" }
              message: >-
                the states {{three-listed.tasks[*].status.state}}, though GetTask gave
                {{three-tasks.tasks[*].status.state}}

      - <<: *on-three-tasks
        id: list-order
        name: The task whose status changed last comes first
        spec_ref: A2A §3.1.4
        requirements: [list-order]
        covers: [list-paging, list-after, list-after-inclusive]
        sends: ListTasks for a context with three tasks
        wants: descending order of their status timestamps
        fix: Sort by the time of the last change of status, latest first, not by creation.
        steps:
          - &have-timestamps
            assertion:
              source: "{{three-listed.tasks[*].status.timestamp}}"
              match: { count: 3 }
              or_skip: the agent's tasks have no timestamps
          - assertion:
              source: "{{three-listed.tasks}}"
              match: { descending: status.timestamp }
              message: the timestamps {{three-listed.tasks[*].status.timestamp}}

      - <<: *on-three-tasks
        id: list-counts
        name: A list gives its page size and the total before paging
        spec_ref: A2A §3.1.4
        requirements: [list-cursor]
        covers: [list-pages-agree]
        sends: "ListTasks with pageSize: 2 for a context with three tasks"
        wants: "totalSize: 3, and a pageSize of 1 or 2"
        fix: >-
          Count totalSize after filtering and before paging, and report the page size that was used.
        steps:
          - operation: list_tasks
            params: &pairs { <<: *context, pageSize: 2 }
            expect: { body: { totalSize: 3, pageSize: { gte: 1, lte: 2 } } }

      - <<: *on-three-tasks
        id: list-paging
        name: Following nextPageToken gives every task once, in order
        spec_ref: A2A §3.1.4
        requirements: [list-cursor, list-token-present]
        covers:
          - list-counts
          - list-last-page
          - list-pages-agree
          - list-unscoped-filters
          - list-status
          - list-after
          - list-after-inclusive
        sends: "ListTasks with pageSize: 1 for a context with three tasks, following every page"
        wants: one task on a page at most, and all three once each, the latest first
        fix: Honour pageSize, and make each page token continue just after the page's last task.
        steps:
          - &singly
            id: paged
            operation: list_tasks
            params: &singles { <<: *context, pageSize: 1 }
            all_pages: true
          - assertion:
              source: "{{paged.pages}}"
              match: { items: { tasks: { count_lte: 1 } } }
              message: a page with more than one task
          - assertion:
              source: "{{paged.response.tasks[*].id}}"
              match: { count: 3, unique: true, items: { one_of: "{{three-listed.tasks[*].id}}" } }
              message: >-
                the tasks {{paged.response.tasks[*].id}}, though the context has
                {{three-listed.tasks[*].id}}
          - assertion:
              source: "{{paged.response.tasks[*].status.timestamp}}"
              match: { descending: true }
              message: the timestamps {{paged.response.tasks[*].status.timestamp}}

      - <<: *on-three-tasks
        id: list-pages-agree
        name: Later pages are written as the first one is
        spec_ref: A2A §3.1.4, §3.2.4
        requirements: [list-cursor, history-length, list-artifacts-omitted]
        sends: "ListTasks with pageSize: 1 and historyLength: 0, following every page"
        wants: "totalSize: 3 on every page, with no history and no artifacts"
        fix: Apply every parameter on each page, and count totalSize before paging.
        steps:
          - { <<: *singly, params: { <<: *singles, historyLength: 0 } }
          - assertion:
              source: "{{paged.pages[*].totalSize}}"
              match: { items: { equals: 3 } }
              message: totalSize {{paged.pages[*].totalSize}} on the pages
          - assertion:
              source: "{{paged.response.tasks}}"
              match: { items: { history: { not: { count_gte: 1 } } } }
              message: a page with history
          - assertion:
              source: "{{paged.response.tasks}}"
              match: &bare { items: { artifacts: { absent: true } } }
              message: a page with artifacts

      - id: list-last-page
        name: The final page has an empty nextPageToken
        spec_ref: A2A §3.1.4
        requirements: [list-last-page, list-token-present]
        covers: [list-full-page]
        sends: "ListTasks with pageSize: 2 for a context with three tasks, following every page"
        wants: a last page whose nextPageToken is there and empty
        fix: Set nextPageToken to "" when no tasks are left. Do not leave it out.
        fixtures: [three-tasks, listing-works]
        steps:
          - operation: list_tasks
            params: *pairs
            all_pages: true
            expect: { body: { nextPageToken: "" } }

      # An empty page at the end could be called the final page, so this only warns.
      - <<: *on-three-tasks
        id: list-full-page
        name: A page that ends with the last task has no token
        level: should
        spec_ref: A2A §3.1.4
        requirements: [list-last-page]
        sends: "ListTasks with pageSize: 1 for a context with three tasks, following every page"
        wants: an empty nextPageToken on the page with the third task
        fix: Read one task more than the page holds, to learn whether another page follows.
        steps:
          - *singly
          - assertion:
              source: "{{paged.pages[-1]}}"
              match: { tasks: { count_gte: 1 } }
              message: a token that led to an empty page

      - <<: *on-three-tasks
        id: list-status
        name: A list filtered by state holds the tasks in that state
        spec_ref: A2A §3.1.4, §11.5
        requirements: [query-parameters]
        covers: [list-bad-state, list-unscoped-filters]
        sends: ListTasks with a status, for a context with three tasks
        wants: the tasks in that state and no others, on every page and in totalSize
        fix: Filter by status before counting and paging.
        steps:
          - <<: *singly
            params: { <<: *singles, status: &state "{{three-tasks.tasks[2].status.state}}" }
            expect: { body: { tasks: { items: { status: { state: *state } } } } }
          - assertion:
              source: "{{paged.response.tasks[*].id}}"
              match: { contains: "{{three-tasks.tasks[2].id}}" }
              message: a list without the task {{three-tasks.tasks[2].id}}, which is in that state
          - operation: list_tasks
            description: ListTasks with the status TASK_STATE_WORKING, in which none of our tasks is
            params: { <<: *context, status: TASK_STATE_WORKING }
            expect: { body: { tasks: { count: 0 }, totalSize: 0 } }

      - <<: *on-three-tasks
        id: list-after
        name: A list filtered by time holds the tasks that changed since
        spec_ref: A2A §3.1.4, §5.6.1
        requirements: [timestamps-parsed, query-parameters]
        covers: [list-bad-time, list-unscoped-filters, list-after-inclusive]
        sends: ListTasks with statusTimestampAfter in the future, in the past, and between our tasks
        wants: the tasks whose status changed at that time or later, and no others
        fix: Parse statusTimestampAfter as a time, and compare it with each task's status timestamp.
        steps:
          - *have-timestamps
          - operation: list_tasks
            description: ListTasks for three tasks, with a statusTimestampAfter in the year 2100
            params: { <<: *context, statusTimestampAfter: *future }
            expect: { body: { tasks: { count: 0 }, totalSize: 0 } }
          - operation: list_tasks
            description: ListTasks for three tasks, with a statusTimestampAfter in the year 2001
            params: { <<: *context, statusTimestampAfter: "2001-01-01T00:00:00.000Z" }
            all_pages: true
            expect: { body: { tasks: { count: 3 } } }
          - &since
            id: since
            operation: list_tasks
            params:
              <<: *singles
              statusTimestampAfter: &middle "{{three-listed.tasks[1].status.timestamp}}"
            all_pages: true
            expect: { body: { tasks: { items: { status: { timestamp: { gte: *middle } } } } } }
          # The latest task must be there, unless its timestamp is the same, as whole seconds make it.
          - assertion:
              source: ["{{since.response.tasks}}", "{{three-listed.tasks[0].status.timestamp}}"]
              match: { any_of: [[{ count_gte: 1 }], [{}, { lte: *middle }]] }
              message: an empty list, though a task changed after that time

      - <<: *on-three-tasks
        id: list-after-inclusive
        name: A list filtered by time includes a task that changed at that very time
        level: should
        spec_ref: A2A §3.1.4
        sends: ListTasks with a task's own timestamp as statusTimestampAfter
        wants: that task in the list
        fix: Compare with >=, at the precision in which timestamps are written.
        steps:
          - *have-timestamps
          - { <<: *since, expect: { body: { tasks: { count_gte: 2 } } } }

      - id: list-no-artifacts
        name: Artifacts are left out of a list unless they are asked for
        spec_ref: A2A §3.1.4
        requirements: [list-artifacts-omitted]
        covers: [list-pages-agree]
        sends: "ListTasks without includeArtifacts, and with includeArtifacts: false"
        wants: tasks with no artifacts field, not even an empty one
        fix: Remove the artifacts field from listed tasks unless includeArtifacts is true.
        fixtures: [ended-task, listing-works]
        steps:
          - &has-context
            assertion:
              source: "{{ended-task.task}}"
              match: { contextId: { matches: . } }
              or_skip: the agent's tasks have no context
          - operation: list_tasks
            params: &ended { contextId: "{{ended-task.task.contextId}}" }
            expect: { body: { tasks: *bare } }
          - operation: list_tasks
            params: { <<: *ended, includeArtifacts: false }
            expect: { body: { tasks: *bare } }

      - id: list-artifacts
        name: With includeArtifacts a listed task has its artifacts
        level: should
        spec_ref: A2A §3.1.4, §11.5
        requirements: [query-parameters]
        sends: "ListTasks with includeArtifacts: true"
        wants: the artifacts that GetTask gives
        fix: Keep the artifacts on listed tasks when includeArtifacts is true.
        fixtures: [ended-task, listing-works]
        steps:
          - assertion:
              source: "{{ended-task.task}}"
              match: { artifacts: { count_gte: 1 } }
              or_skip: the task has no artifacts
              hint: "{{NEEDS_ARTIFACT}}"
          - *has-context
          - id: list
            operation: list_tasks
            params: { <<: *ended, includeArtifacts: true }
            all_pages: true
            skip_if: {
              reason: the agent hides our tasks from its list,
              body: { tasks: { count: 0 } },
            }
          - assertion:
              source: "{{list.response}}"
              any:
                path: tasks[*]
                match:
                  id: "{{ended-task.task.id}}"
                  artifacts: { equals: "{{ended-task.task.artifacts}}" }
              message: >-
                the artifacts {{list.response.tasks[*].artifacts}}, though GetTask gives
                {{ended-task.task.artifacts}}

      - id: list-history-length
        name: A list returns no more history than was asked for
        spec_ref: A2A §3.2.4
        requirements: [history-length]
        covers: [list-pages-agree]
        sends: "ListTasks with historyLength: 0, and with historyLength: 1"
        wants: at most that many messages in each task's history
        fix: Apply historyLength to every listed task.
        fixtures: [ended-task, listing-works]
        steps:
          - *has-context
          - operation: list_tasks
            params: { <<: *ended, historyLength: 0 }
            expect: { body: { tasks: { items: { history: { not: { count_gte: 1 } } } } } }
          - operation: list_tasks
            params: { <<: *ended, historyLength: 1 }
            expect: { body: { tasks: { items: { history: { not: { count_gte: 2 } } } } } }

      - id: list-history-recent
        name: A listed task whose history is cut short keeps the most recent message
        spec_ref: A2A §3.2.4
        requirements: [history-length]
        sends: "ListTasks with historyLength: 1, for a task with a longer history"
        wants: the latest message, not the task's first
        fix: Take the last messages of the history, not the first.
        fixtures: [ended-task, listing-works]
        steps:
          - *has-context
          - assertion:
              source: "{{ended-task.task}}"
              match: { history: { count_gte: 2, unique: messageId } }
              or_skip: the task's history has fewer than two messages
              hint: "{{NEEDS_QUESTION}}"
          - { id: list, operation: list_tasks, params: { <<: *ended, historyLength: 1 } }
          - assertion:
              source: "{{list.response}}"
              none:
                path: tasks[*]
                match:
                  id: "{{ended-task.task.id}}"
                  status: { state: "{{ENDED}}" }
                  history: {
                    count: 1,
                    items: { messageId: "{{ended-task.task.history[0].messageId}}" },
                  }
              message: the task's first message alone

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
