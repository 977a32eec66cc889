acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: refusals
    name: Messages that must be refused
    tags: [messages, errors]
    tests:
      - id: send-unknown-task
        name: A message to an unknown task gets TaskNotFoundError
        spec_ref: A2A §3.4.2
        requirements: [send-unknown-task]
        steps:
          - operation: send_message
            params:
              message: { role: ROLE_USER, taskId: "{{$uuid}}", parts: [{ text: "{{prompt}}" }] }
            skip_if:
              reason: the agent does not accept text
              error: { error_type: ContentTypeNotSupportedError }
            expect_error: { error_type: TaskNotFoundError }

      - id: send-ended-task
        name: A message to a task that has ended gets UnsupportedOperationError
        spec_ref: A2A §3.1.1
        requirements: [errors-appropriate]
        fixtures: [disposable-ended-task]
        steps:
          - operation: send_message
            params:
              message:
                role: ROLE_USER
                taskId: "{{disposable-ended-task.task.id}}"
                parts: [{ text: "{{prompt}}" }]
            expect_error: { error_type: UnsupportedOperationError }

      - id: send-no-parts
        name: A message with no parts is refused
        spec_ref: A2A §3.3.2, §5.7
        requirements: [input-validated]
        fixtures: [no-parts-send]
        steps:
          - assertion:
              source: "{{no-parts-send.answer}}"
              match: { error: { exists: true } }
              message: the agent accepted a message with no parts

      - id: send-no-id
        name: A message with no id is refused
        level: should
        spec_ref: A2A §5.7
        requirements: [incomplete-refused]
        fixtures: [no-id-send]
        steps:
          - assertion:
              source: "{{no-id-send.answer}}"
              match: { error: { exists: true } }
              message: the agent accepted a message with no id

      - id: send-no-role
        name: A message with no role is refused
        level: should
        spec_ref: A2A §5.7
        requirements: [incomplete-refused]
        fixtures: [no-role-send]
        steps:
          - assertion:
              source: "{{no-role-send.answer}}"
              match: { error: { exists: true } }
              message: the agent accepted a message with no role

      - id: send-invalid-code
        name: An incomplete message that is refused gets a validation error
        spec_ref: A2A §3.3.2, §9.5
        requirements: [errors-appropriate]
        fixtures: [reply, no-parts-send, no-id-send, no-role-send]
        steps:
          - assertion:
              source: [
                "{{no-parts-send.answer}}",
                "{{no-id-send.answer}}",
                "{{no-role-send.answer}}",
              ]
              none: { path: "[*].error", match: { code: { not: "{{INVALID}}" } } }

      - id: send-invalid-named
        name: The refusal of a message with no parts names the parts
        level: should
        spec_ref: A2A §3.3.2
        requirements: [errors-actionable, validation-names-field]
        fixtures: [no-parts-send]
        steps:
          - assertion:
              source: "{{no-parts-send.answer}}"
              match: { error: { exists: true } }
              or_skip: the message was accepted
          - assertion: {
              source: "The error {{no-parts-send.answer.error}}",
              match: { icontains: part },
            }

      - id: send-media-type
        name: A media type that the card does not list gets ContentTypeNotSupportedError
        level: should
        spec_ref: A2A §3.1.1, §13.4
        requirements: [media-type-refused]
        steps:
          - assertion:
              source: "The card {{card}}"
              match: { not: { matches: "\"(\\*|application)/\\*\"" } }
              or_skip: the card accepts any media type
          - operation: send_message
            params:
              message:
                role: ROLE_USER
                parts: [{ raw: AAEC, mediaType: application/x-no-such-type }]
              configuration: { returnImmediately: true }
            expect_error: { error_type: ContentTypeNotSupportedError }
