/**
 * The SDK's optional peers. Deno resolves a literal `import()` without running it, so a file that
 * imports this one gets the SDK and all its peers in one resolution, and loads none of them. A peer
 * that came later would make Deno look for a second copy of the SDK, which it does not install.
 */
export const SDK_PEERS: (() => Promise<unknown>)[] = [
  () => import("npm:@bufbuild/protobuf@2.17.0/wire"),
  () => import("npm:@grpc/grpc-js@1.14.7"),
  () => import("npm:express@5.3.0"),
];
