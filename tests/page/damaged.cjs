const assert = require("node:assert/strict");
const { onPage, textOf, visit } = require("./browser.cjs");

onPage("the map says that its counts of commits mean nothing", async (page) => {
  await visit(page, "map");
  assert.match(await textOf(page.locator("main")), /History could not be read/);
});
