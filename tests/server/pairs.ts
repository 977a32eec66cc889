/** The six pairs of binding and version, as options for `connect`. */
export const PAIRS = (["1.0", "0.3"] as const).flatMap((version) =>
  (["jsonrpc", "rest", "grpc"] as const).map((transport) => ({ transport, version }))
);
