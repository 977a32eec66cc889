import { type BindingTraits, traitsOf } from "../protocol/endpoint.ts";
import type { Binding, Version } from "../protocol/types.ts";

/** The sections of each specification that are about one binding alone. */
const OWN_SECTIONS: Record<Version, Record<BindingTraits["spelling"], RegExp>> = {
  "1.0": { jsonrpc: /^9(\.|$)/, grpc: /^10(\.|$)/, rest: /^11(\.|$)/ },
  "0.3": { jsonrpc: /^(3\.[23]\.1|6\.1[12])/, grpc: /^3\.[23]\.2/, rest: /^3\.[23]\.3/ },
};

/**
 * Cites sections of a specification, as in `A2A §3.3.2, §9.5` or `A2A 0.3 §7.1`. `sections` is any
 * text that holds their numbers. Given a binding, it leaves out the sections on other bindings.
 */
export function cite(sections: string, version: Version, binding?: Binding): string {
  const all = sections.replace(/^A2A( 0\.3)?/, "").match(/(A|\d+)(\.\d+)*/g) ?? [];
  const others = Object.entries(OWN_SECTIONS[version])
    .filter(([spelling]) => binding && spelling !== traitsOf(binding).spelling);
  const own = all.filter((section) => !others.some(([, pattern]) => pattern.test(section)));
  const numbers = (own.length > 0 ? own : all).map((section) => `§${section}`).join(", ");
  return version === "1.0" ? `A2A ${numbers}` : `A2A 0.3 ${numbers}`;
}
