const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Shortens a long id to a form that tells it from other ids, and that the REPL accepts for it. */
export function shortenId(id: string): string {
  if (id.length <= 16) return id;
  // Ids other than UUIDs often share their start: LangGraph's are `context:run`.
  if (!UUID.test(id)) return `${id.slice(0, 4)}..${id.slice(-8)}`;
  // A version 7 UUID starts with a timestamp, so tasks of the same minute share 8 characters.
  return id.slice(0, id[14] === "7" ? 18 : 8);
}
