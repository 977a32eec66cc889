# What a send returns, and when.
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
        name: SendMessage is implemented at the URL on the card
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
        name: SendMessage accepts a message that SendStreamingMessage accepts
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
              match: "{{ACCEPTED}}"
              or_skip: the agent refused the streamed message
              hint: Give a --prompt that the agent accepts.
          - assertion: { source: "{{first-send.answer}}", match: "{{ACCEPTED}}" }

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
                  - "{{ACCEPTED}}"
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
        name: A non-blocking send is accepted, and GetTask finds its task
        spec_ref: A2A §3.2.2
        v03: { spec_ref: "§7.1, §7.3" }
        requirements: [send-immediately]
        sends: "SendMessage with returnImmediately: true, and then GetTask"
        wants: a task from the send, and the same task from GetTask
        fix: Accept the flag, and store the task before answering.
        fixtures: [nonblocking-send, nonblocking-read]
        steps:
          - assertion: { source: "{{nonblocking-send.answer}}", match: "{{ACCEPTED}}" }
          - assertion: { source: "{{nonblocking-read.answer}}", match: "{{ACCEPTED}}" }

      # An agent that makes its task only when the work is done may lawfully return a finished one,
      # so this fails only if the stream shows that the task is made early.
      - id: send-immediately
        name: A non-blocking send returns while its task is still running
        spec_ref: A2A §3.2.2
        v03: { spec_ref: §7.1.1, level: should } # Only a comment in the proto says so.
        requirements: [send-immediately]
        sends: "SendMessage with returnImmediately: true"
        wants: the task at once, while it is still running
        fix: Answer as soon as the task exists, and go on with the work in the background.
        fixtures: [nonblocking-task, slow-replies, streamed-send, abandoned-stream]
        before_failing:
          - assertion:
              source: "{{abandoned-stream.after}}"
              match: "{{NOT_OVER_AT_ONCE}}"
              or_skip: the task may have taken no time, with the delay in the network
              hint: "{{NEEDS_TIME}}"
              race: true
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
              match: "{{ACCEPTED}}"
              or_skip: the agent refuses a second message in a context
          - assertion: { source: "{{unknown-fields-send.answer}}", match: "{{ACCEPTED}}" }

      # An agent may lack "a specific aspect" of an operation (A2A §3.3.2), so this only warns.
      - id: send-optional-fields
        name: A message with metadata and referenceTaskIds is accepted
        level: should
        spec_ref: A2A §3.2.5, §3.4.3
        v03: { spec_ref: "§6.4, §7.1.1" }
        requirements: [send-result]
        sends: >-
          SendMessage with metadata on the request and on the message, and an earlier task of its
          context in referenceTaskIds
        wants: the same answer as without them
        fix: Accept metadata and referenceTaskIds, even if the agent has no use for them.
        fixtures: [annotated-send, follow-up-send]
        steps:
          - assertion:
              source: "{{follow-up-send.answer}}"
              match: "{{ACCEPTED}}"
              or_skip: the agent refused the message without them too
              hint: "{{NEEDS_OTHER_FIX}}"
          - assertion:
              source: "{{annotated-send.answer}}"
              match: { not: { error: { error_type: TaskNotFoundError } } }
              or_skip: the task was purged
              race: true
          - assertion: { source: "{{annotated-send.answer}}", match: "{{ACCEPTED}}" }

      - id: send-artifacts
        name: A completed task gives its results as artifacts
        level: should
        spec_ref: A2A §3.7
        v03: { spec_ref: §6.1 }
        requirements: [results-as-artifacts]
        sends: SendMessage with the prompt, and GetTask once the task has completed
        wants: at least one artifact
        fix: Return the task's output as an artifact. Use messages only for questions and progress.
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
