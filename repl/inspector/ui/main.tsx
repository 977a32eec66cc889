/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { render } from "../../../lib/deps/preact.ts";
import { App } from "./app.tsx";
import { followFeed } from "./feed.ts";

// The token in the address has become a cookie, and must not stay in the browser's history.
history.replaceState(null, "", location.pathname);
followFeed();
render(<App />, document.body);
