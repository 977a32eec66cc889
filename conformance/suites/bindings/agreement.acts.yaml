acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: agreement
    name: Agreement between bindings
    tags: [bindings]
    tests:
      - id: bindings-task
        name: Two bindings give the same task
        spec_ref: A2A §5.1
        v03: { spec_ref: §3.4.1 }
        requirements: [bindings-equivalent]
        sends: GetTask on the next binding, for a task that ended on this one
        wants: the same context, state and artifacts
        fix: Serve every binding from one request handler and one task store.
        fixtures: [ended-task]
        before_failing:
          - operation: get_task
            params: { id: "{{ended-task.task.id}}" }
            skip_if:
              reason: the task was purged
              race: true
              error: { stands_for: "{{NOT_FOUND}}" }
        steps:
          - assertion:
              source: "{{ended-task.task}}"
              match: { contextId: { matches: . } }
              or_skip: the agent's tasks have no context
          - { id: here, operation: get_task, params: { id: "{{ended-task.task.id}}" } }
          - id: other
            operation: get_task
            transport: other
            params: { id: "{{ended-task.task.id}}" }
            expect:
              body:
                contextId: "{{ended-task.task.contextId}}"
                status: { state: "{{ended-task.task.status.state}}" }
          - assertion:
              source: "{{other.outcome.artifacts[*].artifactId}}"
              match: { equals: "{{here.outcome.artifacts[*].artifactId}}" }
              message: >-
                the artifacts {{other.outcome.artifacts[*].artifactId}} there, and
                {{here.outcome.artifacts[*].artifactId}} here
          - assertion:
              source: "{{other.outcome.artifacts[*].parts[*].text}}"
              match: { equals: "{{here.outcome.artifacts[*].parts[*].text}}" }
              message: >-
                the text {{other.outcome.artifacts[*].parts[*].text}} there, and
                {{here.outcome.artifacts[*].parts[*].text}} here

      - id: bindings-operations
        name: ListTasks works on every binding if it works on one
        spec_ref: A2A §5.1
        requirements: [bindings-same-operations]
        sends: ListTasks on the next binding, since it works on this one
        wants: a list
        fix: Offer the same operations on every binding.
        fixtures: [listing-works]
        steps:
          - operation: list_tasks
            transport: other
            params: { contextId: "{{listing-works.contextId}}", pageSize: 1, historyLength: 0 }

      - id: bindings-errors
        name: Two bindings give the same error for the same call
        spec_ref: A2A §5.1
        requirements: [bindings-same-errors]
        sends: CancelTask for an unknown task, on this binding and on the next
        wants: the same A2A error from both
        fix: Raise errors in one request handler, and only translate them in each binding.
        fixtures: [unknown-task]
        steps:
          - id: here
            operation: cancel_task
            params: &unknown { id: "{{unknown-task.id}}" }
            skip_if:
              reason: this binding gave no A2A error
              hint: "{{NEEDS_OTHER_FIX}}"
              error: { error_type: { absent: true } }
            expect_error: {}
          - id: there
            operation: cancel_task
            transport: other
            params: *unknown
            expect_error: {}
          - assertion:
              source: "{{there}}"
              match: { error: { error_type: "{{here.error.error_type}}" } }
              message: >-
                {{here.error.error_type}} here, and {{there.error.error_type}} with the code
                {{there.error.code}} there
