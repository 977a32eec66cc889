import { isCardFile, type Target } from "./locate.ts";

/** Whether a target is an address, rather than a card or a card's file. */
export function isAddress(target: Target | undefined): target is string | URL {
  return (typeof target === "string" || target instanceof URL) && target !== "" &&
    !isCardFile(target);
}
