/** Keeps a session's connections to the public internet. */
import { ipaddr } from "../deps/ipaddr.ts";
import { A2ashError } from "../protocol/error.ts";
import { type AddressPolicy, lookup } from "./dial.ts";

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Block = [Address, number];

/** The IPv6 blocks that carry an IPv4 address, each with the byte at which that address starts. */
const CARRIERS: [block: Block, offset: number][] = [
  [ipaddr.parseCIDR("::ffff:0:0/96"), 12], // IPv4-mapped
  [ipaddr.parseCIDR("64:ff9b::/96"), 12], // NAT64
  [ipaddr.parseCIDR("2002::/16"), 2], // 6to4
];
/** No IPv6 address outside this block is routed on the internet. */
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
/** Azure serves each virtual machine's own configuration at this public-looking address. */
const AZURE_PLATFORM = "168.63.129.16";
const RANGE_NAMES: Record<string, string> = {
  loopback: "a loopback address",
  private: "a private address",
  uniqueLocal: "a private address",
  linkLocal: "a link-local address",
  carrierGradeNat: "an address of a carrier's shared range",
  multicast: "a multicast address",
};

/** Options for an {@linkcode EgressPolicy}. */
export interface EgressOptions {
  /** What may be reached too: CIDR blocks, addresses, host names and `*.example.com`. */
  allow?: readonly string[];
  /** Finds a name's addresses. By default the system's resolver does. */
  resolve?(hostname: string): Promise<string[]>;
  /** Told of each host that is refused. */
  onRefusal?(hostname: string): void;
}

/** What an address is, such as `a private address`, unless it is a public one. */
export function whyNotPublic(text: string): string | undefined {
  const address = effective(text);
  const range = address.range();
  const routed = address.kind() === "ipv4" || within(address, GLOBAL_IPV6);
  if (range === "unicast" && routed && String(address) !== AZURE_PLATFORM) return undefined;
  return RANGE_NAMES[range] ?? "a reserved address";
}

/** Decides which addresses may be dialled: the public ones, and whatever else is allowed. */
export class EgressPolicy implements AddressPolicy {
  readonly #options: EgressOptions;
  readonly #blocks: Block[] = [];
  readonly #names: string[] = [];

  /**
   * Makes a policy.
   *
   * @throws {A2ashError} If an entry of `allow` cannot be read.
   */
  constructor(options: EgressOptions) {
    this.#options = options;
    for (const given of options.allow ?? []) {
      const entry = plainHost(given.trim());
      const block = blockOf(entry);
      if (block) this.#blocks.push(block);
      else if (/^(\*\.)?([\w-]+\.)*[a-z_][\w-]*$/.test(entry)) this.#names.push(entry);
      else {
        throw new A2ashError("usage", `Cannot read "${given}" in --egress-allow`, {
          hint: "write a CIDR block, an address, a host name or *.example.com, with no port",
        });
      }
    }
  }

  /** Whether a host is allowed by its name, and so at any address. */
  allowsName(hostname: string): boolean {
    const host = plainHost(hostname);
    return this.#names.some((name) =>
      name.startsWith("*.") ? host.endsWith(name.slice(1)) : host === name
    );
  }

  /**
   * The addresses at which a host may be dialled. The caller must dial one of these and not the
   * name, since a second look-up could give another answer.
   *
   * @throws {A2ashError} If it has none.
   */
  async addressesOf(hostname: string): Promise<string[]> {
    const host = plainHost(hostname);
    const isLiteral = ipaddr.isValid(host);
    const all = isLiteral
      ? [String(ipaddr.parse(host))]
      : await (this.#options.resolve ?? lookup)(hostname);
    const allowed = this.allowsName(host) ? all : all.filter((it) => this.#allowsAddress(it));
    if (allowed.length > 0) return allowed;
    this.#options.onRefusal?.(host);
    // The address itself is left out, so that a stranger cannot map the network's names.
    const reason = `it ${isLiteral ? "is" : "resolves to"} ${whyNotPublic(all[0])}`;
    const message = `Cannot connect to ${hostname}: ${reason}, and the egress policy "public" ` +
      "allows only public addresses";
    throw new A2ashError("unreachable", message, {
      hint: `whoever starts the inspector can allow it with --egress-allow ${host}`,
    });
  }

  #allowsAddress(text: string): boolean {
    return !whyNotPublic(text) || this.#blocks.some((block) => within(effective(text), block));
  }
}

/** The address that packets end up at: the IPv4 address, if an IPv6 address carries one. */
function effective(text: string): Address {
  const address = ipaddr.parse(text);
  const [, offset] = CARRIERS.find(([block]) => within(address, block)) ?? [];
  return offset ? ipaddr.fromByteArray(address.toByteArray().slice(offset, offset + 4)) : address;
}

function within(address: Address, block: Block): boolean {
  return address.kind() === block[0].kind() && address.match(block);
}

/** A block or a single address. Short forms such as `10/8` are refused: they mean 0.0.0.10. */
function blockOf(entry: string): Block | undefined {
  const [address] = entry.split("/");
  if (!ipaddr.IPv4.isValidFourPartDecimal(address) && !ipaddr.IPv6.isValid(address)) return;
  if (entry !== address) return ipaddr.isValidCIDR(entry) ? ipaddr.parseCIDR(entry) : undefined;
  const single = effective(address);
  return [single, single.toByteArray().length * 8];
}

/** A host in lower case, without the brackets of IPv6 or the final dot of a full name. */
function plainHost(hostname: string): string {
  return hostname.toLowerCase().replace(/^\[|[\].]$/g, "");
}
