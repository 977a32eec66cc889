/** `all_pages`: follows the tokens of a list, and gives the pages as one answer. */

import { elements, members } from "../../../lib/protocol/json.ts";
import { count } from "../../../lib/view/text.ts";
import { StepEnd } from "../../assertions/check.ts";
import type { Location } from "../../loader/source.ts";
import type { Received } from "./stream_reader.ts";

/** A list that goes on for longer is taken to have no end. */
const MAX_PAGES = 100;

/**
 * The answer for the last page that was read, with the tasks or configs of every page in its
 * `response` and each page in `pages`. If a page is refused, that error is the answer.
 */
export async function readAllPages(
  readPage: (pageToken?: string) => Promise<Received>,
): Promise<Received> {
  const [pages, tokens]: [unknown[], (string | undefined)[]] = [[], [undefined]];
  while (true) {
    const last = await readPage(tokens.at(-1));
    if (last.error) return last;
    pages.push(last.response);
    const { nextPageToken: token } = members(last.response);
    const isNew = typeof token === "string" && token !== "" && !tokens.includes(token);
    if (isNew && pages.length < MAX_PAGES) {
      tokens.push(token);
      continue;
    }
    const key = last.reply.exchange.operation === "list_tasks" ? "tasks" : "configs";
    const items = pages.flatMap((page) => elements(members(page)[key]));
    return { ...last, response: { ...members(last.response), [key]: items }, pages };
  }
}

/** The failure of a list that was not read to its end, whose checks have seen only a part of it. */
export function unfinishedList(
  { response, pages }: Received,
  place: Location,
): StepEnd | undefined {
  if (!pages || !members(response).nextPageToken) return undefined;
  const message = `the list still had a next page after ${count(pages.length, "page")}`;
  const hint = pages.length < MAX_PAGES
    ? "the agent repeated a token"
    : "ask for a larger pageSize";
  return new StepEnd("fail", { message, hint, position: place.at("all_pages").position() });
}
