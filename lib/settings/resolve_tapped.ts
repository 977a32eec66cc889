import { isAddress } from "../client/discovery/locate.ts";
import { A2ashError } from "../protocol/error.ts";
import type { TapOptions } from "../server/tap/options.ts";
import type { Resolved } from "./resolve_agent.ts";

/**
 * The addresses of agents that the user has named for a tap, and how the tap reaches them. Their
 * credentials, a client certificate among them, are left behind.
 *
 * @throws {A2ashError} If a name stands for a card that has no address.
 */
export async function resolveTapped<Name extends string | undefined>(
  names: readonly Name[],
  resolve: (name: Name) => Promise<Resolved>,
): Promise<{ addresses: string[]; options: TapOptions }> {
  const addresses: string[] = [];
  let options: TapOptions = {};
  for (const name of names) {
    const { target, options: found } = await resolve(name);
    const address = isAddress(target) ? String(target) : found.cardSource ?? found.endpoint;
    if (!address) {
      throw new A2ashError("usage", `Cannot tap "${name}": it is a card, and not an address`, {
        hint: "name the agent like localhost:9101",
      });
    }
    addresses.push(address);
    options = {
      caCert: found.caCert ?? options.caCert,
      // A config file's `insecure` is for its own agent, and a tap has one setting for all.
      insecure: Boolean(found.insecure) && (options.insecure ?? true),
      mapOrigin: { ...options.mapOrigin, ...found.mapOrigin },
    };
  }
  return { addresses, options };
}
