/** Small values as the page words them. */

export { shortenId as shortId } from "../../../lib/view/short_id.ts";

/** The time of day, with the date unless it is today's. */
export function timeOf(when: string | number): string {
  const date = new Date(when);
  if (Number.isNaN(date.getTime())) return String(when);
  const today = date.toDateString() === new Date().toDateString();
  return today ? date.toLocaleTimeString() : date.toLocaleString();
}
