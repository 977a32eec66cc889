# The order, pages and filters of a list of three known tasks.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: list
    name: Listing tasks
    tags: [tasks, list]
    tests:
      - <<: &on-three-tasks
          fixtures: [three-tasks, three-listed]
          # A cancellation may take effect late, and a task that waits may expire or go on (§7.6.1).
          before_failing:
            - &read-again
              id: first-now
              operation: get_task
              params: { id: "{{three-tasks.tasks[0].id}}" }
              skip_if:
                reason: the task was purged
                race: true
                error: { stands_for: "{{NOT_FOUND}}" }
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

      # No sentence demands it, and a list may come from a store whose clock is coarser.
      - id: list-timestamps
        name: A listed task has the status timestamp that GetTask gives
        level: should
        spec_ref: A2A §3.1.4, §4.1.2
        requirements: [list-order]
        sends: ListTasks for a context, after GetTask for each of its tasks
        wants: the same status timestamp from both
        fix: List each task's own status, not the time at which it was made, stored or read.
        fixtures: [three-tasks, three-listed]
        # The status may have been renewed, or the list may lag.
        before_failing:
          - { <<: *read-again, id: now, params: { id: &third "{{three-tasks.tasks[2].id}}" } }
          - id: again
            operation: list_tasks
            delay_ms: 1000
            params: { contextId: "{{three-tasks.contextId}}" }
            all_pages: true
          - assertion:
              source: "{{now.response.status}}"
              match: { timestamp: &stamped "{{three-tasks.tasks[2].status.timestamp}}" }
              or_skip: a task changed while the tasks were being listed
              race: true
          - assertion:
              source: "{{again.response}}"
              any: &other-time
                path: tasks[*]
                match:
                  id: *third
                  status: { timestamp: { type: string, not: { same_time: *stamped } } }
              or_skip: the list caught up only a moment later
              race: true
        steps:
          - assertion:
              source:
                - "{{three-tasks.tasks[*].status.timestamp}}"
                - "{{three-listed.tasks[*].status.timestamp}}"
              match: { items: { count: 3, items: { matches: "^\\d{4}-\\d\\d-\\d\\dT.+Z$" } } }
              or_skip: the agent's tasks have no timestamps
          - assertion:
              source: "{{three-listed}}"
              none: *other-time
              message: >-
                the timestamps {{three-listed.tasks[*].status.timestamp}}, though GetTask gave
                {{three-tasks.tasks[2].status.timestamp}} for one of those tasks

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
            params: &pairs { <<: &context { contextId: "{{three-tasks.contextId}}" }, pageSize: 2 }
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
        name: totalSize, historyLength and includeArtifacts work on every page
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
              match: { items: { artifacts: { absent: true } } }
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
        name: The page with the last task has an empty nextPageToken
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
            params: { <<: *context, statusTimestampAfter: "2100-01-01T00:00:00Z" }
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
