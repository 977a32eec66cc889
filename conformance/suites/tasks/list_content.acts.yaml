# The artifacts and history of listed tasks.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: list
    name: Listing tasks
    tags: [tasks, list]
    tests:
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
            expect: { body: { tasks: &bare { items: { artifacts: { absent: true } } } } }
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
