/** What the scripts of the offline pages have in common. */
import { type Child, fill } from "./dom.ts";

/** The data that the page was written with. */
export function pageData<T>(): T {
  return JSON.parse(document.getElementById("data")!.textContent);
}

/** Replaces the page's fallback text, and makes the `/` key go to its search box. */
export function showPage(...content: Child[]): void {
  fill(document.body, content);
  document.addEventListener("keydown", (event) => {
    const search = document.querySelector<HTMLElement>("input[type=search]");
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search?.focus();
  });
}
