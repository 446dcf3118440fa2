// The frame around every screen, and what leads from one screen to the next.

import { button, icon, make, printable, webLink } from "./dom.js";
import { site } from "./memory.js";
import { announcements, dayLabel, notFound } from "./parts.js";
import { address, addressWith, currentRoute } from "./route.js";
import { entriesScreen, rehearseSearch } from "./screens/entries.js";
import { entryScreen } from "./screens/entry.js";
import { guideScreen } from "./screens/guide.js";
import { mapScreen } from "./screens/map.js";
import { overviewScreen } from "./screens/overview.js";
import { planScreen } from "./screens/plan.js";
import { timelineScreen } from "./screens/timeline.js";

/** @import { Route, View } from "./route.js" */

/** @type {Map<string, (route: Route) => View>} */
const SCREENS = new Map([
  ["overview", overviewScreen],
  ["entries", entriesScreen],
  ["entry", entryScreen],
  ["guide", guideScreen],
  ["map", mapScreen],
  ["timeline", timelineScreen],
  ["plan", planScreen],
]);
const MENU = /** @type {const} */ ([
  ["overview", "Overview"],
  ["entries", "Entries"],
  ["map", "Code map"],
  ["timeline", "Timeline"],
  ["plan", "Plan"],
]);
const THEME_SETTING = "git-memory-theme";
const ROW_LINKS = ".row-title > a";

const mainArea = make("main");
const menuLinks = MENU.map(([screen, label]) =>
  make("a", { href: address(screen), "data-screen": screen }, icon(screen), label),
);
const searchBox = make("input", {
  type: "search",
  placeholder: "Search",
  "aria-label": "Search the memory",
  "aria-keyshortcuts": "/",
  autocomplete: "off",
  autocapitalize: "off",
  spellcheck: "false",
});
/** The view that is on the screen, without its filters. */
let shownView = "";

function drawFrame() {
  const skip = button("Skip to the content", { class: "skip" }, "Skip to the content", focusHeading);
  const brand = make(
    "a",
    { class: "brand", href: address("overview") },
    site.name,
    make("small", "", "Project memory"),
  );
  const finder = make("div", { class: "finder", role: "search" }, icon("search"), searchBox, make("kbd", "", "/"));
  const theme = button("Switch between light and dark", { class: "icon-button" }, icon("theme"), switchTheme);
  document.body.append(
    make("header", "top", skip, brand, finder, theme),
    make("nav", { class: "menu", "aria-label": "Screens" }, menuLinks),
    mainArea,
    make("footer", "colophon", colophon(), announcements),
  );
}

/** A page grows old in a mailbox, so every screen says what it was made from. */
function colophon() {
  const { commit, branch, forge } = site;
  const source = commit && [" from ", branch && `${branch} at `, webLink(commit.url, make("code", "", commit.id))];
  return [
    make("p", "", "Written on ", dayLabel(site.made), source, " by ", make("code", "", "git memory browse"), "."),
    forge && make("p", "", webLink(forge.url, `Open the repository on ${forge.name}`)),
  ];
}

/** @returns {View} */
function unknownScreen() {
  const home = make("a", { href: address("overview") }, "Go to the overview");
  return notFound("view", home);
}

function drawScreen() {
  const route = currentRoute();
  const view = (SCREENS.get(route.screen) ?? unknownScreen)(route);
  mainArea.replaceChildren(view.content);
  document.title = printable(`${view.title} · ${site.name}`);
  const inMenu = ["entry", "guide"].includes(route.screen) ? "entries" : route.screen;
  for (const link of menuLinks) link.ariaCurrent = link.dataset.screen === inMenu ? "page" : null;
  shownView = `${route.screen}/${route.key}`;
  return route;
}

/** After a link was followed, Back was pressed, or the page was loaded. */
function arrive() {
  const [before, pressed] = [shownView, document.activeElement];
  const route = drawScreen();
  searchBox.value = route.query.get("q") ?? "";
  const place = elementWith("place", route.query.get("at"));
  const isFiltering = before === shownView && pressed instanceof HTMLElement && pressed.dataset.focus;
  const left = [...mainArea.querySelectorAll("a")][history.state?.link];
  if (isFiltering) keepFocus(pressed);
  else if (left && before) focusOn(left);
  else if (place) focusOn(place);
  else if (before) focusHeading();

  if (history.state?.scroll !== undefined) scrollTo(0, history.state.scroll);
  else if (place) place.scrollIntoView();
  else if (!isFiltering) scrollTo(0, 0);
}

/**
 * A filter keeps the focus, and "Show more" passes it to the first row that is new.
 * @param {HTMLElement} pressed
 */
function keepFocus({ dataset }) {
  const firstNew = dataset.resume && mainArea.querySelectorAll(ROW_LINKS)[Number(dataset.resume)];
  focusOn(firstNew || elementWith("focus", dataset.focus) || mainArea.querySelector("h1"));
}

/**
 * @param {string} name Of a `data-` attribute.
 * @param {string | null | undefined} value
 */
function elementWith(name, value) {
  return value ? mainArea.querySelector(`[data-${name}="${CSS.escape(value)}"]`) : null;
}

/** @param {Element | null | undefined} element */
function focusOn(element) {
  if (!(element instanceof HTMLElement)) return;
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

function focusHeading() {
  focusOn(mainArea.querySelector("h1"));
}

/**
 * @param {{scroll: number, link?: number}} state
 * @param {string} [href]
 */
function amendHistory(state, href) {
  try {
    history.replaceState(state, "", href);
  } catch {
    // Safari refuses after many calls in a short time, and the next one catches up.
  }
}

/** So that Back returns to the same place, with the focus on the link by which the reader left. */
function keepPlace() {
  const link = [...mainArea.querySelectorAll("a")].findIndex((each) => each === document.activeElement);
  amendHistory({ scroll: scrollY, link });
}

/** One search is one step for Back, however many keys it took. */
function searchAsTyped() {
  const route = currentRoute();
  if (route.screen === "entries") {
    amendHistory({ scroll: 0 }, addressWith(route, { q: [searchBox.value], first: [] }));
  } else {
    keepPlace();
    history.pushState(null, "", address("entries", { q: searchBox.value }));
  }
  drawScreen();
  scrollTo(0, 0);
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isTyping = event.target === searchBox;
  const rows = [...mainArea.querySelectorAll(ROW_LINKS)].filter((row) => row instanceof HTMLElement);
  const position = rows.findIndex((row) => row === event.target);
  const isInList = isTyping || position >= 0;
  if (event.key === "/" && !isTyping) {
    searchBox.focus();
    searchBox.select();
  } else if (event.key === "ArrowDown" && isInList) {
    rows[position + 1]?.focus();
  } else if (event.key === "ArrowUp" && position >= 0) {
    (rows[position - 1] ?? searchBox).focus();
  } else if (event.key === "Enter" && isTyping && searchBox.value) {
    rows[0]?.click();
  } else {
    return;
  }
  event.preventDefault();
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME_SETTING, root.dataset.theme ?? ""));
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // Where a browser gives a page no storage, the choice lasts until the next reload.
  }
}

function listen() {
  let scrolling = 0;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", arrive);
  addEventListener("keydown", handleKey);
  addEventListener("click", keepPlace, { capture: true });
  addEventListener("scroll", () => {
    clearTimeout(scrolling);
    scrolling = setTimeout(keepPlace, 200);
  });
  // A link to the place that the address names already changes nothing, so no event would tell of it.
  mainArea.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.href === location.href) {
      elementWith("place", currentRoute().query.get("at"))?.scrollIntoView();
    }
  });
  addEventListener("beforeprint", () => {
    for (const details of mainArea.querySelectorAll(".prose details")) details.setAttribute("open", "");
  });
  searchBox.addEventListener("input", searchAsTyped);
}

withStorage((storage) => (document.documentElement.dataset.theme = storage.getItem(THEME_SETTING) ?? ""));
drawFrame();
listen();
rehearseSearch(currentRoute());
arrive();
