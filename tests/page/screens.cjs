const assert = require("node:assert/strict");
const { execSync, spawnSync } = require("node:child_process");
const { everyView, follow, listed, moving, onPage, sectionText, textOf, visit, visitEntry } = require("./browser.cjs");

const RETRIES = "Retry ledger writes three times";

onPage("the overview", async (page) => {
  assert.match(await textOf(page.locator(".heading")), /^Ledger Ledger keeps the accounts/);
  assert.match(await sectionText(page, "Start here"), /Payments arrive twice/);
  const work = await sectionText(page, "Who is working on what");
  assert.match(work, /Test User Is doing M1-T2: Pay it back/);
  assert.match(work, /Second User mail Done: Word the mail/);
  assert.match(work, /Next: Call the bank/);
  assert.match(await sectionText(page, "Open questions"), /Which currency\? Test User in Handoff/);
  assert.match(await sectionText(page, "In doubt"), /three times Likely wrong It says "three"/);
  assert.match(await sectionText(page, "Working towards"), /Refunds 1 of 4 done/);
  await follow(page, "AGENTS.md");
  assert.match(await textOf(page.locator("article")), /Packages Always use pnpm. Tests Run them/);
});

onPage("an entry, with its doubt, its code and its past", async (page) => {
  await visitEntry(page, RETRIES);
  assert.deepEqual(await page.locator(".prose td").allInnerTexts(), ["1", "10 ms"]);
  assert.match(await textOf(page.locator(".prose pre .comment")), /^# A line of code/);
  assert.equal(await sectionText(page, "Rejected options"), "Rejected options Queue the writes: too slow");
  assert.match(await textOf(page.locator(".doubt del")), /times=3/);
  assert.match(await textOf(page.locator(".doubt ins")), /times=1/);
  assert.match(await textOf(page.locator(".doubt .commits")), /Fail fast/);
  assert.match(await textOf(page.locator(".excerpt")), /^4 5 def append\(entry\): return/);
  assert.deepEqual(await listed(page, ".chain"), ["Lock the table", "Lock each row", RETRIES]);
  assert.match(await sectionText(page, "Links"), /Replaces Lock each row.*Mentioned by.*Payments arrive twice/);

  const address = (selector) => page.locator(selector).first().getAttribute("href");
  assert.match(await address(".doubt p a"), /^https:\/\/github.com\/acme\/ledger\/commit\/\w{40}$/);
  assert.match(await address(".anchor a"), /\/blob\/\w{40}\/src\/books\/ledger.py#L4-L5$/);
  await follow(page, "Lock each row");
  assert.match(await textOf(page.locator(".notice")), /no longer holds.*Read Retry ledger writes three times instead/);
});

onPage("a link to a record leads to its heading, and its picture is shown", async (page) => {
  await visitEntry(page, RETRIES);
  await follow(page, "the record");
  assert.equal(await textOf(page.locator(":focus")), "Decision");
  assert.ok((await page.evaluate(() => scrollY)) > 500);
  assert.equal(await page.getByAltText("The flow of money").evaluate((picture) => picture.naturalWidth), 1);
  await visitEntry(page, "Tests");
  await follow(page, "above");
  assert.equal(await textOf(page.locator("h1")), "Packages");
});

onPage("records that name each other by address are linked both ways", async (page) => {
  await visit(page, "entries?q=round");
  assert.equal(await textOf(page.locator(".row-summary").first()), "It narrows the first · A little");
  await follow(page, "Round once");
  const picture = page.getByAltText("Wide");
  await page.getByRole("button", { name: "Full size" }).click();
  assert.equal((await picture.boundingBox()).width, 2000);
  await follow(page, "the first");
  assert.match(await sectionText(page, "Links"), /Mentioned by.*Round once/);
  assert.deepEqual(await listed(page, ".neighbours"), ["Round once"]);
});

onPage("a handoff begins with what comes next, and says each thing once", async (page) => {
  await visitEntry(page, "Handoff");
  const text = await textOf(page.locator(".prose"));
  assert.match(text, /^Next steps Call the bank Open questions/);
  assert.equal(text.split(RETRIES).length, 2);
  assert.doesNotMatch(text, /None recorded/);
});

onPage("the code map", async (page) => {
  await visit(page, "map");
  assert.match(await page.locator("[data-address$='=src/books/ledger.py']").getAttribute("class"), /likely/);
  assert.match(await sectionText(page, "Changes often"), /src\/mail\/invoice.py 6 commits/);
  await moving(page, () => page.locator("[data-address$='=src/mail'] > span").click());
  assert.match(await sectionText(page, "About mail"), /No entry/);
  await follow(page, "src", ".crumbs");
  await follow(page, "books", ".places");
  assert.deepEqual(await listed(page), [RETRIES]);

  const areas = await page.locator(".treemap > * > .tile").evaluateAll((tiles) => tiles.map((it) => it.style.cssText));
  assert.deepEqual(areas, ["left: 0%; top: 0%; width: 100%; height: 100%;"]);
});

onPage("the timeline", async (page) => {
  await visit(page, "timeline");
  assert.deepEqual(await page.locator("main h2").allInnerTexts(), ["February 2026", "January 2026", "March 2025"]);
  const sorts = ["Handoff", "Reversal", "Reversal", "Decision", "Release", "Decision", "Decision"];
  assert.deepEqual(await page.locator(".sort").allInnerTexts(), sorts);
  await follow(page, "Releases");
  assert.deepEqual(await listed(page), ["v1.0"]);
});

onPage("the plan", async (page) => {
  await visit(page, "plan");
  assert.equal(await page.locator("progress").evaluate((bar) => bar.position), 0.25);
  const lane = (name) => textOf(page.locator(`[data-lane="${name}"]`));
  assert.equal(await lane("Waiting"), "Waiting 1 M1-T4 Announce refunds Waits for M1-T2");
  assert.match(
    await lane("Under way"),
    /Pay it back Test User Blocks M1-T4 M1-T3Done, not merged Word the mail Second User on mail$/,
  );
  assert.match(await lane("Done"), /Model a refund/);
  await follow(page, "Second User");
  assert.deepEqual(await listed(page), ["Word the mail"]);
});

onPage(
  "a command can be copied, and does what it says",
  async (page) => {
    await visitEntry(page, RETRIES);
    await page.getByRole("button", { name: "Copy: git memory confirm" }).click();
    await page.getByText("Copied").waitFor();
    execSync(await page.evaluate(() => navigator.clipboard.readText()), { stdio: "pipe" });
    execSync("git memory stale --check");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

onPage("every command that the page shows is one that exists", async (page) => {
  const commands = new Set();
  for (const view of [...(await everyView(page)), "map?path=src"]) {
    await visit(page, view);
    for (const line of await page.locator(".command code").allTextContents()) commands.add(line);
  }
  assert.ok(commands.size > 20);
  for (const line of commands) {
    const { status, stderr } = spawnSync(line, {
      shell: true,
      encoding: "utf8",
      env: { ...process.env, GIT_EDITOR: "true" },
    });
    // One may be refused because of another that ran before it, but none for its words.
    assert.ok(status !== 2 && !/no entry is called/.test(stderr), `${line}: ${stderr}`);
  }
});
