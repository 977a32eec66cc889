/** Where each section of the A2A specification is on the web. This also runs in browsers. */

/** The anchor of each section that states rules, with the dots of its number left in. */
const ANCHORS_1_0 = `
  3-a2a-protocol-operations 3.1-core-operations 3.1.1-send-message 3.1.2-send-streaming-message
  3.1.3-get-task 3.1.4-list-tasks 3.1.5-cancel-task 3.1.6-subscribe-to-task
  3.1.7-create-push-notification-config 3.1.8-get-push-notification-config
  3.1.9-list-push-notification-configs 3.1.10-delete-push-notification-config
  3.1.11-get-extended-agent-card 3.2-operation-parameter-objects 3.2.1-sendmessagerequest
  3.2.2-sendmessageconfiguration 3.2.3-stream-response 3.2.4-history-length-semantics
  3.2.5-metadata 3.2.6-service-parameters 3.3-operation-semantics 3.3.1-idempotency
  3.3.2-error-handling 3.3.3-asynchronous-processing 3.3.4-capability-validation
  3.4-multi-turn-interactions 3.4.1-context-identifier-semantics 3.4.2-task-identifier-semantics
  3.4.3-multi-turn-conversation-patterns 3.5-task-update-delivery-mechanisms
  3.5.1-overview-of-update-mechanisms 3.5.2-streaming-event-delivery
  3.5.3-push-notification-delivery 3.6-versioning 3.6.1-client-responsibilities
  3.6.2-server-responsibilities 3.6.3-tooling-support 3.7-messages-and-artifacts
  4-protocol-data-model 4.1-core-objects 4.1.1-task 4.1.2-taskstatus 4.1.3-taskstate
  4.1.4-message 4.1.5-role 4.1.6-part 4.1.7-artifact 4.2-streaming-events
  4.2.1-taskstatusupdateevent 4.2.2-taskartifactupdateevent 4.3-push-notification-objects
  4.3.1-pushnotificationconfig 4.3.2-authenticationinfo 4.3.3-push-notification-payload
  4.4-agent-discovery-objects 4.4.1-agentcard 4.4.2-agentprovider 4.4.3-agentcapabilities
  4.4.4-agentextension 4.4.5-agentskill 4.4.6-agentinterface 4.4.7-agentcardsignature
  4.5-security-objects 4.5.1-securityscheme 4.5.2-apikeysecurityscheme
  4.5.3-httpauthsecurityscheme 4.5.4-oauth2securityscheme 4.5.5-openidconnectsecurityscheme
  4.5.6-mutualtlssecurityscheme 4.5.7-oauthflows 4.5.8-authorizationcodeoauthflow
  4.5.9-clientcredentialsoauthflow 4.5.10-devicecodeoauthflow 4.6-extensions
  4.6.1-extension-declaration 4.6.2-extensions-points
  4.6.3-extension-versioning-and-compatibility
  5-protocol-binding-requirements-and-interoperability 5.1-functional-equivalence-requirements
  5.2-protocol-selection-and-negotiation 5.3-method-mapping-reference 5.4-error-code-mappings
  5.5-json-field-naming-convention 5.6-data-type-conventions 5.6.1-timestamps
  5.7-field-presence-and-optionality 5.8-custom-binding-identification
  7-authentication-and-authorization 7.1-protocol-security 7.2-server-identity-verification
  7.3-client-authentication-process 7.4-server-authentication-responsibilities
  7.5-server-authorization-responsibilities 7.6-in-task-authorization
  7.6.1-in-task-authorization-agent-responsibilities
  7.6.2-in-task-authorization-client-responsibilities
  7.6.3-in-task-authorization-security-considerations 8-agent-discovery-the-agent-card
  8.1-purpose 8.2-discovery-mechanisms 8.3-protocol-declaration-requirements
  8.3.1-supported-interfaces-declaration 8.3.2-client-protocol-selection 8.4-agent-card-signing
  8.4.1-canonicalization-requirements 8.4.2-signature-format 8.4.3-signature-verification
  8.5-sample-agent-card 8.6-caching 8.6.1-server-requirements 8.6.2-client-requirements
  9-json-rpc-protocol-binding 9.1-protocol-requirements 9.2-service-parameter-transmission
  9.3-base-request-structure 9.4-core-methods 9.4.1-sendmessage 9.4.2-sendstreamingmessage
  9.4.3-gettask 9.4.4-listtasks 9.4.5-canceltask 9.4.6-subscribetotask
  9.4.7-push-notification-configuration-methods 9.4.8-getextendedagentcard 9.5-error-handling
  10-grpc-protocol-binding 10.1-protocol-requirements 10.2-service-parameter-transmission
  10.3-service-definition 10.4-core-methods 10.4.1-sendmessage 10.4.2-sendstreamingmessage
  10.4.3-gettask 10.4.4-listtasks 10.4.5-canceltask 10.4.6-subscribetotask
  10.4.7-createtaskpushnotificationconfig 10.4.8-gettaskpushnotificationconfig
  10.4.9-listtaskpushnotificationconfigs 10.4.10-deletetaskpushnotificationconfig
  10.4.11-getextendedagentcard 10.5-grpc-specific-data-types 10.5.1-taskpushnotificationconfig
  10.6-error-handling 10.7-streaming 11-httpjsonrest-protocol-binding 11.1-protocol-requirements
  11.2-service-parameter-transmission 11.3-url-patterns-and-http-methods
  11.3.1-message-operations 11.3.2-task-operations 11.3.3-push-notification-configuration
  11.3.4-agent-card 11.4-requestresponse-format
  11.5-query-parameter-naming-for-request-parameters 11.6-error-handling 11.7-streaming
  13-security-considerations 13.1-data-access-and-authorization-scoping
  13.2-push-notification-security 13.3-extended-agent-card-access-control
  13.4-general-security-best-practices 14-iana-considerations 14.1-media-type-registration
  14.1.1-applicationa2ajson 14.2-http-header-field-registrations 14.2.1-a2a-version-header
  14.2.2-a2a-extensions-header 14.3-well-known-uri-registration`;
const ANCHORS_0_3 = `
  3-transport-and-format 3.1-transport-layer-requirements 3.2-supported-transport-protocols
  3.2.1-json-rpc-20-transport 3.2.2-grpc-transport 3.2.3-httpjsonrest-transport
  3.2.4-transport-extensions 3.3-streaming-transport-server-sent-events
  3.3.1-json-rpc-20-streaming 3.3.2-grpc-streaming 3.3.3-httpjsonrest-streaming
  3.4-transport-compliance-and-interoperability 3.4.1-functional-equivalence-requirements
  3.4.2-transport-selection-and-negotiation 3.4.3-transport-specific-extensions
  3.5-method-mapping-and-naming-conventions 3.5.1-json-rpc-method-naming
  3.5.2-grpc-method-naming 3.5.3-httpjsonrest-method-naming 3.5.4-method-mapping-compliance
  3.5.5-extension-method-naming 3.5.6-method-mapping-reference-table
  4-authentication-and-authorization 4.1-transport-security 4.2-server-identity-verification
  4.3-clientuser-identity--authentication-process 4.4-server-responsibilities-for-authentication
  4.5-in-task-authentication-secondary-credentials 4.6-authorization
  5-agent-discovery-the-agent-card 5.1-purpose 5.2-discovery-mechanisms 5.3-recommended-location
  5.4-security-of-agent-cards 5.5-agentcard-object-structure 5.5.1-agentprovider-object
  5.5.2-agentcapabilities-object 5.5.2.1-agentextension-object 5.5.3-securityscheme-object
  5.5.4-agentskill-object 5.5.5-agentinterface-object 5.5.6-agentcardsignature-object
  5.6-transport-declaration-and-url-relationships 5.6.1-main-url-and-preferred-transport
  5.6.2-additional-interfaces 5.6.3-client-transport-selection-rules
  5.6.4-validation-requirements 5.7-sample-agent-card 6-protocol-data-objects 6.1-task-object
  6.2-taskstatus-object 6.3-taskstate-enum 6.4-message-object 6.5-part-union-type
  6.5.1-textpart-object 6.5.2-filepart-object 6.5.3-datapart-object 6.6-filebase-object
  6.6.1-filewithbytes-object 6.6.2-filewithuri-object 6.7-artifact-object
  6.8-pushnotificationconfig-object 6.9-pushnotificationauthenticationinfo-object
  6.10-taskpushnotificationconfig-object 6.11-json-rpc-structures 6.11.1-jsonrpcrequest-object
  6.11.2-jsonrpcresponse-object 6.12-jsonrpcerror-object 7-protocol-rpc-methods 7.1-messagesend
  7.1.1-messagesendparams-object 7.2-messagestream 7.2.1-sendstreamingmessageresponse-object
  7.2.2-taskstatusupdateevent-object 7.2.3-taskartifactupdateevent-object 7.3-tasksget
  7.3.1-taskqueryparams-object 7.4-taskscancel
  7.4.1-taskidparams-object-for-taskscancel-and-taskspushnotificationconfigget
  7.5-taskspushnotificationconfigset 7.6-taskspushnotificationconfigget
  7.6.1-gettaskpushnotificationconfigparams-object-taskspushnotificationconfigget
  7.7-taskspushnotificationconfiglist
  7.7.1-listtaskpushnotificationconfigparams-object-taskspushnotificationconfiglist
  7.8-taskspushnotificationconfigdelete
  7.8.1-deletetaskpushnotificationconfigparams-object-taskspushnotificationconfigdelete
  7.9-tasksresubscribe 7.10-agentgetauthenticatedextendedcard 8-error-handling
  8.1-standard-json-rpc-errors 8.2-a2a-specific-errors 10-appendices
  10.1-relationship-to-mcp-model-context-protocol 10.2-security-considerations-summary
  11-a2a-compliance-requirements 11.1-agent-compliance 11.1.1-transport-support-requirements
  11.1.2-core-method-implementation 11.1.3-optional-method-implementation
  11.1.4-multi-transport-compliance 11.1.5-data-format-compliance 11.2-client-compliance
  11.2.1-transport-support 11.2.2-protocol-implementation 11.2.3-optional-client-features
  11.3-compliance-testing`;

/** A piece of a citation, with its address if it names a known section. */
export interface CitationPiece {
  text: string;
  url?: string;
}

/** Splits a citation such as `A2A §3.1.1, §5.4` or `A2A 0.3 §7.1` into sections and other text. */
export function citationPieces(citation: string): CitationPiece[] {
  let document = "";
  return citation.split(/(§\d+(?:\.\d+)*)/).filter(Boolean).map((text) => {
    if (text.startsWith("§")) return { text, url: urlOf(document, text.slice(1)) };
    document = /\w[^,;]*$/.exec(text)?.[0].trim() ?? document;
    return { text };
  });
}

function urlOf(document: string, section: string): string | undefined {
  if (document === "JSON-RPC 2.0") return "https://www.jsonrpc.org/specification";
  if (!/^A2A( 1\.0| 0\.3)?$/.test(document)) return undefined;
  const [tag, anchors] = document === "A2A 0.3" ? ["v0.3.0", ANCHORS_0_3] : ["v1.0.1", ANCHORS_1_0];
  const anchor = anchors.split(/\s+/).find((each) => each.startsWith(`${section}-`));
  const page = `https://github.com/a2aproject/A2A/blob/${tag}/docs/specification.md`;
  return anchor ? `${page}#${anchor.replaceAll(".", "")}` : page;
}
