# yaml-language-server: $schema=a2ash/conformance/scenario.schema.json
# Each test sends a skill's example, and checks that the agent does not fail on it.
# Say more of what you expect, and add steps to continue the conversation:
#
#   - send: Book me on the nine o'clock
#     expect: { state: input-required, text: { icontains: pier } }
#   - send: North
#     expect: { state: completed, data: { seat: { type: string } }, within: 10s }
tests:
  - name: Echo
    tags: [ echo ]
    steps:
      - send: Good morning
        expect:
          state: { one_of: [ completed, message, input-required, auth-required ] }
  - name: Book a ferry
    tags: [ book-ferry ]
    steps:
      - send: book a ferry
        expect:
          state: { one_of: [ completed, message, input-required, auth-required ] }
  - name: Story
    tags: [ story ]
    steps:
      - send: story
        expect:
          state: { one_of: [ completed, message, input-required, auth-required ] }
  - name: Slow
    tags: [ slow ]
    steps:
      - send: slow 2
        expect:
          state: { one_of: [ completed, message, input-required, auth-required ] }
  - name: File
    tags: [ file ]
    steps:
      - send: file
        expect:
          state: { one_of: [ completed, message, input-required, auth-required ] }
  - name: Data
    tags: [ data ]
    steps:
      - send: data
        expect:
          state: { one_of: [ completed, message, input-required, auth-required ] }
  - name: Hello
    tags: [ hello ]
    steps:
      - send: hello
        expect:
          state: { one_of: [ completed, message, input-required, auth-required ] }
