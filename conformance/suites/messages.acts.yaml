acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: messages
    name: Sending messages
    tags: [messages]
    tests:
      - id: send-result
        name: SendMessage returns a Task or a Message
        spec_ref: A2A §3.1.1
        requirements: [send-result]
        min_spec_version: "0.3"
        fixtures: [reply]
        steps:
          - assertion:
              source: "{{reply.response}}"
              match:
                one_of:
                  - { task: { type: object }, message: { absent: true } }
                  - { message: { type: object }, task: { absent: true } }

      - id: send-context-id
        name: A new task comes with a context id
        spec_ref: A2A §3.4.1
        requirements: [context-generated]
        fixtures: [settled]
        steps:
          - assertion: { source: "{{settled.task}}", match: { contextId: { matches: . } } }

      - id: send-unknown-task
        name: A message to an unknown task gets TaskNotFoundError
        spec_ref: A2A §3.4.2
        requirements: [send-unknown-task]
        steps:
          - operation: send_message
            params:
              message: { role: ROLE_USER, taskId: "{{$uuid}}", parts: [{ text: "{{prompt}}" }] }
            expect_error: { error_type: TaskNotFoundError }

      - id: send-finished-task
        name: A message to a task that has ended gets UnsupportedOperationError
        spec_ref: A2A §3.1.1
        requirements: [errors-appropriate]
        fresh_fixtures: [finished]
        steps:
          - operation: send_message
            params:
              message:
                role: ROLE_USER
                taskId: "{{finished.id}}"
                parts: [{ text: "{{prompt}}" }]
            expect_error: { error_type: UnsupportedOperationError }

      - id: send-infers-context
        name: A message that names only its task stays in that task's context
        spec_ref: A2A §3.4.3
        requirements: [context-inferred]
        fresh_fixtures: [waiting]
        steps:
          - operation: send_message
            params:
              message: {
                role: ROLE_USER,
                taskId: "{{waiting.id}}",
                parts: [{ text: "{{prompt}}" }],
              }
            expect:
              body:
                one_of:
                  - task: { id: "{{waiting.id}}", contextId: "{{waiting.contextId}}" }
                  - message: { contextId: "{{waiting.contextId}}" }

      - id: send-no-parts
        name: A message with no parts is refused
        spec_ref: A2A §3.3.2
        requirements: [input-validated]
        steps:
          - operation: send_message
            params: { message: { role: ROLE_USER, parts: [] } }
            expect_error: {}
