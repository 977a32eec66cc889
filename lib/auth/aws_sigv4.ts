import { AwsV4Signer } from "../deps/aws4fetch.ts";
import { A2ashError } from "../protocol/error.ts";
import type { WireRequest } from "../protocol/exchange.ts";

/** What it takes to sign requests with AWS Signature Version 4. */
export interface AwsSigv4Options {
  /** Such as `us-east-1`. */
  region: string;
  /** Such as `bedrock-agentcore`. */
  service: string;
  /** As in `AWS_ACCESS_KEY_ID`. */
  accessKeyId: string;
  /** As in `AWS_SECRET_ACCESS_KEY`. */
  secretAccessKey: string;
  /** As in `AWS_SESSION_TOKEN`, for temporary credentials. */
  sessionToken?: string;
}

/**
 * The request with a signature over its URL, its body and its `x-amz` headers. Other headers are
 * left out of it, so that a proxy or a test may change them.
 *
 * @throws {A2ashError} If the request is not plain HTTP.
 */
export async function signForAws(
  request: WireRequest,
  options: AwsSigv4Options,
  now: Date = new Date(),
): Promise<WireRequest> {
  const { method, url, headers, body } = request;
  if (!url.startsWith("http") || headers["content-type"] === "application/grpc") {
    throw new A2ashError("usage", "Cannot use --aws-sigv4 on this binding: it signs only HTTP", {
      hint: "pass --transport jsonrpc or --transport rest",
    });
  }
  const signed = await new AwsV4Signer({
    ...{ ...options, method, url, body },
    headers: Object.entries(headers).filter(([name]) => name.startsWith("x-amz")),
    datetime: now.toISOString().replace(/[:-]|\.\d+/g, ""),
    allHeaders: true,
  }).sign();
  return { ...request, headers: { ...headers, ...Object.fromEntries(signed.headers) } };
}
