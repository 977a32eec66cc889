/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { render } from "../../../lib/deps/preact.ts";
import { App } from "./app.tsx";
import { hasUnsentFiles } from "./chat/draft.ts";
import { followFeed } from "./feed.ts";
import { hasUnsubmittedForms, ignoreDoubleClick } from "./widgets/forms.ts";

// The token in the address has become a cookie, and must not stay in the browser's history.
history.replaceState(null, "", location.pathname);
addEventListener("click", ignoreDoubleClick, { capture: true });
addEventListener("beforeunload", (event) => {
  // The browser asks first, since these would not survive a reload.
  if (hasUnsentFiles() || hasUnsubmittedForms()) event.preventDefault();
});
followFeed();
render(<App />, document.body);
