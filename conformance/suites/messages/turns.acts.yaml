acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: turns
    name: Questions and answers
    tags: [messages]
    tests:
      - id: answer-latest
        name: A blocking answer returns the state and all the artifacts that GetTask does
        spec_ref: A2A §3.2.2
        v03: { spec_ref: "§7.1, §7.3" }
        requirements: [send-blocks, send-latest]
        sends: SendMessage that answers a task's question, and then GetTask
        wants: the same state and artifacts from both
        fix: Store each turn's changes, and answer with the whole task once it stops again.
        fixtures: [answer-send, changed-task]
        steps:
          - assertion:
              source: "{{answer-send.answer}}"
              match: { response: { task: { status: { state: "{{AT_REST}}" } } } }
              or_skip: the task may have changed since the answer
              race: true
          - assertion:
              source: "{{changed-task.task}}"
              match: { status: { state: "{{answer-send.answer.response.task.status.state}}" } }
              message: >-
                {{answer-send.answer.response.task.status.state}} from the send, and then
                {{changed-task.task.status.state}} from GetTask
          - assertion:
              source: "{{answer-send.answer.response.task.artifacts[*].artifactId}}"
              about: "{{changed-task.task}}"
              match: { items: { one_of: "{{changed-task.task.artifacts[*].artifactId}}" } }
              message: >-
                the artifacts {{changed-task.task.artifacts[*].artifactId}} from GetTask, though the
                send gave {{answer-send.answer.response.task.artifacts[*].artifactId}}
          - assertion:
              source: "{{answer-send.answer.outcome.artifacts}}"
              match: { equals: "{{changed-task.stored.outcome.artifacts}}" }
              message: >-
                the parts {{answer-send.answer.response.task.artifacts[*].parts}} from the send, and
                {{changed-task.task.artifacts[*].parts}} from GetTask

      - id: answer-history-recent
        name: A send whose history is cut short keeps the most recent message
        spec_ref: A2A §3.2.4
        v03: { spec_ref: §7.1.1 }
        requirements: [history-length]
        sends: "SendMessage with historyLength: 1 that answers a task's question"
        wants: a message of the second turn, not the task's first message
        fix: Take the last messages of the history, not the first.
        fixtures: [question-task, answer-send, changed-task, client-ids]
        steps:
          - assertion:
              source:
                - "{{question-task.task.history[*].messageId}}"
                - "{{changed-task.task.history[*].messageId}}"
                - "{{answer-send.answer.response.task.history[*].messageId}}"
              match: [{ count_gte: 1 }, { contains: "{{client-ids.answerId}}" }, { count: 1 }]
              or_skip: the agent does not keep both turns in the history, or does not cut it
          - assertion:
              source: "{{answer-send.answer.response.task.history[0].messageId}}"
              match: { not: "{{question-task.task.history[0].messageId}}" }
              message: the task's first message alone

      - id: answer-keeps-artifacts
        name: The artifacts of the first turn are still there after the second
        spec_ref: A2A §3.1.3, §3.2.2
        v03: { spec_ref: "§6.1, §7.3" }
        requirements: [send-latest]
        sends: SendMessage that answers the question of a task with an artifact, and then GetTask
        wants: every earlier artifact on the task
        fix: Continue the stored task when an answer comes. Do not replace it with a new one.
        fixtures: [question-task, changed-task]
        steps:
          - assertion:
              source: "{{question-task.task}}"
              match: { artifacts: { count_gte: 1 } }
              or_skip: the task had no artifact when it asked its question
              hint: Give a --prompt whose task makes an artifact and then asks a question.
          - assertion:
              source: "{{question-task.task.artifacts[*].artifactId}}"
              about: "{{changed-task.task}}"
              match: { items: { one_of: "{{changed-task.task.artifacts[*].artifactId}}" } }
              message: >-
                the artifacts {{changed-task.task.artifacts[*].artifactId}}, where there had been
                {{question-task.task.artifacts[*].artifactId}}

      # The agent decides which messages it stores (A2A §3.7), so this only warns.
      - id: answer-history
        name: After a second turn the history has both turns, once each and in order
        level: should
        spec_ref: A2A §3.7, §4.1.1
        v03: { spec_ref: §6.1 }
        requirements: [data-model]
        sends: SendMessage that answers a task's question, and then GetTask
        wants: the earlier history, followed by our answer, with no message twice
        fix: Append each message to the stored history once, and keep the earlier ones.
        fixtures: [question-task, answer-send, changed-task, client-ids]
        steps:
          - assertion:
              source: "{{question-task.task}}"
              match: { history: { count_gte: 1 } }
              or_skip: GetTask gives no history
          - assertion:
              source: &ids "{{changed-task.task.history[*].messageId}}"
              match: { unique: true }
              message: a history in which two messages have the same messageId
          - assertion:
              source: *ids
              match: { contains: "{{client-ids.answerId}}" }
              message: a history without our answer
          - assertion:
              source: *ids
              match: { items: "{{question-task.task.history[*].messageId}}" }
              message: a history that no longer begins with the messages of the first turn

      - id: auth-required-explained
        name: A task that needs authorisation says what for
        spec_ref: A2A §7.6.1
        v03: { spec_ref: §4.5, level: should }
        requirements: [auth-required-explained]
        sends: SendMessage with the prompt
        wants: a status message on a task that waits for authorisation
        fix: Put a message in the status that says what the client has to authorise.
        preconditions: { capabilities: { extensions: false } }
        fixtures: [settled]
        steps:
          - assertion:
              source: "{{settled.task.status.state}}"
              match: TASK_STATE_AUTH_REQUIRED
              or_skip: the agent did not ask for authorisation
              hint: Give a --prompt that makes the agent ask for authorisation.
          - assertion:
              source: "{{settled.task.status}}"
              match: { message: { parts: { count_gte: 1 } } }
              message: a request for authorisation with no message
