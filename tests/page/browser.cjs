// A test that has the page open. It fails on anything in the console, any dialog and any request.

const assert = require("node:assert/strict");
const { execSync } = require("node:child_process");
const { after, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const FILE = pathToFileURL(process.env.PAGE).href;
const SCREENS = ["", "entries", "map", "timeline", "plan"];
const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true };

const launched = chromium.launch({ executablePath: execSync("command -v chromium").toString().trim() });
after(async () => (await launched).close());

/** `use` gets the page, and the list of complaints in case it expects some. */
function onPage(name, use, options = {}) {
  test(name, async () => {
    const context = await (await launched).newContext(options);
    const page = await context.newPage();
    const complaints = [];
    page.on("console", (message) => complaints.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => complaints.push(`error: ${error.stack}`));
    page.on("dialog", (dialog) => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    await context.route(
      (url) => url.protocol !== "file:" || !url.href.startsWith(FILE),
      (route) => complaints.push(`request: ${route.request().url()}`) && route.abort(),
    );
    try {
      await page.goto(FILE);
      await use(page, complaints);
    } finally {
      await context.close();
      assert.deepEqual(complaints, []);
    }
  });
}

/** Does something that changes the address, and waits until the new view is drawn. */
async function moving(page, act) {
  const change = await page.evaluateHandle(() => ({
    done: new Promise((resolve) => addEventListener("hashchange", () => resolve(), { once: true })),
  }));
  await act();
  await change.evaluate(({ done }) => done);
}

/** Loads a view afresh, as from a link in a mail. */
async function visit(page, view) {
  await page.goto("about:blank");
  await page.goto(`${FILE}#/${view}`);
}

function follow(page, name, within = "body") {
  return moving(page, () => page.locator(within).getByRole("link", { name }).first().click());
}

async function visitEntry(page, title) {
  await visit(page, `entries?retired=yes&q=${encodeURIComponent(`"${title}"`)}`);
  await follow(page, title, ".results");
}

/** The address of every screen, and of each entry that is not mere context. */
async function everyView(page) {
  await visit(page, "entries?retired=yes&first=1000");
  const links = page.locator(".row:not(:has([data-type=context])) .row-title > a");
  return [...SCREENS, ...(await links.evaluateAll((all) => all.map((link) => link.hash.slice(2))))];
}

/** With each run of white space as one space. */
async function textOf(locator) {
  return (await locator.innerText()).replace(/\s+/g, " ").trim();
}

function sectionText(page, name) {
  return textOf(page.locator("section", { has: page.getByRole("heading", { name }) }));
}

function listed(page, within = "main") {
  return page.locator(`${within} .row-title > a`).allInnerTexts();
}

/** What axe finds, of any seriousness. */
async function accessibilityFaults(page) {
  await page.evaluate(require("axe-core").source);
  const { violations } = await page.evaluate(() => window.axe.run({ rules: { "target-size": { enabled: true } } }));
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

function overflow(page) {
  return page.evaluate(() => Math.max(0, document.documentElement.scrollWidth - document.documentElement.clientWidth));
}

module.exports = {
  FILE,
  PHONE,
  SCREENS,
  accessibilityFaults,
  everyView,
  follow,
  listed,
  moving,
  onPage,
  overflow,
  sectionText,
  textOf,
  visit,
  visitEntry,
};
