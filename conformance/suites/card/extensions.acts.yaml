acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: extensions
    name: Extensions
    tags: [extensions]
    tests:
      - id: extension-required
        name: A message without a required extension gets ExtensionSupportRequiredError
        spec_ref: A2A §3.3.4
        requirements: [extension-required]
        covers: [extension-version]
        sends: SendMessage with no A2A-Extensions header, though the card requires an extension
        wants: ExtensionSupportRequiredError
        fix: Compare A2A-Extensions with the card's required extensions before taking a message.
        preconditions:
          description: that an extension is required
          card:
            capabilities:
              extensions: { count_gte: 1, not: { items: { required: { not: true } } } }
        steps:
          - operation: send_message
            headers: { A2A-Extensions: null }
            params: &send { message: { role: ROLE_USER, parts: [{ text: "{{prompt}}" }] } }
            expect_error: { error_type: ExtensionSupportRequiredError }

      - id: extension-version
        name: Another version of a required extension is not accepted in its place
        spec_ref: A2A §4.6.3
        requirements: [extension-no-fallback]
        sends: SendMessage that asks for another version of the required extension
        wants: an error
        fix: Compare extension URIs whole, not by their beginning.
        preconditions:
          description: that its first extension is required and ends in a version
          card: { capabilities: { extensions: [{ required: true, uri: { matches: "\\d$" } }] } }
        steps:
          - operation: send_message
            headers: { A2A-Extensions: "{{card.capabilities.extensions[0].uri}}99" }
            params: *send
            expect_error: {}

      - id: extension-unknown
        name: An unknown extension is ignored
        level: should
        spec_ref: A2A §4.6.3
        requirements: [extension-unknown-ignored]
        sends: GetTask with an unknown URI in A2A-Extensions
        wants: the task, without that URI in the response's A2A-Extensions
        fix: Ignore the extensions that the agent does not support, and do not echo them as active.
        preconditions:
          description: that no extension is required
          card:
            capabilities:
              extensions: { any_of: [{ absent: true }, { items: { required: { not: true } } }] }
        fixtures: [settled]
        steps:
          - operation: get_task
            headers: { A2A-Extensions: "https://example.invalid/unknown/v1" }
            params: { id: "{{settled.id}}" }
            expect: { headers: { A2A-Extensions: { not: { contains: example.invalid/unknown } } } }

      - id: extension-uris
        name: Extension URIs carry a version
        level: should
        spec_ref: A2A §4.6.3
        requirements: [extension-versioned]
        sends: a GET for the agent card
        wants: a version in each extension's URI
        fix: End each URI in a version, such as /v1.
        preconditions: { capabilities: { extensions: true } }
        steps:
          - assertion:
              source: "{{card}}"
              all: { path: "capabilities.extensions[*].uri", match: { matches: "[/:_.=@-]v?\\d" } }
              message: the URIs {{card.capabilities.extensions[*].uri}}
