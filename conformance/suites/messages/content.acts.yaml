# What becomes of the text, parts and history of a message.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: messages
    name: Sending messages
    tags: [messages]
    tests:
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
        name: The client's message keeps its id and its role in the history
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
        name: The client's message keeps its text, parts and metadata in the history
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
                  - "{{ACCEPTED}}"
                  - error:
                      code: { not: "{{INTERNAL}}" }
                      error_type:
                        not: { one_of: [ContentTypeNotSupportedError, UnsupportedOperationError] }
          - assertion:
              source: "{{parts-send.answer}}"
              match: "{{ACCEPTED}}"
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
