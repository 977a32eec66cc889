acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: messages
    name: Sending messages
    tags: [messages]
    tests:
      # The passive rules judge every field of the reply, which is what most of these ids stand for.
      - id: send-result
        name: SendMessage returns a Task or a Message
        spec_ref: A2A §3.1.1
        v03: { spec_ref: §7.1 }
        requirements:
          [send-result, data-model, camel-case, enum-names, required-fields, required-arrays]
        sends: SendMessage with the prompt
        wants: exactly one of a Task and a Message
        fix: Answer a send with the Task that it started, or with one direct Message.
        fixtures: [reply]
        steps:
          - assertion:
              source: "{{reply.response}}"
              match:
                one_of:
                  - { task: { type: object }, message: { absent: true } }
                  - { message: { type: object }, task: { absent: true } }

      - id: send-implemented
        name: The interface has SendMessage
        spec_ref: A2A §3.1, §8.3.1
        v03: { spec_ref: "§5.6.1, §11.1.2" }
        requirements: [send-result, card-accurate]
        covers: [send-accepted, send-unknown-task, send-invalid-code, send-media-type, version-send]
        sends: SendMessage with the prompt, at the URL and in the binding that the card declares
        wants: an answer from SendMessage, even if it refuses the message
        fix: Implement SendMessage, and declare the URL and binding at which the agent serves it.
        fixtures: [first-send]
        steps:
          - assertion:
              source: "{{first-send.answer}}"
              match:
                any_of:
                  - error: { absent: true }
                  - error: { code: { not: { one_of: [-32601, 404, 405, 501, UNIMPLEMENTED] } } }

      - id: send-accepted
        name: A message that the agent streams an answer to is also accepted by SendMessage
        spec_ref: A2A §3.1.1
        v03: { spec_ref: "§7.1, §11.1.2" }
        requirements: [send-result]
        sends: SendMessage with the prompt that SendStreamingMessage accepted
        wants: a Task or a Message
        fix: Handle a message in the same way whether or not its answer is streamed.
        fixtures: [first-send, streamed-send]
        steps:
          - assertion:
              source: "{{streamed-send.answer}}"
              match: &accepted { error: { absent: true } }
              or_skip: the agent refused the streamed message
              hint: Give a --prompt that the agent accepts.
          - assertion: { source: "{{first-send.answer}}", match: *accepted }

      - id: send-blocks
        name: A blocking send returns a task that has ended or waits
        spec_ref: A2A §3.2.2
        v03:
          spec_ref: §7.1.1
          sends: "SendMessage with returnImmediately: false"
          fix: When blocking is true, wait for the task before answering, or refuse the message.
        requirements: [send-blocks]
        covers: [send-blocks-when-told, answer-latest, rule/send-blocking]
        sends: SendMessage without returnImmediately
        wants: a task that has ended, or waits for input or authorisation
        fix: Wait for the task before answering, unless returnImmediately is true.
        fixtures: [blocking-task, second-send]
        steps:
          - assertion:
              source: "{{blocking-task.task}}"
              match: { status: { state: { not: "{{ACTIVE}}" } } }
              message: a task that was still {{blocking-task.task.status.state}}
          - assertion:
              source: "{{second-send.answer}}"
              none: &running { path: response.task.status.state, match: "{{ACTIVE}}" }
              message: a task that was still {{second-send.answer.response.task.status.state}}

      - id: send-blocks-when-told
        name: A send with returnImmediately set to false blocks too
        spec_ref: A2A §3.2.2
        requirements: [send-blocks]
        sends: "SendMessage with returnImmediately: false"
        wants: a task that has ended, or waits for input or authorisation
        fix: Test the value of returnImmediately, not whether it is present.
        fixtures: [third-send]
        steps:
          - assertion:
              source: "{{third-send.answer}}"
              none: *running
              message: a task that was still {{third-send.answer.response.task.status.state}}

      - id: send-configuration
        name: A send with every field of the configuration is accepted
        spec_ref: A2A §3.2.2
        v03: { spec_ref: §7.1.1 }
        requirements: [send-result]
        sends: >-
          SendMessage with historyLength: 1, returnImmediately: false and the card's own output
          modes as acceptedOutputModes
        wants: the same kind of answer as a message with no configuration got
        fix: Accept each field of the configuration, and every output mode that the card lists.
        fixtures: [blocking-task, third-send]
        steps:
          - assertion:
              source: "{{third-send.answer}}"
              match:
                any_of:
                  - *accepted
                  - error:
                      code: { not: { any_of: ["{{INVALID}}", "{{INTERNAL}}", -32004, -32005] } }

      - id: send-latest
        name: A blocking send returns the state and all the artifacts that GetTask does
        spec_ref: A2A §3.2.2
        v03: { spec_ref: §7.1 }
        requirements: [send-latest]
        covers: [answer-latest]
        sends: SendMessage with the prompt, and then GetTask
        wants: every artifact and the status message in the answer to the send
        fix: Answer a blocking send with the whole task, as it is stored when it stops.
        fixtures: [blocking-task, settled, first-task-answered]
        steps:
          - assertion:
              source: "{{first-task-answered.is}}"
              match: false
              or_skip: the task went on with the next message in its context
              hint: "{{NEEDS_COMPLETION}}"
          - id: get
            operation: get_task
            params: { id: "{{settled.id}}" }
            skip_if: { reason: the task could not be read again, race: true, error: {} }
          - assertion:
              source: "{{blocking-task.task}}"
              match: { status: { state: "{{get.response.status.state}}" } }
              or_skip: the task changed after the send
              race: true
          - assertion:
              source: "{{get.response.artifacts[*].artifactId}}"
              about: "{{blocking-task.task}}"
              match: { items: { one_of: "{{blocking-task.task.artifacts[*].artifactId}}" } }
              message: >-
                the artifacts {{blocking-task.task.artifacts[*].artifactId}} from the send, though
                GetTask gives {{get.response.artifacts[*].artifactId}}
          - assertion:
              source: "{{blocking-task.task.artifacts[*].artifactId}}"
              match: { items: { one_of: "{{get.response.artifacts[*].artifactId}}" } }
              or_skip: GetTask has lost an artifact
              hint: "{{NEEDS_OTHER_FIX}}"
          - assertion:
              source: "{{blocking-task.outcome.artifacts}}"
              about: "{{blocking-task.task}}"
              match: { equals: "{{get.outcome.artifacts}}" }
              message: >-
                the parts {{blocking-task.task.artifacts[*].parts}} from the send, and
                {{get.response.artifacts[*].parts}} from GetTask
          - assertion:
              source: "{{blocking-task.task.status.message.parts[*].text}}"
              match: { equals: "{{get.response.status.message.parts[*].text}}" }
              message: &status-messages >-
                the status message {{blocking-task.task.status.message.parts[*]}} from the send, and
                {{get.response.status.message.parts[*]}} from GetTask
          - assertion:
              source: "{{blocking-task.task.status.message.parts[*].data}}"
              match: { equals: "{{get.response.status.message.parts[*].data}}" }
              message: *status-messages

      - id: send-immediately-found
        name: A send that does not wait is accepted, and GetTask finds its task
        spec_ref: A2A §3.2.2
        v03: { spec_ref: "§7.1, §7.3" }
        requirements: [send-immediately]
        sends: "SendMessage with returnImmediately: true, and then GetTask"
        wants: a task from the send, and the same task from GetTask
        fix: Accept the flag, and store the task before answering.
        fixtures: [nonblocking-send, nonblocking-read]
        steps:
          - assertion: { source: "{{nonblocking-send.answer}}", match: *accepted }
          - assertion: { source: "{{nonblocking-read.answer}}", match: *accepted }

      # An agent that makes its task only when the work is done may lawfully return a finished one,
      # so this fails only if the stream shows that the task is made early.
      - id: send-immediately
        name: A send that is told not to wait does not wait for the work
        spec_ref: A2A §3.2.2
        v03: { spec_ref: §7.1.1, level: should } # Only a comment in the proto says so.
        requirements: [send-immediately]
        sends: "SendMessage with returnImmediately: true"
        wants: the task at once, while it is still running
        fix: Answer as soon as the task exists, and go on with the work in the background.
        fixtures: [nonblocking-task, slow-replies, streamed-send]
        steps:
          - assertion:
              source: "{{streamed-send.answer}}"
              match: { spread: { gte: "{{SLOW}}" } }
              or_skip: the agent makes its task only when the work is done
              race: true
          - assertion:
              source: ["{{nonblocking-task.task}}", "{{nonblocking-task.elapsed}}"]
              match: { not: [{ status: { state: "{{SETTLED}}" } }, { gte: "{{SLOW}}" }] }
              message: an answer after {{nonblocking-task.elapsed}} ms, once the task had stopped

      - id: send-history-length
        name: A send returns no more history than was asked for
        spec_ref: A2A §3.2.4
        v03: { spec_ref: §7.1.1, sends: "SendMessage with historyLength: 1" }
        requirements: [history-length]
        covers: [stream-history-length, rule/history-length]
        sends: "SendMessage with historyLength: 0, and another with historyLength: 1"
        wants: at most that many messages in the task's history
        fix: Apply configuration.historyLength to the task that a send returns.
        fixtures: [second-send, third-send]
        steps:
          - version: "1.0" # The proto of 0.3 takes 0 to mean no limit.
            assertion:
              source: "{{second-send.answer}}"
              none: { path: response.task.history, match: { count_gte: 1 } }
              message: >-
                a history with the roles {{second-send.answer.response.task.history[*].role}} for
                historyLength: 0
          - assertion:
              source: "{{third-send.answer}}"
              none: { path: response.task.history, match: { count_gte: 2 } }
              message: >-
                a history with the roles {{third-send.answer.response.task.history[*].role}} for
                historyLength: 1

      # The agent decides what it stores (A2A §3.7), so this only warns.
      - id: send-history-stored
        name: historyLength shortens the answer to a send, not what is stored
        level: should
        spec_ref: A2A §3.2.2, §3.2.4
        requirements: [history-length]
        sends: "SendMessage with historyLength: 0, and then GetTask without it"
        wants: the task's history from GetTask, as for a task that was started with no limit
        fix: Cut the history on a copy of the task, not on the stored task.
        fixtures: [settled, three-tasks]
        steps:
          - assertion:
              source: "{{settled.task}}"
              match: { history: { count_gte: 1 } }
              or_skip: the agent keeps no history
          - assertion:
              source: "{{three-tasks.tasks[1]}}"
              match: { history: { count_gte: 1 } }
              message: no history

      - id: send-unicode
        name: Text that comes back is still UTF-8
        spec_ref: A2A §14.1.1
        v03: { spec_ref: §3.2 }
        requirements: [utf-8]
        covers: [stream-unicode, jsonrpc-ids, send-history-text, rule/json-encoding]
        sends: SendMessage with text that ends in [é✓𝄞]
        wants: those characters undamaged, wherever the answer repeats them
        fix: Read and write JSON as UTF-8.
        fixtures: [reply]
        steps:
          - assertion:
              source: "The reply {{reply.response}}"
              match: "{{QUOTED}}"
              or_skip: the reply does not quote the standard prompt
              hint: "{{NEEDS_ECHO}}"
          - assertion:
              source: "The reply {{reply.response}}"
              match: { not: "{{MANGLED}}" }
              message: other characters in their place, as a wrong encoding leaves them

      - id: send-history-faithful
        name: Our message keeps its id and its role in the history
        spec_ref: A2A §4.1.4, §4.1.5
        v03: { spec_ref: §6.4 }
        requirements: [data-model]
        sends: SendMessage with a messageId of our own
        wants: that id and the user's role on our message, if the history holds it
        fix: Store the client's message as it came.
        fixtures: [parts-send]
        steps:
          - &has-history
            assertion:
              source: "{{parts-send.answer}}"
              match: { response: { task: { history: { count_gte: 1 } } } }
              or_skip: the answer has no history
              hint: "{{NEEDS_TASK}} The test applies only if the agent keeps a history."
          - assertion:
              source: "{{parts-send.answer.response.task}}"
              none:
                path: history[*]
                match: { messageId: "{{parts-send.messageId}}", role: ROLE_AGENT }
              message: our message with the agent's role
          - assertion:
              source: "{{parts-send.answer.response.task}}"
              none:
                path: history[*]
                match:
                  role: ROLE_USER
                  parts: [{ text: "{{prompt}}" }]
                  messageId: { not: "{{parts-send.messageId}}" }
              message: >-
                our message under another id, in
                {{parts-send.answer.response.task.history[*].messageId}}

      # An agent may redact what it stores, or keep a file elsewhere, so this only warns.
      - id: send-history-text
        name: Our message keeps its text, parts and metadata in the history
        level: should
        spec_ref: A2A §4.1.4, §4.1.6
        v03: { spec_ref: "§6.4, §6.5" }
        requirements: [data-model]
        sends: SendMessage with metadata, and with a file and data if the card accepts them
        wants: the same parts and metadata on our message in the history
        fix: Store the client's message as it came, with every part and its metadata.
        fixtures: [parts-send, sample-parts]
        steps:
          - *has-history
          - &first-is-ours
            assertion:
              source: "{{parts-send.answer.response.task.history[0]}}"
              match: { messageId: "{{parts-send.messageId}}" }
              or_skip: the history does not begin with our message
          - assertion:
              source: "{{parts-send.answer.response.task.history[0].parts[*].text}}"
              match: { contains: "{{prompt}}" }
              message: the text {{parts-send.answer.response.task.history[0].parts[*].text}}
          - assertion:
              source:
                - "{{parts-send.answer.response.task.history[0].parts[*].raw}}"
                - "{{parts-send.answer.response.task.history[0].parts[*].data}}"
              match: { equals: ["{{sample-parts.list[*].raw}}", "{{sample-parts.list[*].data}}"] }
              message: the parts {{parts-send.answer.response.task.history[0].parts}}
          - assertion:
              source: "The metadata {{parts-send.answer.response.task.history[0]}}"
              match: { contains: '"metadata":{' }
              message: our message without its metadata

      - id: send-parts
        name: A file and data of the kinds that the card accepts are accepted
        spec_ref: A2A §3.1.1, §4.1.6, §4.4.1
        v03: { spec_ref: "§5.5, §6.5" }
        requirements: [parts-accepted]
        sends: >-
          SendMessage with the prompt and a small file or data, in a media type from
          defaultInputModes
        wants: a Task or a Message, as the prompt alone got
        fix: >-
          Accept file and data parts of every type in defaultInputModes, or take the type off the
          card.
        fixtures: [reply, sample-parts, parts-send]
        steps:
          - &has-parts
            assertion:
              source: "{{sample-parts.list}}"
              match: { count_gte: 2 }
              or_skip: the card accepts none of the suite's sample files, and no JSON
          # A skill's own input modes replace the defaults.
          - assertion:
              source: ["{{parts-send.answer}}", "{{card.skills[*].inputModes[*]}}"]
              match: { not: [{ error: { exists: true } }, { count_gte: 1 }] }
              or_skip: the parts were refused, and a skill has input modes of its own
          # Only the agent knows what data it can use, so a validation error is lawful.
          - assertion:
              source: "{{parts-send.answer}}"
              match:
                any_of:
                  - *accepted
                  - error:
                      code: { not: "{{INTERNAL}}" }
                      error_type:
                        not: { one_of: [ContentTypeNotSupportedError, UnsupportedOperationError] }
          - assertion:
              source: "{{parts-send.answer}}"
              match: *accepted
              or_skip: the agent has no use for the suite's sample file or data

      - id: send-parts-intact
        name: A file and data that come back in the history are unchanged
        spec_ref: A2A §4.1.6
        v03: { spec_ref: "§6.5.3, §6.6.1" }
        requirements: [data-model]
        covers: [send-history-text]
        sends: SendMessage with a small file or data
        wants: the same bytes, media type, file name and data on our message in the history
        fix: >-
          Encode a file's bytes as base64 once, and leave the keys and values of data as they are.
        fixtures: [parts-send, sample-parts]
        steps:
          - *has-parts
          - *has-history
          - *first-is-ours
          - assertion:
              source: "{{parts-send.answer.response.task.history[0].parts[*].raw}}"
              match: { any_of: [{ count: 0 }, { equals: "{{sample-parts.list[*].raw}}" }] }
              message: >-
                the bytes {{parts-send.answer.response.task.history[0].parts[*].raw}} for
                {{sample-parts.list[*].raw}}
          - assertion:
              source: "{{parts-send.answer.response.task.history[0].parts[*].data}}"
              match: { any_of: [{ count: 0 }, { equals: "{{sample-parts.list[*].data}}" }] }
              message: >-
                the data {{parts-send.answer.response.task.history[0].parts[*].data}} for
                {{sample-parts.list[*].data}}
          - assertion:
              source: "{{parts-send.answer.response.task.history[0]}}"
              all:
                path: parts[*]
                match:
                  any_of:
                    - raw: { absent: true }
                    - mediaType: { one_of: "{{sample-parts.list[*].mediaType}}" }
              message: the file without its media type
          - version: "1.0" # The proto of 0.3 has no file names.
            assertion:
              source: "{{parts-send.answer.response.task.history[0]}}"
              all:
                path: parts[*]
                match:
                  any_of:
                    - raw: { absent: true }
                    - filename: { one_of: "{{sample-parts.list[*].filename}}" }
              message: the file without its name

      - id: send-unknown-fields
        name: Unknown fields in a request are ignored
        level: should
        spec_ref: A2A §5.7
        requirements: [unknown-fields-ignored]
        transport: [jsonrpc, rest]
        sends: SendMessage with a field that A2A does not define
        wants: the same answer as without the field
        fix: Parse requests leniently, so that the clients of later versions still work.
        fixtures: [unknown-fields-send, second-send]
        steps:
          - assertion:
              source: "{{second-send.answer}}"
              match: *accepted
              or_skip: the agent refuses a second message in a context
          - assertion: { source: "{{unknown-fields-send.answer}}", match: *accepted }

      - id: send-artifacts
        name: A completed task gives its results as artifacts
        level: should
        spec_ref: A2A §3.7
        v03: { spec_ref: §6.1 }
        requirements: [results-as-artifacts]
        sends: SendMessage with the prompt, and GetTask once the task has completed
        wants: at least one artifact
        fix: Return the task's output as an artifact, and keep messages for talking to the client.
        fixtures: [ended-task]
        steps:
          - assertion:
              source: "{{ended-task.task.status.state}}"
              match: TASK_STATE_COMPLETED
              or_skip: no task completed
              hint: "{{NEEDS_COMPLETION}}"
          - assertion:
              source: "{{ended-task.task}}"
              match: { artifacts: { count_gte: 1 } }
              message: a completed task with no artifacts
