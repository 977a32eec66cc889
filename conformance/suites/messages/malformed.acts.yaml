# Messages that lack a field, or that have a part which the agent does not accept.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: refusals
    name: Messages that must be refused
    tags: [messages, errors]
    tests:
      - id: refusal-no-task
        name: A malformed message that is refused starts no task
        spec_ref: A2A §3.3.2
        requirements: [refusal-changes-nothing, input-validated]
        sends: a message with no parts, which was refused, and then ListTasks
        wants: no task for that message, unless it is marked rejected or failed
        fix: Validate the message before making a task for it.
        fixtures: [no-parts-send, listing-works, client-ids]
        steps:
          - assertion:
              source: "{{no-parts-send.answer}}"
              match: "{{REFUSED}}"
              or_skip: the agent accepted a message with no parts
              hint: "{{NEEDS_OTHER_FIX}}"
          - id: list
            operation: list_tasks
            params: {}
            skip_if: { reason: the agent refuses a list with no filter, error: {} }
          - assertion:
              source: "{{list.response}}"
              none:
                path: tasks[*]
                match:
                  history: [{ messageId: "{{client-ids.noPartsId}}" }]
                  status: { state: { not: { one_of: [TASK_STATE_REJECTED, TASK_STATE_FAILED] } } }
              message: a task whose history begins with the refused message

      - id: send-no-parts
        name: A message with no parts is refused
        spec_ref: A2A §3.3.2, §5.7
        requirements: [input-validated]
        covers: [stream-no-parts]
        sends: SendMessage whose message has an empty list of parts
        wants: a validation error
        fix: Refuse a message with no parts before it reaches the agent's own code.
        fixtures: [no-parts-send]
        steps:
          - assertion: { source: "{{no-parts-send.answer}}", match: "{{REFUSED}}" }

      - id: send-no-id
        name: A message with no id is refused
        level: should
        spec_ref: A2A §5.7
        v03: { spec_ref: "§6.4, §8.1, §10.2", level: must }
        requirements: [incomplete-refused]
        sends: SendMessage whose message has no messageId
        wants: a validation error
        fix: "Check that a message has its required fields: messageId, role and parts."
        fixtures: [no-id-send]
        steps:
          - assertion: { source: "{{no-id-send.answer}}", match: "{{REFUSED}}" }

      - id: send-no-role
        name: A message with no role is refused
        level: should
        spec_ref: A2A §5.7
        # The proto of 0.3 does not mark the role as required.
        v03: { spec_ref: "§6.4, §8.1, §10.2", level: must, transport: [jsonrpc] }
        requirements: [incomplete-refused]
        sends: SendMessage whose message has no role
        wants: a validation error
        fix: "Check that a message has its required fields: messageId, role and parts."
        fixtures: [no-role-send]
        steps:
          - assertion: { source: "{{no-role-send.answer}}", match: "{{REFUSED}}" }

      - id: send-invalid-code
        name: An incomplete message that is refused gets a validation error
        spec_ref: A2A §3.3.2, §9.5, §10.6, §11.6
        v03: { spec_ref: "§3.2.2, §3.2.3, §8.1" }
        requirements: [errors-appropriate]
        sends: SendMessage whose message lacks a required field
        wants: InvalidParamsError
        fix: Catch the validation failure, and report it as the client's mistake.
        fixtures: [reply, incomplete-send, no-id-send, no-role-send]
        steps:
          - assertion:
              source: "{{incomplete-send.answer}}"
              none: &other-error {
                path: error,
                match: { code: { not: { any_of: ["{{INVALID}}", -32005] } } },
              }
          - assertion: { source: "{{no-id-send.answer}}", none: *other-error }
          - assertion: { source: "{{no-role-send.answer}}", none: *other-error }

      - id: send-invalid-named
        name: The refusal of a message with no parts names the parts
        level: should
        spec_ref: A2A §3.3.2
        requirements: [errors-actionable, validation-names-field]
        transport: [jsonrpc, rest, grpc] # On SLIM, an error's details do not reach us.
        sends: SendMessage whose message has an empty list of parts
        wants: an error that mentions the parts
        fix: Name the field that is wrong, in the error's message or in a google.rpc.BadRequest.
        fixtures: [no-parts-send]
        steps:
          - assertion:
              source: "{{no-parts-send.answer}}"
              match: "{{REFUSED}}"
              or_skip: the agent accepted a message with no parts
              hint: "{{NEEDS_OTHER_FIX}}"
          - assertion:
              source: "The error {{no-parts-send.answer.error}}"
              match: { icontains: part }

      - id: send-media-type
        name: A media type that the card does not list gets ContentTypeNotSupportedError
        level: should
        spec_ref: A2A §3.1.1, §13.4
        v03: { spec_ref: §8.2 }
        requirements: [media-type-refused]
        sends: SendMessage with a file of the type application/x-no-such-type
        wants: ContentTypeNotSupportedError
        fix: Compare each part's media type with the card's input modes before taking the message.
        fixtures: [after-other-messages]
        steps:
          - assertion:
              source: "The card {{card}}"
              match: { not: { matches: "\"(\\*|application)/\\*\"" } }
              or_skip: the card accepts any media type
          - operation: send_message
            delay_ms: 15
            params:
              message:
                role: ROLE_USER
                parts: [{ raw: AAEC, mediaType: application/x-no-such-type }]
              configuration: { returnImmediately: true }
            expect_error: { stands_for: { contains: ContentTypeNotSupportedError } }

      - id: stream-no-parts
        name: A streamed message with no parts is refused
        spec_ref: A2A §3.3.2, §5.7
        requirements: [input-validated]
        tags: [streams]
        sends: SendStreamingMessage whose message has an empty list of parts
        wants: a validation error
        fix: Validate a streamed message as SendMessage does, before opening the stream.
        preconditions: { capabilities: { streaming: true } }
        fixtures: [after-other-messages]
        steps:
          - operation: send_streaming_message
            delay_ms: 10
            params: { message: { role: ROLE_USER, parts: [] } }
            expect_error: {}
