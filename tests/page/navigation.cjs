const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { FILE, follow, listed, moving, onPage, textOf, visit } = require("./browser.cjs");

const RETRIES = "Retry ledger writes three times";

const focused = (page) => textOf(page.locator(":focus"));
const choices = (page, name) => textOf(page.getByRole("group", { name, exact: true }).locator("ul"));

async function tabTo(page, words) {
  for (let presses = 0; presses < 80; presses++) {
    await page.keyboard.press("Tab");
    if ((await focused(page)).startsWith(words)) return;
  }
  assert.fail(`Tab never reached ${words}`);
}

onPage("search answers each key, and one Back undoes it", async (page) => {
  await page.getByRole("searchbox").pressSequentially("dead");
  assert.deepEqual(await listed(page), [RETRIES]);
  assert.deepEqual(await page.locator("mark").allInnerTexts(), ["deadlock"]);
  await page.reload();
  assert.equal(await page.getByRole("searchbox").inputValue(), "dead");
  assert.deepEqual(await listed(page), [RETRIES]);
  await page.goBack();
  await page.getByRole("heading", { name: "Open questions" }).waitFor();
  assert.equal(await page.getByRole("searchbox").inputValue(), "");
});

onPage("search knows endings, accents, phrases, paths and documents", async (page) => {
  for (const [query, first] of [
    ["why are there retries?", RETRIES],
    ["CAFE", "Payments arrive twice"],
    ['"too slow"', RETRIES],
    ["books/ledger.py", RETRIES],
    ["pnpm", "Packages"],
    ["ADR 0001", "1. Keep amounts in cents"],
    ["adr-12", "Round once"],
    ['"slow too"', undefined],
    ["(.*[", undefined],
    [`pnpm ${"z".repeat(40_000)}`, "Packages"],
  ]) {
    await page.getByRole("searchbox").fill(query);
    assert.equal((await listed(page))[0], first, query);
  }
  await page.getByRole("searchbox").fill("pnpm zebra");
  assert.match(await textOf(page.locator(".outcome")), /No entry has all of these words. 1 entry with some/);
});

onPage("each filter's count is what choosing it gives", async (page) => {
  await visit(page, "entries");
  const filters = await page
    .locator(".filters .choice")
    .evaluateAll((all) => all.map((it) => [it.hash, it.lastChild.textContent]));
  assert.ok(filters.length > 15);
  for (const [hash, total] of filters) {
    await moving(page, () => page.goto(FILE + hash));
    assert.match(await textOf(page.locator(".outcome")), new RegExp(`^${total} entr`), hash);
  }
});

onPage("filters combine, and survive a reload and Back", async (page) => {
  await visit(page, "entries");
  await follow(page, "database", ".filters");
  assert.equal(await choices(page, "Type"), "Decision 1 Lesson 1");
  assert.equal(await choices(page, "Doubt"), "Likely wrong 1 None found 1");
  await follow(page, "Second User", ".filters");
  await page.reload();
  assert.deepEqual(await listed(page), ["Payments arrive twice"]);
  assert.equal(await choices(page, "Author"), "Second User 1 Test User 1");
  await moving(page, () => page.goBack());
  assert.deepEqual(await listed(page), ["Payments arrive twice", RETRIES]);

  await visit(page, "entries?type=decision");
  await follow(page, "Show 2 retired");
  assert.ok((await listed(page)).includes("Lock the table"));
});

onPage("Back returns to the same place in a long list", async (page) => {
  await visit(page, "entries");
  await follow(page, "Show more");
  assert.equal(await focused(page), (await listed(page))[40]);
  const last = page.locator(".row-title > a").last();
  await last.scrollIntoViewIfNeeded();
  const position = await page.evaluate(() => scrollY);
  await moving(page, () => last.click());
  assert.equal(await page.evaluate(() => scrollY), 0);
  await moving(page, () => page.goBack());
  assert.ok(position > 2000);
  assert.equal(await page.evaluate(() => scrollY), position);
  assert.equal(await focused(page), await textOf(last));
});

onPage("a link that leads nowhere says so", async (page) => {
  for (const [view, expected] of [
    ["entry/nothing", /no such entry/],
    ["%E0%A4%A", /no such view/],
    ["constructor", /no such view/],
    ["map?path=src/gone/a.py", /does not have src\/gone\/a.py, so this is the folder around it/],
    ["entries?first=-1&type=zebra", /Nothing matches/],
  ]) {
    await visit(page, view);
    assert.match(await textOf(page.locator("main")), expected);
  }
});

onPage("the keyboard alone reaches everything", async (page) => {
  const enter = () => moving(page, () => page.keyboard.press("Enter"));
  await tabTo(page, "Skip to the content");
  await page.keyboard.press("Enter");
  assert.equal(await focused(page), "Ledger");

  await page.keyboard.type("/database");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowUp");
  assert.equal(await focused(page), "Payments arrive twice");
  await page.keyboard.press("/");
  await tabTo(page, "Decision");
  await enter();
  assert.equal(await focused(page), "Decision 1");
  await page.keyboard.press("/");
  await enter();
  assert.equal(await textOf(page.locator("h1:focus")), RETRIES);

  await tabTo(page, "On the map");
  await enter();
  await tabTo(page, "src");
  await enter();
  await tabTo(page, "mail");
  await enter();
  assert.match(page.url(), /#\/map\?path=src\/mail$/);
});

onPage("it works the same from a folder of a web site", async (page) => {
  const site = "https://pages.invalid/ledger/";
  await page.route(site, (route) => route.fulfill({ contentType: "text/html", body: readFileSync(process.env.PAGE) }));
  await page.goto(`${site}#/plan`);
  await follow(page, "Pay it back");
  await page.reload();
  assert.ok(page.url().startsWith(`${site}#/entry/`));
  assert.equal(await page.title(), "Pay it back · Ledger");
});
