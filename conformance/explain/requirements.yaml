# What the two specifications ask of an agent. The list is model-labelled. docs/requirements.md is
# written from it, with the tests that cite each id.
#
# `v1` and `v03` hold the sections of A2A 1.0.1 and 0.3.0. `rules` are the passive rules that check
# a requirement, and `unchecked` says why nothing does.

must:
  send-result:
    title: A send is answered with a Task or a Message
    v1: "3.1.1"
    v03: 7.1, 11.1.2
    rules: [field-oneof, response-wrapper]
  stream-established:
    title: A streamed send opens a stream
    v1: "3.1.2"
    v03: 3.3, 7.2
    rules: [stream-content-type, stream-empty, stream-unterminated]
  stream-message-only:
    title: A stream with a Message has nothing else, and closes
    v1: "3.1.2"
    v03: "7.2"
    rules: [stream-message]
  stream-begins-with-task:
    title: A task's stream opens with the Task
    v1: "3.1.2"
    v03: 7.2, 9.3
    rules: [stream-first-event]
  stream-closes:
    title: A task's stream closes when the task ends
    v1: "3.1.2"
    v03: "7.2.2"
    rules: [stream-after-end, stream-cut]
  stream-immediate:
    title: Progress is streamed as it happens
    v1: "3.1.2"
    v03: 3.3, 7.2
  list-artifacts-omitted:
    title: A list has artifacts only on request
    v1: "3.1.4"
  list-token-present:
    title: Every page has `nextPageToken`
    v1: "3.1.4"
    rules: [field-required]
  list-last-page:
    title: The last page's token is empty
    v1: "3.1.4"
  list-scoped:
    title: A list holds only what the caller may see
    v1: 3.1.4, 13.1
  list-cursor:
    title: Lists are paged by a cursor
    v1: "3.1.4"
  list-order:
    title: The latest status comes first
    v1: "3.1.4"
  subscribe-closes:
    title: A subscription closes when the task ends
    v1: "3.1.6"
    v03: "7.9"
    rules: [stream-after-end]
  subscribe-begins-with-task:
    title: A subscription opens with the Task as it is now
    v1: "3.1.6"
    rules: [stream-first-event]
  push-established:
    title: Creating a config sets up a webhook
    v1: "3.1.7"
    v03: "7.5"
  push-persists:
    title: A config lasts until it is deleted
    v1: "3.1.7"
    v03: "7.5"
  push-get:
    title: A config can be read
    v1: "3.1.8"
    v03: "7.6"
  push-get-missing:
    title: Reading a missing config fails
    v1: "3.1.8"
    v03: "7.6.1"
  push-list:
    title: All of a task's configs are listed
    v1: "3.1.9"
    v03: "7.7"
  push-delete:
    title: A deleted config is gone for good
    v1: "3.1.10"
    v03: "7.8"
  push-delete-idempotent:
    title: Deleting again changes nothing
    v1: "3.1.10"
  send-blocks:
    title: A blocking send waits until the task ends or needs the client
    v1: "3.2.2"
    v03: "7.1.1"
    rules: [send-blocking]
  send-latest:
    title: Its result is up to date and has every artifact
    v1: "3.2.2"
    v03: 7.1, 7.3
  send-immediately:
    title: A send that is told not to wait does not
    v1: "3.2.2"
    v03: "7.1.1"
  history-length:
    title: "`historyLength` caps the history, keeping the latest"
    v1: "3.2.4"
    v03: 7.1.1, 7.3.1
    rules: [history-length]
  errors-appropriate:
    title: Each failure gets its proper error
    v1: "3.3.2"
    v03: 8, 11.1.5
  credentials-rejected:
    title: Absent and wrong credentials are turned away
    v1: 3.3.2, 7.4
    v03: "4.4"
  permission-denied:
    title: A caller without permission gets an error that says so
    v1: "3.3.2"
  existence-hidden:
    title: Nothing shows that another caller's task exists
    v1: 3.3.2, 13.1
  input-validated:
    title: Input is validated
    v1: 3.3.2, 13.4
    v03: 8.1, 10.2
  not-found:
    title: What is missing gets a not-found error
    v1: "3.3.2"
    v03: 8.2, 11.1.5
  error-shape:
    title: An error has a code and a message
    v1: "3.3.2"
    v03: "6.12"
    rules: [error-shape]
  error-details:
    title: Each of an error's details has `@type`
    v1: 3.3.2, 9.5, 11.6
    rules: [error-details]
  push-undeclared:
    title: Undeclared push is refused
    v1: "3.3.4"
    v03: 7.5, 11.1.3
  streaming-undeclared:
    title: Undeclared streaming is refused
    v1: "3.3.4"
    v03: 7.2, 11.1.3
  extended-card-undeclared:
    title: An undeclared extended card is refused
    v1: 3.3.4, 13.3
    v03: "7.10"
  extended-card-unconfigured:
    title: A declared extended card that is missing gets its own error
    v1: 3.3.4, 13.3
    v03: 7.10, 8.2
  extension-required:
    title: A client that omits a required extension is refused
    v1: 3.3.4, 4.6.3
  context-generated:
    title: The reply names the context that the agent made
    v1: "3.4.1"
    v03: "6.1"
  context-kept:
    title: A client's context is used or refused, not swapped
    v1: "3.4.1"
    v03: 6.1, 6.4
    rules: [ids-agree]
  task-ids-unique:
    title: No two tasks share an id
    v1: "3.4.2"
    v03: "6.1"
  task-id-present:
    title: A Task carries its id
    v1: "3.4.2"
    v03: "6.1"
    rules: [field-required]
  send-unknown-task:
    title: A message to an unknown task is refused as not found
    v1: "3.4.2"
    v03: "8.2"
  context-inferred:
    title: A task id alone implies its context
    v1: "3.4.3"
    v03: "6.4"
    rules: [ids-agree]
  context-mismatch:
    title: A task id with another context is refused
    v1: "3.4.3"
  stream-order:
    title: Events keep their order
    v1: "3.5.2"
    v03: "7.2"
    rules: [stream-after-end]
  streams-broadcast:
    title: Every open stream gets the events
    v1: "3.5.2"
    v03: 7.2, 7.9
  streams-same-events:
    title: Streams of one task agree
    v1: "3.5.2"
  streams-independent:
    title: Leaving a stream affects neither the others nor the task
    v1: "3.5.2"
    v03: "7.9"
  version-patch-ignored:
    title: A patch number plays no part in choosing the version
    v1: "3.6"
  version-semantics:
    title: A request is served in the version that it names
    v1: "3.6.2"
    rules: [version-shape]
  version-not-supported:
    title: An unsupported version is refused with its own error
    v1: "3.6.2"
  version-empty:
    title: No version means 0.3
    v1: "3.6.2"
  data-model:
    title: Every binding carries the data model
    v1: "4"
    v03: 6, 11.1.5
    rules: [field-type, field-oneof, message-role, artifact-id]
  push-credentials:
    title: A notification carries its config's credentials
    v1: 4.3.3, 13.2
    v03: "6.9"
    rules: [push-credentials]
  push-delivered:
    title: Every webhook is tried at least once
    v1: "4.3.3"
    v03: 7.5, 9.5
  extension-no-fallback:
    title: One version of an extension does not stand in for another
    v1: "4.6.3"
  bindings-same-operations:
    title: All bindings offer the same operations
    v1: "5.1"
  bindings-equivalent:
    title: All bindings give the same results
    v1: "5.1"
    v03: "3.4.1"
  bindings-same-errors:
    title: All bindings give the same errors
    v1: "5.1"
  bindings-same-auth:
    title: All bindings authenticate alike
    v1: "5.1"
    v03: "3.4.1"
  card-declares-protocols:
    title: The card declares the interfaces
    v1: 5.2, 8.3
    v03: "5.6"
  error-codes:
    title: Errors have the codes that their binding assigns
    v1: "5.4"
    v03: "8.2"
    rules: [error-code]
  camel-case:
    title: JSON names are in camel case
    v1: "5.5"
    rules: [field-casing]
  enum-names:
    title: Enums are written as their proto names
    v1: "5.5"
    rules: [enum-value]
  timestamps-utc:
    title: Timestamps are ISO 8601 and end in Z
    v1: "5.6.1"
    rules: [timestamp-format, timestamp-local]
  timestamps-parsed:
    title: Timestamps in requests are read correctly
    v1: "5.6.1"
  required-fields:
    title: Required fields are set
    v1: "5.7"
    v03: "6"
    rules: [field-required]
  required-arrays:
    title: Required lists have an element
    v1: "5.7"
    rules: [field-empty]
  tls:
    title: Production traffic is encrypted
    v1: 7.1, 13.4
    v03: "4.1"
  auth-in-task:
    title: Authorisation during work is asked for through a Task
    v1: "7.6.1"
    unchecked: Only the agent knows when it needs authorisation
  auth-required-state:
    title: That task is in `TASK_STATE_AUTH_REQUIRED`
    v1: "7.6.1"
    unchecked: Only the agent knows when it needs authorisation
  auth-required-explained:
    title: Its status says what is needed
    v1: "7.6.1"
    v03: "4.5"
  card-available:
    title: There is a card
    v1: 8.1, 14.3
    v03: "5.1"
    rules: [card-path]
  card-accurate:
    title: Each interface is what the card says
    v1: "8.3.1"
    v03: "5.6"
    rules: [card-wrong-version, card-url, redirect]
  signature-canonical:
    title: A card is signed in its RFC 8785 form
    v1: "8.4.1"
    unchecked: Needs the signer's key; `card validate` verifies signatures
  signature-presence:
    title: The signed form follows the rules on default values
    v1: "8.4.1"
    unchecked: Needs the signer's key; `card validate` verifies signatures
  signature-excluded:
    title: The signed form leaves out `signatures`
    v1: "8.4.1"
    unchecked: Needs the signer's key; `card validate` verifies signatures
  signature-header:
    title: A signature's header names its algorithm and key
    v1: "8.4.2"
    rules: [card-signature]
  http-service-parameters:
    title: Service parameters are read from HTTP headers
    v1: 9.2, 11.2
  jsonrpc-format:
    title: Requests and responses are JSON-RPC 2.0
    v1: "9.3"
    v03: "6.11"
    rules: [json-syntax, content-type, jsonrpc-version, jsonrpc-id, jsonrpc-outcome]
  grpc-service-parameters:
    title: Service parameters are read from gRPC metadata
    v1: "10.2"
  grpc-error-info:
    title: A2A errors on gRPC have an ErrorInfo
    v1: "10.6"
    rules: [error-info]
  query-parameters:
    title: Query parameters are in camel case and URL-encoded
    v1: "11.5"
  rest-error-info:
    title: A2A errors on HTTP+JSON have an ErrorInfo
    v1: "11.6"
    rules: [error-info]
  tasks-scoped:
    title: Only a task's owner can read, change or watch it
    v1: "13.1"
    v03: "4.6"
  extended-card-authenticated:
    title: The extended card needs credentials
    v1: "13.3"
    v03: "7.10"
  extended-card-permission:
    title: The extended card needs permission
    v1: "13.3"
  utf-8:
    title: JSON is encoded as UTF-8
    v1: "14.1.1"
    v03: "3.2"
    rules: [json-encoding]
  parts-accepted:
    title: The media types on the card are accepted
    v1: 3.1.1, 4.4.1
    v03: 5.5, 6.5
  refusal-changes-nothing:
    title: A message that is refused changes nothing
    v1: "3.3.2"
    v03: 6.1, 7.1
  chunks-add-up:
    title: An artifact's chunks add up to the stored artifact
    v1: "4.2.2"
    v03: "7.2.3"
    rules: [chunk-after-last, append-first]
  stream-final:
    title: "`final` marks a stream's last event"
    v03: "7.2.2"
    rules: [stream-final]
  resubscribe:
    title: A resubscription gives the later updates
    v03: "7.9"
  card-preferred-transport:
    title: The card has `preferredTransport`
    v03: "5.6.1"
  grpc-tls:
    title: gRPC can be served with TLS
    v03: "3.2.2"
    unchecked: An agent on loopback rarely turns it on
  card-protected:
    title: A card with sensitive content is protected
    v03: "5.4"
    unchecked: Only its owner knows what is sensitive
  list-tasks:
    title: A list of tasks on HTTP+JSON, which is optional, holds whole tasks
    v03: "3.5.6"

should:
  history-omitted:
    title: "`historyLength: 0` leaves the field out"
    v1: "3.2.4"
  errors-actionable:
    title: Errors say what to do
    v1: "3.3.2"
  auth-challenge:
    title: An authentication error carries a challenge
    v1: 3.3.2, 7.4
    v03: "4.4"
  permission-named:
    title: An authorisation error names what is lacking
    v1: "3.3.2"
    unchecked: The names of permissions are the agent's own
  validation-names-field:
    title: A validation error names the field
    v1: "3.3.2"
  missing-and-forbidden-alike:
    title: Missing and forbidden look the same
    v1: "3.3.2"
  card-no-patch:
    title: Versions are written without a patch number
    v1: "3.6"
    rules: [card-version]
  results-as-artifacts:
    title: Results are given as artifacts
    v1: "3.7"
    v03: "6.1"
  webhook-timeout:
    title: Calls to a webhook time out
    v1: 4.3.3, 13.2
    unchecked: It would take 30 s or more of waiting
  extension-versioned:
    title: Extension URIs have a version
    v1: "4.6.3"
  extension-unknown-ignored:
    title: An unknown extension is passed over
    v1: "4.6.3"
  timestamps-milliseconds:
    title: Timestamps have milliseconds
    v1: "5.6.1"
  incomplete-refused:
    title: A request without a required field is refused
    v1: "5.7"
    v03: 8.1, 10.2
  unknown-fields-ignored:
    title: Unknown fields are passed over
    v1: "5.7"
  custom-binding-uri:
    title: A custom binding is named by a URI
    v1: "5.8"
    rules: [card-binding]
  modern-tls:
    title: Old versions of TLS are off
    v1: 7.1, 13.4
    unchecked: Deno cannot speak the old versions
  auth-codes:
    title: Authentication errors have the binding's codes
    v1: "7.4"
    v03: "4.4"
  auth-stream-open:
    title: Streams stay open while authorisation is awaited
    v1: "7.6.1"
    unchecked: §11.7 says that they close
  auth-takes-messages:
    title: A task that awaits authorisation takes messages
    v1: "7.6.1"
    unchecked: A message could be taken as consent
  card-lists-interfaces:
    title: The card lists its interfaces
    v1: "8.3.1"
    v03: "5.6.2"
  signature-typ:
    title: A signature's `typ` is `JOSE`
    v1: "8.4.2"
    unchecked: Not checked; verifiers ignore it
  card-cache-control:
    title: The card has `Cache-Control`
    v1: "8.6.1"
  card-etag:
    title: The card has an `ETag`
    v1: "8.6.1"
  error-details-well-known:
    title: Details use the `google.rpc` types
    v1: 9.5, 11.6
  grpc-version-validated:
    title: gRPC checks the version
    v1: "10.2"
  rest-media-type:
    title: HTTP+JSON uses `application/a2a+json`
    v1: "11.1"
  webhook-retries:
    title: Failed notifications are tried again
    v1: "13.2"
    unchecked: An agent may back off for any length of time
  webhook-urls-validated:
    title: Webhook URLs are validated
    v1: "13.2"
    v03: "10.2"
  extended-card-caching:
    title: The extended card has caching headers
    v1: "13.3"
    unchecked: Which headers suit it is the agent's choice
  card-no-secrets:
    title: Cards hold no secrets
    v1: 13.3, 14.3
    v03: "5.4"
  hsts:
    title: HSTS is on
    v1: "13.4"
    unchecked: Not checked; it is set by whatever ends TLS
  size-limits:
    title: Requests have a size limit
    v1: "13.4"
    unchecked: Finding it means sending huge requests
  media-type-refused:
    title: Unexpected media types are refused
    v1: "13.4"
    v03: "8.2"
  rate-limits:
    title: Rates are limited, with a proper error
    v1: "13.4"
    unchecked: Finding the limit means flooding the agent
  card-https:
    title: The card is served over HTTPS
    v1: "14.3"
    unchecked: The URL is the caller's choice
  no-kind:
    title: Answers leave out the `kind` of 0.3
    v1: A.2.1
    rules: [legacy-field]
  push-token:
    title: A notification carries its config's token
    v03: 6.8, 9.5
  optional-methods:
    title: A declared capability comes with its methods
    v03: "11.1.3"
