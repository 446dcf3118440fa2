const assert = require("node:assert/strict");
const { execSync } = require("node:child_process");
const { existsSync } = require("node:fs");
const { PHONE, everyView, follow, onPage, overflow, textOf, visit, visitEntry } = require("./browser.cjs");

const MARKUP = "<img src=x onerror=alert(1)>";

/** In the page: whatever could run, load, or lead to anything but a web page or a view. */
function dangers() {
  const found = [];
  for (const element of document.querySelectorAll("body > :not(script), body > * *")) {
    const isActive = element.matches("script, style, link, base, meta, iframe, object, embed, form, source, img, [id]");
    const isStyled = element.matches("[style]:not(.tile, .treemap)");
    const hasHandler = element.getAttributeNames().some((name) => name.startsWith("on"));
    const leadsAstray = !/^(#\/|https:\/\/)/.test(element.getAttribute("href") ?? "#/");
    if (isActive || isStyled || hasHandler || leadsAstray) found.push(element.outerHTML);
  }
  return found;
}

onPage(
  "no view has a script, a handler, a picture or a link that came from a text",
  async (page) => {
    const typed = encodeURIComponent(MARKUP);
    for (const view of [
      ...(await everyView(page)),
      "map?path=src",
      `entries?q=${typed}&tag=${typed}`,
      `map?path=${typed}`,
    ]) {
      await visit(page, view);
      assert.deepEqual(await page.evaluate(dangers), [], view);
      assert.equal(await overflow(page), 0, view);
    }
  },
  PHONE,
);

onPage("it all reads as it was typed", async (page) => {
  assert.equal(await page.title(), "Overview · A`</title><script>alert(1)</script>`b");
  for (const screen of ["", "timeline", "plan", "map?path=src"]) {
    await visit(page, screen);
    assert.ok((await textOf(page.locator("main"))).includes(MARKUP), screen);
  }
  await visitEntry(page, "Hostile");
  for (const part of ["h1", ".anchor-head", ".excerpt", ".diff", ".commits"]) {
    assert.ok((await textOf(page.locator(part))).includes(MARKUP), part);
  }
  assert.match(await textOf(page.locator(".rejected")), /^A picture is not shown/);
  const prose = await textOf(page.locator(".prose").first());
  assert.match(prose, /^<script>alert\(1\)<\/script>/);
  assert.match(prose, /“remote” is not shown: it is on another site.*“drawn” is not shown: evil.svg holds a script/);
  await visit(page, "entry/constructor");
  assert.equal(await textOf(page.locator("h1")), "Turned \\u{202e}around");
});

onPage("a path stays one word in a command", async (page) => {
  await visitEntry(page, "Hostile");
  await follow(page, "On the map");
  const line = await page.locator(".command code").first().textContent();
  assert.match(execSync(line).toString(), /Hostile/);
  assert.ok(!existsSync("pwned"));
});

onPage("the policy would stop what got through", async (page, complaints) => {
  const refused = await page.evaluate(async () => {
    const directives = new Set();
    const four = new Promise((resolve) => {
      addEventListener(
        "securitypolicyviolation",
        (event) => directives.add(event.effectiveDirective).size === 4 && resolve(),
      );
      setTimeout(resolve, 10_000);
    });
    const attempts = [
      () => (document.createElement("p").innerHTML = "<b>markup</b>"),
      () => (new Image().src = "https://remote.invalid/a.png"),
      () => fetch("https://remote.invalid/"),
      () => document.head.appendChild(document.createElement("style")).append("p { color: red }"),
    ];
    await Promise.allSettled(attempts.map(async (attempt) => attempt()));
    await four;
    return [...directives].sort();
  });
  assert.deepEqual(refused, ["connect-src", "img-src", "require-trusted-types-for", "style-src-elem"]);
  page.removeAllListeners("console");
  const others = complaints.splice(0).filter((complaint) => !complaint.startsWith("console"));
  assert.deepEqual(others, []);
});
