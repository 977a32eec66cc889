/** The style sheets of the components that the inspector shares with the offline pages. */
import base from "../../lib/view/browser/base.css" with { type: "text" };
import diagram from "../../lib/view/browser/traffic/diagram.css" with { type: "text" };
import exchange from "../../lib/view/browser/traffic/exchange.css" with { type: "text" };
import traffic from "../../lib/view/browser/traffic/traffic.css" with { type: "text" };
import results from "./browser/results.css" with { type: "text" };
import testDetail from "./browser/test_detail.css" with { type: "text" };

/** All of them, in the order in which they must apply. */
export const sharedStyles: string = [base, exchange, traffic, diagram, results, testDetail].join(
  "\n",
);
