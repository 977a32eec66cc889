# Which tasks a list holds.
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
            params: { statusTimestampAfter: "2100-01-01T00:00:00Z", historyLength: 0 }
            expect: { body: { tasks: { items: { status: { timestamp: { absent: true } } } } } }
