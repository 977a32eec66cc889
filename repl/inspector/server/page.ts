/** The page's HTML and styles. */
import { sharedStyles } from "../../../conformance/reports/styles.ts";
import chat from "../ui/styles/chat.css" with { type: "text" };
import controls from "../ui/styles/controls.css" with { type: "text" };
import layout from "../ui/styles/layout.css" with { type: "text" };
import panes from "../ui/styles/panes.css" with { type: "text" };
import trafficAndTests from "../ui/styles/traffic_and_tests.css" with { type: "text" };

const ICON = encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#1b5cc4"/><path d="M4 5l3 3-3 3M9 11h3" fill="none" stroke="#fff" stroke-width="1.6"/></svg>`,
);

/** The page. Its addresses are relative, so that a proxy may serve it under a path. */
export const HTML = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>a2ash inspector</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
<link rel="stylesheet" href="app.css">
<script type="module" src="app.js"></script>
<body></body>
</html>
`;

/** The page's styles. */
export const STYLES: string = [sharedStyles, layout, controls, chat, panes, trafficAndTests].join(
  "\n",
);
