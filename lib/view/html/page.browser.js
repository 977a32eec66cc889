// What every page does. A page's own script follows this one, in the same module.

/** Past this length a block stays uncoloured, which keeps the page quick. */
const MAX_COLOURED = 50_000;
const JSON_TOKEN = /("(?:[^"\\]|\\.)*")(?=(:)?)|-?\d[\d.eE+-]*|true|false|null/g;

/**
 * Makes an element. Strings among the children stay text.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Colours the JSON blocks inside an element.
 * @param {ParentNode} root
 * @returns {void}
 */
export function colour(root) {
  for (const block of root.querySelectorAll("pre.code:not(:has(span))")) {
    const text = block.textContent;
    if (text.length > MAX_COLOURED || !/^[[{]\n/.test(text)) continue;
    let end = 0;
    block.replaceChildren();
    for (const { 0: token, 1: string, 2: colon, index } of text.matchAll(JSON_TOKEN)) {
      const kind = colon ? "key" : string ? "string" : "literal";
      block.append(text.slice(end, index), element("span", kind, token));
      end = index + token.length;
    }
    block.append(text.slice(end));
  }
}

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("#search");
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});
