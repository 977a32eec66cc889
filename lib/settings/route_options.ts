/** The library's options for the settings that choose a binding, or sign in to a cloud. */
import type { Settings, TransportChoice } from "../args/shared_flags.ts";
import type { AwsSigv4Options } from "../auth/aws_sigv4.ts";
import type { SessionContext } from "../client/session/context.ts";
import { A2ashError } from "../protocol/error.ts";
import type { Binding } from "../protocol/types.ts";
import { readText } from "../store/read.ts";
import type { SlimOptions } from "../wire/slim/options.ts";

/** The bindings of a2ash's own that `--transport` names, if it names any. */
export function bindingsIn(transport: TransportChoice[] = []): Binding[] | undefined {
  const bindings = transport.filter((it) => typeof it === "string" && it !== "all");
  return bindings.length > 0 ? bindings : undefined;
}

/** The first plugin that `--transport` names. */
export function pluginIn(transport: TransportChoice[] = []): string | undefined {
  return transport.find((it) => typeof it === "object")?.plugin;
}

/**
 * How to join SLIM, if any setting is about that.
 *
 * @throws {A2ashError} If a key's file cannot be read.
 */
export async function slimOptions(settings: Settings): Promise<SlimOptions | undefined> {
  const { slimEndpoint: endpoint, slimSecret: secret, slimJwtKey, slimJwtTrust } = settings;
  const { spireSocketPath: socketPath, spireTargetSpiffeId: targetSpiffeId } = settings;
  if (!endpoint && !secret && !slimJwtKey && !socketPath) return undefined;
  return {
    endpoint,
    secret,
    localName: settings.slimLocalName,
    tlsSkipVerify: settings.slimTlsSkipVerify,
    jwt: !slimJwtKey ? undefined : {
      key: await readText(slimJwtKey),
      trust: slimJwtTrust && await readText(slimJwtTrust),
      audiences: settings.slimJwtAudience,
      issuer: settings.slimJwtIssuer,
    },
    spire: !socketPath
      ? undefined
      : { socketPath, targetSpiffeId, audiences: settings.spireJwtAudience },
  };
}

/**
 * What to sign with for `--aws-sigv4`. No profile is read and no metadata service is asked.
 *
 * @throws {A2ashError} If the variables are not set.
 */
export function awsOptions(
  { awsSigv4 }: Settings,
  session: SessionContext,
): AwsSigv4Options | undefined {
  if (!awsSigv4) return undefined;
  const read = (name: string): string | undefined =>
    session.readVariable(name)?.trim() || undefined;
  const need = (name: string): string => {
    const value = read(name);
    if (value) return value;
    throw new A2ashError("usage", `Cannot use --aws-sigv4: ${name} is not set`, {
      hint: 'for a profile, run: eval "$(aws configure export-credentials --format env)"',
    });
  };
  return {
    ...awsSigv4,
    accessKeyId: need("AWS_ACCESS_KEY_ID"),
    secretAccessKey: need("AWS_SECRET_ACCESS_KEY"),
    sessionToken: read("AWS_SESSION_TOKEN"),
  };
}
