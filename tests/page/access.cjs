const assert = require("node:assert/strict");
const {
  PHONE,
  accessibilityFaults,
  everyView,
  follow,
  listed,
  onPage,
  overflow,
  visit,
  visitEntry,
} = require("./browser.cjs");

const WHITE = "rgb(255, 255, 255)";

const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

async function checkEveryView(page) {
  for (const view of [
    ...(await everyView(page)),
    "entries?q=ledger&type=decision",
    "map?path=src/books",
    "guide?path=AGENTS.md",
  ]) {
    await visit(page, view);
    assert.deepEqual(await accessibilityFaults(page), [], view);
    assert.equal(await overflow(page), 0, view);
  }
}

onPage("axe finds nothing on a wide, light screen", checkEveryView);
onPage("axe finds nothing on a dark phone, and nothing sticks out", checkEveryView, { ...PHONE, colorScheme: "dark" });

onPage(
  "on a phone the filters unfold, and stay open while they are used",
  async (page) => {
    await follow(page, "Entries");
    assert.ok(await page.getByRole("link", { name: "Lesson" }).isHidden());
    await page.getByText("Filters").tap();
    await follow(page, "Lesson");
    assert.deepEqual(await listed(page), ["Payments arrive twice"]);
    assert.ok(await page.getByRole("link", { name: "Lesson" }).isVisible());
    assert.deepEqual(await accessibilityFaults(page), []);
  },
  PHONE,
);

onPage(
  "the theme follows the system until the reader chooses",
  async (page) => {
    assert.notEqual(await background(page), WHITE);
    await page.getByRole("button", { name: "light and dark" }).click();
    await page.reload();
    assert.equal(await background(page), WHITE);
  },
  { colorScheme: "dark" },
);

onPage("on paper it is light, has no controls, and cuts no code off", async (page) => {
  await visitEntry(page, "Retry ledger writes three times");
  await page.getByRole("button", { name: "light and dark" }).click();
  await page.setViewportSize({ width: 660, height: 900 });
  await page.emulateMedia({ media: "print" });
  assert.equal(await background(page), WHITE);
  assert.equal(await page.locator(":is(button, input, .menu):visible").count(), 0);
  const isWhole = await page.locator("pre").evaluateAll((all) => all.map((it) => it.scrollWidth <= it.clientWidth));
  assert.deepEqual(isWhole, [true, true, true]);
});
