/**
 * SLIM's native library, which is 55 MB and so is never imported statically. Even its types would
 * make `deno check` download it, so the few that a2ash uses are declared here.
 */

/** Later versions are not published for all of these platforms. */
const VERSION = "2.0.0-alpha.5";
/** The parent package, `@agntcy/slim-bindings`, does not load in Deno, so each is named directly. */
const PLATFORMS: Partial<Record<string, string>> = {
  "aarch64-apple-darwin": "darwin-arm64",
  "x86_64-apple-darwin": "darwin-x64",
  "aarch64-unknown-linux-gnu": "linux-arm64-gnu",
  "x86_64-unknown-linux-gnu": "linux-x64-gnu",
  "x86_64-pc-windows-msvc": "win32-x64-msvc",
};

/** The package for a platform, as `Deno.build.target` names it, if there is one. */
export function slimPackage(target: string): string | undefined {
  const platform = PLATFORMS[target];
  return platform && `npm:@agntcy/slim-bindings-${platform}@${VERSION}`;
}

/** A Rust enum: a class for each of its variants. */
type Variants<Name extends string> = Record<Name, new (fields?: object) => object>;

/** The arguments of a call: the service, the method, the request, a timeout and the metadata. */
type CallArguments = [
  string,
  string,
  ArrayBuffer,
  number | undefined,
  Map<string, string>,
  { signal: AbortSignal },
];

/** A session with one agent. */
export interface Channel {
  callUnaryAsync(...call: CallArguments): Promise<ArrayBuffer>;
  callUnaryStreamAsync(...call: CallArguments): Promise<{
    nextAsync(options: { signal: AbortSignal }): Promise<
      { tag: "Data"; inner: [ArrayBuffer] } | { tag: "Error"; inner: [Error] } | { tag: "End" }
    >;
  }>;
  closeAsync(timeout: number): Promise<void>;
}

/** A participant, with a name and an identity. */
export interface App {
  subscribeAsync(name: object, connection: bigint): Promise<void>;
  setRouteAsync(name: object, connection: bigint): Promise<void>;
  createSessionAndWaitAsync(config: object, name: object): Promise<object>;
  deleteSessionAndWaitAsync(session: object): Promise<void>;
}

/** What holds the connections to nodes. */
export interface Service {
  connectAsync(config: object, options: { signal: AbortSignal }): Promise<bigint>;
  disconnect(connection: bigint): void;
  /** Its asynchronous twin panics. */
  createApp(name: object, provider: object, verifier: object): App;
}

/** The library's exports. */
export interface SlimLibrary {
  initializeWithConfigs(runtime: object, tracing: object, services: object[]): void;
  newRuntimeConfig(): object;
  newTracingConfig(): object;
  newServiceConfig(): object;
  newInsecureClientConfig(endpoint: string): { tls: object };
  newSecureClientConfig(endpoint: string): { tls: object };
  getGlobalService(): Service;
  Name: new (...parts: string[]) => object;
  Channel: { newWithConnection(app: App, agent: object, connection: bigint): Channel };
  SessionType: { PointToPoint: number };
  JwtAlgorithm: Record<string, number>;
  JwtKeyFormat: Record<"Pem" | "Jwks", number>;
  JwtKeyData: Variants<"Data">;
  JwtKeyType: Variants<"Encoding" | "Decoding">;
  BackoffConfig: Variants<"FixedInterval">;
  CaSource: Variants<"Pem">;
  TlsSource: Variants<"Pem">;
  IdentityProviderConfig: Variants<"SharedSecret" | "Jwt" | "Spire">;
  IdentityVerifierConfig: Variants<"SharedSecret" | "Jwt" | "Spire">;
}
