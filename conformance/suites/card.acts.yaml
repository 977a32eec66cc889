acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: card
    name: The agent card
    tags: [card]
    tests:
      - id: card-available
        name: The card is served
        spec_ref: A2A §8.1, §14.3
        v03: { spec_ref: §5.1 }
        requirements: [card-available]
        sends: a GET for the agent card
        wants: HTTP 200 and a card with a name
        fix: Serve the AgentCard as JSON, with all its required fields.
        steps:
          - operation: get_agent_card
            expect: { status: 200, body: { name: { type: string } } }

      - id: card-interfaces
        name: The card declares each interface's URL, binding and version
        spec_ref: A2A §8.3
        requirements: [card-declares-protocols, card-lists-interfaces]
        sends: a GET for the agent card
        wants: supportedInterfaces, each with url, protocolBinding and protocolVersion
        fix: List every interface under supportedInterfaces, with all three fields.
        steps:
          - operation: get_agent_card
            expect:
              body:
                supportedInterfaces:
                  count_gte: 1
                  items:
                    url: { matches: . }
                    protocolBinding: { matches: . }
                    protocolVersion: { matches: . }

      - id: card-accurate
        name: The interface speaks the binding that the card declares
        spec_ref: A2A §8.3.1
        v03: { spec_ref: "§5.6.1, §5.6.2, §11.1.2" }
        requirements: [card-accurate]
        sends: GetTask with an unknown id, at the URL and in the binding that the card declares
        wants: an error of A2A, such as TaskNotFoundError
        fix: >-
          Implement GetTask, and declare the URL, binding and version at which the agent serves it.
        steps:
          - operation: get_task
            params: { id: "{{$uuid}}" }
            expect:
              any_of:
                - error: { stands_for: { count_gte: 1, not: { contains: MethodNotFoundError } } }
                - error: { message: "{{DENIED}}" }
                - status: { one_of: [400, 403] }
                - { status: 200, error: { error_type: { absent: true } } }
                - body: { id: { exists: true } }

      - id: card-json
        name: The card has a JSON media type
        level: should
        spec_ref: A2A §14.3
        v03: { spec_ref: §5.1 }
        sends: a GET for the agent card
        wants: "Content-Type: application/json"
        fix: Set Content-Type on the card's response.
        steps:
          - operation: get_agent_card
            expect: { headers: { Content-Type: { matches: "^application/(.+\\+)?json" } } }

      - id: card-cache-control
        name: The card says how long it may be cached
        level: should
        spec_ref: A2A §8.6.1
        requirements: [card-cache-control]
        sends: a GET for the agent card
        wants: a Cache-Control header with max-age
        fix: "Add a header such as Cache-Control: max-age=300 to the card's response."
        steps:
          - operation: get_agent_card
            expect: { headers: { Cache-Control: { contains: max-age } } }

      - id: card-etag
        name: The card has an ETag
        level: should
        spec_ref: A2A §8.6.1
        requirements: [card-etag]
        sends: a GET for the agent card
        wants: an ETag header
        fix: Add an ETag made from the card's version, or from a hash of the card.
        steps:
          - operation: get_agent_card
            expect: { headers: { ETag: { matches: . } } }

      - id: card-skill-ids
        name: No two skills share an id
        level: should
        spec_ref: A2A §4.4.5
        v03: { spec_ref: §5.5.4 }
        sends: a GET for the agent card
        wants: a different id for each skill
        fix: Rename one of the skills.
        steps:
          - assertion:
              source: "{{card.skills[*].id}}"
              match: { unique: true }
              message: the skill ids {{card.skills[*].id}}

      # Nothing shows whether an agent is in production, where this is a MUST.
      - id: card-tls
        name: Interfaces on other machines are declared with TLS
        level: should
        spec_ref: A2A §7.1
        v03: { spec_ref: §4.1 }
        requirements: [tls]
        sends: a GET for the agent card
        wants: https:// for every interface that is not on loopback
        fix: Serve the agent over TLS, and put the https:// URL on the card.
        steps:
          - assertion:
              source: "{{card}}"
              none:
                path: supportedInterfaces[*].url
                match: { matches: "^http://(?!([\\w.-]+\\.)?localhost\\b|127\\.|\\[::1])" }
              message: the URLs {{card.supportedInterfaces[*].url}}

      - id: card-no-secrets
        name: No URL on the card holds a password or a key
        level: should
        spec_ref: A2A §14.3
        v03: { spec_ref: §5.4 }
        requirements: [card-no-secrets]
        sends: a GET for the agent card
        wants: no credentials on the card
        fix: Take the credential out of the URL and replace it, since the card is public.
        steps:
          - assertion:
              source: "The card {{card}}"
              match:
                not: { matches: "://[^/\\s\"@]+:[^/\\s\"@]+@|[?&](api_?key|access_token)=\\w{16}" }
              message: a URL with a password, an API key or an access token in it

  - id: extended-card
    name: The extended card
    tags: [card, security]
    tests:
      - id: extended-card
        name: A declared extended card is served, or said not to be configured
        spec_ref: A2A §3.3.4, §13.3
        v03: { spec_ref: "§7.10, §8.2" }
        requirements: [extended-card-unconfigured]
        sends: GetExtendedAgentCard, which the card declares
        wants: the extended card, or ExtendedAgentCardNotConfiguredError
        fix: Serve an extended card, or stop declaring one.
        preconditions: &declared { capabilities: { extendedAgentCard: true } }
        steps:
          - operation: get_extended_agent_card
            skip_if: &guarded
              - reason: the extended card needs other credentials
                hint: Give credentials that may read it, with --bearer, --api-key or --basic.
                status: { one_of: [401, 403] }
              - reason: the extended card needs other credentials
                hint: Give credentials that may read it, with --bearer, --api-key or --basic.
                error: { error_type: { absent: true }, message: "{{DENIED}}" }
            expect:
              any_of:
                - body: { name: { type: string } }
                - error: { stands_for: { contains: ExtendedAgentCardNotConfiguredError } }

      - id: extended-card-guarded
        name: The extended card is not given to a stranger
        spec_ref: A2A §13.3
        # In the proto of 0.3, the same method gives the public card.
        v03: { spec_ref: §7.10, transport: [jsonrpc] }
        requirements: [extended-card-authenticated]
        sends: GetExtendedAgentCard with no credentials, and with wrong ones
        wants: an authentication error, such as HTTP 401
        fix: Authenticate the caller before returning the extended card.
        preconditions: *declared
        steps:
          - { operation: get_extended_agent_card, credentials: none, expect_error: {} }
          - { operation: get_extended_agent_card, credentials: invalid, expect_error: {} }

      - id: extended-card-permission
        name: The extended card is not given to a caller who lacks permission
        spec_ref: A2A §13.3
        requirements: [extended-card-permission]
        sends: GetExtendedAgentCard with the credentials of --limited-bearer
        wants: an authorisation error, such as HTTP 403, or a card without the privileged details
        fix: Check the caller's permissions before returning the extended card.
        preconditions: *declared
        steps:
          - id: full
            operation: get_extended_agent_card
            skip_if: {
              reason: our own credentials get no extended card,
              hint: "{{NEEDS_OTHER_FIX}}",
              error: {},
            }
          - id: limited
            operation: get_extended_agent_card
            credentials: limited
            expect: { any_of: [{}, { error: {} }] }
          # Each caller may get a card of its own (A2A §3.1.11).
          - assertion:
              source: "{{limited}}"
              match:
                any_of:
                  - error: { exists: true }
                  - response: { not: { equals: "{{full.response}}" } }
              message: the same card as a caller with every right gets

      - id: extended-card-undeclared
        name: An extended card that is not declared gets UnsupportedOperationError
        spec_ref: A2A §3.3.4
        v03:
          spec_ref: §7.10
          name: An extended card that is not declared is refused
          wants: an error
          transport: [jsonrpc]
        requirements: [extended-card-undeclared]
        sends: GetExtendedAgentCard, which the card does not declare
        wants: UnsupportedOperationError
        fix: Refuse the call unless the card declares an extended card.
        preconditions: { capabilities: { extendedAgentCard: false } }
        steps:
          - { operation: get_extended_agent_card, version: "0.3", expect_error: {} }
          - operation: get_extended_agent_card
            version: "1.0"
            skip_if: *guarded
            expect_error: { error_type: UnsupportedOperationError }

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
        name: A later version of a required extension is not taken for the declared one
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
