const assert = require("node:assert/strict");
const { execSync } = require("node:child_process");
const { SCREENS, accessibilityFaults, onPage, visit } = require("./browser.cjs");

onPage("every screen names a first step that works", async (page) => {
  for (const screen of SCREENS) {
    await visit(page, screen);
    const commands = await page.locator(".command code").allTextContents();
    assert.ok(commands.length > 0, screen);
    // `PATH` is for the reader to fill in.
    for (const line of commands) execSync(line.replace("PATH", "src/lib.rs"), { stdio: "pipe" });
    assert.deepEqual(await accessibilityFaults(page), [], screen);
  }
});
