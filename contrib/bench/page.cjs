// Times a page in Chromium, for page.py. Arguments: the browser, the page, and what to type.
// It prints milliseconds as JSON. Each time ends when the next frame has been painted.

const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const OPENINGS = 5;
const SCREENS = ["entries", "map", "timeline", "plan"];

/** In the page: the time since it began to load, once the next frame is painted. */
function painted() {
  return new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
}

/**
 * From the moment at which the browser gets an event until it has painted the answer.
 * @param {import("playwright-core").Page} page
 * @param {string} event
 * @param {() => Promise<unknown>} act
 * @returns {Promise<number>}
 */
async function answerTime(page, event, act) {
  const waiting = await page.evaluateHandle((name) => {
    const time = new Promise((done) => {
      /** @param {Event} happened */
      const measure = ({ timeStamp }) =>
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
      addEventListener(name, measure, { once: true, capture: true });
    });
    return { time };
  }, event);
  await act();
  return waiting.evaluate(({ time }) => time);
}

async function main() {
  const [executablePath, file, ...queries] = process.argv.slice(2);
  const browser = await chromium.launch({ executablePath });
  /** @type {{open: number[], key: number[], screen: number[]}} */
  const times = { open: [], key: [], screen: [] };
  for (let opening = 0; opening < OPENINGS; opening++) {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(file).href);
    await page.waitForSelector("h1");
    times.open.push(await page.evaluate(painted));
    await page.keyboard.press("/");
    for (const key of queries[opening % queries.length]) {
      times.key.push(await answerTime(page, "keydown", () => page.keyboard.type(key)));
    }
    if ((await page.locator("mark").count()) === 0) throw new Error("the search found nothing");
    for (const screen of SCREENS) {
      times.screen.push(await answerTime(page, "click", () => page.click(`[data-screen=${screen}]`)));
    }
    await page.close();
  }
  await browser.close();
  console.log(JSON.stringify(times));
}

main();
