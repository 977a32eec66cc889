# What a stream carries, compared with what GetTask then gives.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: streams
    name: Streamed sends
    tags: [streams]
    tests:
      - id: stream-stored
        name: GetTask gives the state and the artifacts that a stream ended with
        spec_ref: A2A §3.1.3
        v03: { spec_ref: §7.3 }
        sends: SendStreamingMessage with the prompt, and then GetTask
        wants: the stream's last state, its context and all its artifacts from GetTask
        fix: Store every event that is streamed, as SendMessage does.
        fixtures: [task-events, stream-read-back]
        steps:
          - assertion:
              source: "{{task-events.outcome.state}}"
              match: "{{AT_REST}}"
              or_skip: the stream did not leave its task ended or waiting for input
              hint: "{{NEEDS_COMPLETION}}"
          - assertion: {
              source: "{{stream-read-back.answer}}",
              match: "{{ACCEPTED}}",
            }
          - assertion:
              source: "{{stream-read-back.answer.response}}"
              match: { status: { state: "{{task-events.outcome.state}}" } }
              message: >-
                {{stream-read-back.answer.response.status.state}} from GetTask, though the stream
                ended in {{task-events.outcome.state}}
          - assertion:
              source: "The context {{task-events.events[*].statusUpdate.contextId}}"
              about: "{{stream-read-back.answer}}"
              match: {
                any_of: [
                  "The context []",
                  { contains: "{{stream-read-back.answer.response.contextId}}" },
                ],
              }
              message: >-
                the context {{stream-read-back.answer.response.contextId}} from GetTask, which is
                not the stream's
          - assertion:
              source: "{{task-events.outcome.artifacts[*].artifactId}}"
              about: "{{stream-read-back.answer}}"
              match: {
                items: { one_of: "{{stream-read-back.answer.response.artifacts[*].artifactId}}" },
              }
              message: >-
                the artifacts {{stream-read-back.answer.response.artifacts[*].artifactId}} from
                GetTask, though the stream had {{task-events.outcome.artifacts[*].artifactId}}

      - id: stream-unicode
        name: Text that is streamed back is still UTF-8
        spec_ref: A2A §14.1.1
        v03: { spec_ref: §3.3 }
        requirements: [utf-8]
        sends: SendStreamingMessage with text that ends in [é✓𝄞]
        wants: those characters undamaged, wherever the stream repeats them
        fix: Write events as UTF-8, and do not split a character between two chunks.
        fixtures: [streamed-send]
        steps:
          - assertion:
              source: "The events {{streamed-send.answer}}"
              match: "{{QUOTED}}"
              or_skip: the stream does not quote the standard prompt
              hint: "{{NEEDS_ECHO}}"
          - assertion:
              source: "The events {{streamed-send.answer}}"
              match: { not: "{{MANGLED}}" }
              message: other characters in their place, as a wrong encoding leaves them

      - id: stream-artifacts
        name: A stream carries the artifacts that GetTask then gives
        spec_ref: A2A §3.1.2, §3.5.2
        v03: {
          spec_ref: "§7.2, §7.2.3",
          level: should,
        } # 0.3 also lets a client fetch them (§7.3).
        requirements: [streams-broadcast]
        covers: [stream-answer]
        sends: SendStreamingMessage with the prompt, and then GetTask
        wants: each of the task's artifacts in the stream
        fix: Send an artifact update for every artifact, before the task's last status.
        fixtures: [streamed-task-at-rest]
        steps:
          - assertion:
              source: "{{streamed-task-at-rest.stored[*].artifactId}}"
              about: "{{streamed-task-at-rest.events}}"
              match: { items: { one_of: "{{streamed-task-at-rest.streamed[*].artifactId}}" } }
              message: >-
                a stream with the artifacts {{streamed-task-at-rest.streamed[*].artifactId}}, though
                GetTask gives {{streamed-task-at-rest.stored[*].artifactId}}

      - id: stream-status-message
        name: A stream carries the status message that GetTask then gives
        level: should
        spec_ref: A2A §3.1.2, §3.7
        v03: { spec_ref: §7.2.2 }
        sends: SendStreamingMessage with the prompt, and then GetTask
        wants: the task's last status message in the stream
        fix: Put the whole status in each status update, with its message.
        fixtures: [streamed-task-at-rest]
        steps:
          - assertion:
              source: "{{streamed-task-at-rest.task.status}}"
              match: { message: { type: object } }
              or_skip: the task's status has no message
              hint: "{{NEEDS_QUESTION}}"
          - assertion:
              source: "{{streamed-task-at-rest.events}}"
              stream:
                events:
                  - match: any_position
                    status:
                      state: "{{streamed-task-at-rest.task.status.state}}"
                      message: { type: object }
              message: the status {{streamed-task-at-rest.task.status.state}} with no message

      - id: stream-content
        name: An artifact that is streamed whole has the parts that GetTask gives
        spec_ref: A2A §4.2.2
        v03: { spec_ref: "§7.2.3, §7.3" }
        requirements: [data-model]
        sends: SendStreamingMessage with the prompt, and then GetTask
        wants: the same content in each artifact from both
        fix: Store the artifact that is streamed, unchanged.
        fixtures: [streamed-task-at-rest]
        steps:
          - assertion:
              source: "{{streamed-task-at-rest.events[*].artifactUpdate}}"
              match: { count_gte: 1, unique: artifact.artifactId }
              or_skip: no artifact was streamed whole
              hint: "{{NEEDS_ARTIFACT}}"
          - &same-artifacts
            assertion:
              source: "{{streamed-task-at-rest.stored[*].artifactId}}"
              match: { equals: "{{streamed-task-at-rest.streamed[*].artifactId}}" }
              or_skip: the stream and GetTask have different artifacts
              hint: "{{NEEDS_OTHER_FIX}}"
          - &same-content
            assertion:
              source: "{{streamed-task-at-rest.stored}}"
              about: "{{streamed-task-at-rest.task}}"
              match: { equals: "{{streamed-task-at-rest.streamed}}" }
              message: >-
                {{streamed-task-at-rest.stored[*].parts}} from GetTask, though the stream adds up to
                {{streamed-task-at-rest.streamed[*].parts}}

      - id: stream-chunks
        name: The chunks of an artifact add up to what GetTask gives
        spec_ref: A2A §4.2.2
        v03: { spec_ref: "§7.2.3, §7.3" }
        requirements: [chunks-add-up]
        sends: SendStreamingMessage with a prompt whose artifact comes in chunks, and then GetTask
        wants: the chunks joined in order, where one with append adds and one without replaces
        fix: Set append on every chunk but the first, and add each of them to the stored artifact.
        fixtures: [streamed-task-at-rest]
        steps:
          - assertion:
              source: "{{streamed-task-at-rest.events[*].artifactUpdate.artifact.artifactId}}"
              match: { not: { unique: true } }
              or_skip: no artifact was streamed in chunks
              hint: Give a --prompt whose answer the agent streams in several chunks.
          - *same-artifacts
          - *same-content

      - id: stream-answer
        name: A streamed answer to a question continues the task until it ends or waits again
        spec_ref: A2A §3.1.2, §3.4.3
        v03: { spec_ref: §7.2 }
        requirements: [stream-closes, context-inferred]
        covers: [rule/stream-cut]
        sends: SendStreamingMessage that answers a task's question, and then GetTask
        wants: that task's updates and artifacts until it ends or waits, as GetTask then gives them
        fix: Continue the task that the message names, and stream it as a first message is streamed.
        fixtures: [streamed-task, streamed-answer]
        before_failing:
          - assertion: { source: "{{streamed-answer.answer.outcome.state}}", match: "{{ENDED}}" }
          - assertion:
              source: "{{streamed-answer.task.status.state}}"
              match: TASK_STATE_INPUT_REQUIRED
          - operation: get_task
            delay_ms: 1000
            params: { id: "{{streamed-task.id}}" }
            skip_if:
              reason: GetTask caught up only a moment later
              race: true
              body: { status: { state: "{{streamed-answer.answer.outcome.state}}" } }
        steps:
          - assertion: { source: "{{streamed-answer.answer}}", match: "{{ACCEPTED}}" }
          - assertion:
              source: &answered "{{streamed-answer.answer.events}}"
              stream:
                each_event:
                  any_of:
                    - id: "{{streamed-task.id}}"
                    - taskId: "{{streamed-task.id}}"
                    - message: { type: object } # A rule reports it in 1.0, and 0.3 allows it.
                      taskId: { absent: true }
              message: events about another task than {{streamed-task.id}}
          - version: "0.3"
            assertion:
              source: "{{streamed-answer.answer}}"
              match: { outcome: { state: "{{SETTLED}}" } }
              message: a stream that ended while the task was {{streamed-answer.answer.outcome.state}}
          - version: "1.0"
            assertion:
              source: *answered
              stream: { final_event: { status: { state: "{{SETTLED}}" } } }
              message: a stream whose last event was {{streamed-answer.answer.events[-1]}}
          - version: "1.0"
            assertion:
              source: "The states {{streamed-answer.answer.events[*].statusUpdate.status.state}}"
              match: "{{ENDS_ONCE}}"
              message: >-
                the status updates {{streamed-answer.answer.events[*].statusUpdate.status.state}}
          - assertion:
              source: "{{streamed-answer.answer}}"
              match: { any_of: [{ closed: true }, { outcome: { state: "{{WAITING}}" } }] }
              message: a stream that stayed open after its task had ended
          - assertion:
              source: [
                "{{streamed-answer.answer.outcome.state}}",
                "{{streamed-answer.task.status.state}}",
              ]
              match:
                any_of:
                  - [TASK_STATE_AUTH_REQUIRED]
                  - [{}, { any_of: ["{{ACTIVE}}", "{{streamed-answer.answer.outcome.state}}"] }]
              message: >-
                a stream that ended in {{streamed-answer.answer.outcome.state}}, and then
                {{streamed-answer.task.status.state}} from GetTask
          - version: "1.0"
            assertion:
              source: "{{streamed-answer.task.artifacts[*].artifactId}}"
              about: *answered
              match:
                items:
                  any_of:
                    - one_of: "{{streamed-answer.answer.outcome.artifacts[*].artifactId}}"
                    - one_of: "{{streamed-task.task.artifacts[*].artifactId}}"
              message: >-
                a stream with the artifacts
                {{streamed-answer.answer.outcome.artifacts[*].artifactId}}, though GetTask gives
                {{streamed-answer.task.artifacts[*].artifactId}}
