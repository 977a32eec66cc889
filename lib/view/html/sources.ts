/** The source text of the browser code that every offline page holds. */
import units from "../../protocol/units.ts" with { type: "text" };
import baseStyles from "../browser/base.css" with { type: "text" };
import codeBlock from "../browser/code_block.ts" with { type: "text" };
import dom from "../browser/dom.ts" with { type: "text" };
import jsonLines from "../browser/json_lines.ts" with { type: "text" };
import offlinePage from "../browser/offline_page.ts" with { type: "text" };
import specSections from "../browser/spec_sections.ts" with { type: "text" };
import data from "../browser/traffic/data.ts" with { type: "text" };
import eventList from "../browser/traffic/event_list.ts" with { type: "text" };
import exchangeStyles from "../browser/traffic/exchange.css" with { type: "text" };
import exchangePanel from "../browser/traffic/exchange_panel.ts" with { type: "text" };
import virtualList from "../browser/virtual_list.ts" with { type: "text" };
import indentJson from "../indent_json.ts" with { type: "text" };

/** The style sheets of the base and the exchange panel. */
export const SHARED_STYLES: readonly string[] = [baseStyles, exchangeStyles];

/** The exchange panel and what it needs, each module after those that it imports. */
export const SHARED_MODULES: readonly string[] = [
  units,
  indentJson,
  dom,
  offlinePage,
  specSections,
  jsonLines,
  codeBlock,
  virtualList,
  data,
  eventList,
  exchangePanel,
];
