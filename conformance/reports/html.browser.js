// The report's filters. This follows page.browser.js.

const [search, level, shown] = ["search", "level", "shown"].map((id) =>
  document.getElementById(id)
);
const tests = [...document.querySelectorAll(".test")];

/** @returns {void} */
function filter() {
  const query = search.value.trim().toLowerCase();
  const wanted = [...document.querySelectorAll(".chip :checked")].map(({ value }) => value);
  for (const test of tests) {
    test.hidden = !test.dataset.outcomes.split(" ").some((outcome) => wanted.includes(outcome)) ||
      !["", test.dataset.level].includes(level.value) ||
      !test.textContent.toLowerCase().includes(query);
  }
  shown.textContent = `${tests.filter(({ hidden }) => !hidden).length} of ${tests.length} tests`;
}

document.querySelector(".filters").addEventListener("input", filter);
// A toggle does not bubble, so it is caught on its way down.
document.addEventListener("toggle", ({ target }) => colour(target), true);
for (const open of document.querySelectorAll("[open]")) colour(open);
filter();
